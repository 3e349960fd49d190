"""Graph files that are malformed, damaged or too large are refused, with the cause."""

import gzip
import random
import tarfile
import zipfile
from pathlib import Path

import pytest
from graph_files import (
    archived,
    as_ogb,
    gzipped,
    mol_block,
)
from program import refusal, run, write

EMPTY_GRAPH = '{"nodes": [], "edges": []}'


@pytest.mark.parametrize(
    ("name", "lines", "words"),
    [
        (
            "a.jsonl",
            EMPTY_GRAPH + ' /  / {"nodes": [',
            "a.jsonl, line 3: '{\"nodes\": [' is not a whole JSON",
        ),
        ("a.jsonl", '{"nodes": [{"id": 1}], "edges": [{"source": 1, "target": 2}]}', "ends at '2'"),
        ("a.jsonl", '{"nodes": [{"id": 1}, {"id": 1}], "edges": []}', "two nodes have the id"),
        ("a.jsonl", '{"nodes": [{"attributes": [1]}, {}], "edges": []}', "numbers of attributes"),
        (
            "a.jsonl",
            EMPTY_GRAPH + " / " + "[" * 100_000,
            "line 2: this JSON passes the limit of 64",
        ),
        ("a.graphml", "<graphml> / <graph> / </graphml>", "line 3: this is not well-formed XML"),
        (
            "a.graphml",
            '<graphml><graph/> / <graph><edge source="a"/></graph></graphml>',
            "line 2: an edge's source",
        ),
        (
            "a.graphml",
            "<graphml>" + "<a>" * 100_000 + "</a>" * 100_000 + "</graphml>",
            "limit of 64",
        ),
        ("a.g6", "A_ / DQ", "line 2: this graph6 line has the wrong length"),
        ("a.g6", "~~~~~~~~", "wrong length"),
        ("a.g6", ":Fa@x^", "sparse6"),
        (
            "a.sdf",
            mol_block("a", "CC", [(1, 2, 1)], False) + "b / cut",
            "line 13: this record has no 'M  END'",
        ),
        (
            "a.sdf",
            mol_block("a", "CC", [], True).replace("COUNTS 2", "COUNTS 4000000000"),
            "claims",
        ),
    ],
    ids=range(13),
)
def test_a_malformed_record_is_named(name, lines, words):
    assert words in refusal("gram", write(name, lines), "-o", "K.h5", ranks=2)


def test_a_file_with_no_record_in_its_format_says_so_before_any_column_is_missed():
    data = write("a.json", "[" + EMPTY_GRAPH + "]")
    assert "each graph on one line" in refusal("fit", data, "--target", "y", "-o", "model.h5")
    assert "holds no samples" in refusal("fit", write("b.jsonl", ""), "--target", "y", "-o", "m.h5")


def test_ogb_counts_and_ends_are_checked():
    data = as_ogb([(["0", "0"], {(0, 2): "0"})])
    assert "edge.csv.gz, line 1: there is no vertex 2" in refusal("info", data, ranks=2)
    Path("ogb/raw/node-feat.csv.gz").unlink()
    Path("ogb/raw/num-node-list.csv.gz").write_bytes(gzip.compress(b"2000000000"))
    assert "of memory" in refusal("info", data, "--memory", "1G")


def test_entities_and_archive_paths_reach_nothing_outside():
    secret = write("secret", "C").resolve()
    nodes = '<node id="a"><data key="v">&x;</data></node><node id="b"><data key="v">C</data></node>'
    text = f"""<!DOCTYPE graphml [<!ENTITY x SYSTEM "file://{secret}">]>
    <graphml><key id="v" for="node" attr.name="label"/><graph>{nodes}</graph></graphml>"""
    assert run("info", write("a.graphml", text))["vertex_labels"] == 2

    with tarfile.open("links.tar.gz", "w:gz") as archive:
        link = tarfile.TarInfo("a.smi")
        link.type, link.linkname = tarfile.SYMTYPE, str(secret)
        archive.addfile(link)
    assert "holds no data set" in refusal("info", "links.tar.gz")
    with zipfile.ZipFile("up.zip", "w") as archive:
        archive.writestr("../outside.smi", "CCO")
    assert run("info", "up.zip")["n"] == 1
    assert not Path("../outside.smi").exists()


@pytest.mark.parametrize(
    "pack", [gzipped, archived("zip"), archived("gztar")], ids=["gz", "zip", "tar"]
)
def test_a_damaged_archive_is_never_read_in_part(pack):
    draw = random.Random(1)
    data = Path(pack(write("a.csv", "\n".join(f"{draw.random()},1" for _ in range(5000)))))
    whole = data.read_bytes()
    middle = len(whole) // 2
    for damaged in (
        whole[:middle],
        whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :],
    ):
        data.write_bytes(damaged)
        assert data.name in refusal("info", data, ranks=2)


def test_input_past_the_limits_is_refused():
    zeros = b"0" * (40 << 20)
    Path("bomb.csv.gz").write_bytes(gzip.compress(zeros))
    with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", zeros)
    with zipfile.ZipFile("nested.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("bomb.csv.gz")
    for name in "bomb.csv.gz", "bomb.zip", "nested.zip":
        assert "more than 1,000 times" in refusal("info", name, ranks=2)

    Path("long.g6.gz").write_bytes(gzip.compress(b"?" * (260 << 20), 1))
    assert "line 1: the record that starts here passes the limit of 256 MiB" in refusal(
        "info", "long.g6.gz"
    )

    with zipfile.ZipFile("book.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    assert "save its sheet as CSV" in refusal("info", "book.xlsx")
