"""Real data sets against values from an independent implementation."""

import csv
import re
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import SHARED, gram, run, shared

KERNELS = {"vertex_histogram", "edge_histogram", "wl", "wl_oa", "normalize", "tanimoto"}
COLUMNS = ["K[0,0]", "K[0,1]", "trace", "sum", "weighted"]


def expected_rows():
    path = SHARED / "expected/kernels.tsv"
    if not path.exists():
        return [pytest.param({}, marks=pytest.mark.skip("the expected values are not here"))]
    return [
        pytest.param(row, id=f"{row['data']}-{row['kernel']}")
        for row in csv.DictReader(path.read_text().splitlines()[1:], delimiter="\t")
        if row["data"].startswith("tu/")
        and set(re.findall(r"(?<![=\w])[a-z_]+\b(?!=)", row["kernel"])) <= KERNELS
    ]


def unpacked(name):
    path = shared("data/" + name)
    if path.suffix != ".zip":
        return path
    zipfile.ZipFile(path).extractall("unpacked")
    return "unpacked"


def statistics(path):
    with h5py.File(path) as file:
        matrix = file["K"]
        weights = 1.0 + np.arange(len(matrix)) % 7
        totals = np.zeros(3)
        for first in range(0, len(matrix), 1000):
            band = matrix[first : first + 1000]
            totals += band.trace(first), band.sum(), weights[first : first + 1000] @ band @ weights
        return [matrix[0, 0], matrix[0, 1], *totals]


@pytest.mark.parametrize("row", expected_rows())
def test_kernel_values(row):
    expected = [float(row[column]) for column in COLUMNS]
    tolerance = 1e-11 if "." in row["sum"] else 0
    data = unpacked(row["data"])
    for ranks in [3] if int(row["n"]) > 5000 else [1, 3]:
        run("gram", data, "--head", row["n"], "-k", row["kernel"], "-o", "K.h5", ranks=ranks)
        found = statistics("K.h5")
        Path("K.h5").unlink()
        np.testing.assert_allclose(found, expected, rtol=tolerance)


@pytest.mark.parametrize("kernel", ["wl(h=3)", "wl_oa(h=3)"])
def test_the_same_bits_on_any_layout(kernel):
    data = shared("data/tu/PROTEINS")
    first = gram(data, kernel, "--threads", 1)
    for ranks, grid, block, threads, vectors in [
        (1, "1x1", 7, 4, "portable"),
        (2, "1x2", 100, 2, ""),
        (3, "3x1", 33, 1, "portable"),
        (4, "2x2", 50, 1, ""),
        (6, "2x3", 129, 1, ""),
        (6, "6x1", 5000, 1, ""),
    ]:
        options = ["--grid", grid, "--block-size", block, "--threads", threads]
        found = gram(data, kernel, *options, ranks=ranks, env={"GRAMTILE_SIMD": vectors})
        assert np.array_equal(found, first), grid


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("MUTAG", {"n": 188, "vertices": 3371, "edges": 3721, "vertex_labels": 7}),
        ("IMDB-BINARY", {"n": 1000, "vertices": 19773, "edges": 96531}),
        ("Cuneiform", {"n": 267, "edges": 11961, "vertex_labels": 12, "vertex_attributes": 3}),
        ("Fingerprint", {"n": 2800, "vertices": 15167, "edges": 12378, "empty_graphs": 651}),
    ],
)
def test_published_counts(name, counts):
    summary = run("info", shared("data/tu/" + name), ranks=3)
    assert {key: summary[key] for key in counts} == counts
