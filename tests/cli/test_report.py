import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
from program import read, refusal, run
from results import COMMANDS, make_results
from vectors import blobs, write_table

HOSTILE = "<script>alert('&')</script><img src=//x onerror=1>"
TEXT_TAGS = "html head meta link title style body main h1 h2 table tr th td figure figcaption div"
DRAWING_TAGS = "span svg text path rect circle polyline image"
TAGS = {*TEXT_TAGS.split(), *DRAWING_TAGS.split()}


class Report(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.texts = [], []
        run("report", result)
        self.html = Path(result).with_suffix(".html").read_text()
        self.feed(self.html)
        assert {tag for tag, _ in self.tags} <= TAGS
        assert all(
            a.get("href", "data:").startswith("data:") and "src" not in a for _, a in self.tags
        )
        assert not re.search(r"\b(nan|inf)\b", re.sub(r"base64,[^\"]*", "", self.html))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)

    def count(self, tag):
        return sum(name == tag for name, _ in self.tags)


def test_every_kind_of_result_has_a_figure():
    make_results()
    assert all(Report(f"{kind}.h5").count("svg") > 0 for kind in COMMANDS)
    assert "exists" in refusal("report", "gram.h5")
    assert "not an HDF5" in refusal("report", "xor.csv")


def test_users_text_stays_text_and_counts_are_right():
    x, y = blobs(60, 3)
    names = np.array([HOSTILE, "b", "c"])
    data = [
        *write_table("data.csv", x, y=names[y], name=[HOSTILE + str(i) for i in range(60)]),
        "--target",
        "y",
        "--id-column",
        "name",
    ]
    for command in ("gram", "pca", "cv"):
        run(command, *data, "-o", f"{command}.h5")
    run("predict", "cv.h5", "data.csv", "-o", "predict.h5")
    reports = {name: Report(f"{name}.h5") for name in ("gram", "pca", "cv", "predict")}
    assert all(any(HOSTILE[:8] in text for text in report.texts) for report in reports.values())
    assert reports["pca"].count("circle") == 60
    confusion = np.zeros((3, 3), int)
    np.add.at(confusion, (y, read("cv.h5", "out_of_fold").argmax(axis=1)), 1)
    assert re.findall(r'<td style="[^"]*">(\d+)', reports["cv"].html) == list(
        map(str, confusion.flat)
    )


def test_a_report_stays_small_at_100000_samples():
    x = np.random.default_rng(0).normal(size=(100000, 16)).round(3)
    run(
        "pca",
        *write_table("data.csv", x, y=x[:, 0]),
        "--target",
        "y",
        "-k",
        "linear",
        "--components",
        2,
        "-o",
        "pca.h5",
    )
    run("denoise", "pca.h5", "data.csv", "--head", 20, "-o", "clean.h5")
    assert len(Report("pca.h5").html) < 10e6
    assert Report("clean.h5").count("image") == 20
