"""Real data sets against values from an independent implementation."""

import csv
import re
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import SHARED, gram, run, shared

COLUMNS = ["K[0,0]", "K[0,1]", "trace", "sum", "weighted"]


def expected_rows():
    path = SHARED / "expected/kernels.tsv"
    if not path.exists():
        return [pytest.param({}, marks=pytest.mark.skip("the expected values are not here"))]
    return [
        pytest.param(row, id=f"{row['data']}-{row['kernel']}")
        for row in csv.DictReader(path.read_text().splitlines()[1:], delimiter="\t")
    ]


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
    data = shared("data/" + row["data"])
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
    ("name", "options", "counts"),
    [
        ("tu/MUTAG", [], {"n": 188, "vertices": 3371, "edges": 3721, "vertex_labels": 7}),
        ("tu/MUTAG.zip", [], {"n": 188, "vertices": 3371, "edges": 3721, "edge_labels": 4}),
        ("tu/PTC_MR", [], {"n": 344, "vertices": 4915, "edges": 5054, "vertex_labels": 18}),
        ("tu/NCI1", [], {"n": 4110, "vertices": 122747, "edges": 132753, "vertex_labels": 37}),
        ("tu/ENZYMES", [], {"n": 600, "vertices": 19580, "edges": 37282, "vertex_attributes": 18}),
        ("tu/PROTEINS", [], {"n": 1113, "vertices": 43471, "edges": 81044, "largest_graph": 620}),
        ("tu/IMDB-BINARY", [], {"n": 1000, "vertices": 19773, "edges": 96531}),
        ("tu/BZR", [], {"n": 405, "vertices": 14479, "edges": 15535, "vertex_labels": 10}),
        (
            "tu/Cuneiform",
            [],
            {"n": 267, "edges": 11961, "vertex_labels": 12, "vertex_attributes": 3},
        ),
        ("tu/Fingerprint", [], {"n": 2800, "vertices": 15167, "edges": 12378, "empty_graphs": 651}),
        ("tu/DD.zip", [], {"n": 1178, "vertices": 334925, "edges": 843046, "largest_graph": 5748}),
        ("tu/REDDIT-BINARY.zip", [], {"n": 2000, "vertices": 859254, "edges": 995508}),
        ("tu/HIV20K", [], {"n": 20000, "vertices": 489746, "edges": 527149, "vertex_labels": 52}),
        ("molecules/ESOL.csv", ["--id-column", "compound id"], {"n": 1128, "vertices": 14991}),
        ("molecules/FreeSolv.csv", ["--target", "expt"], {"n": 642, "task": "regression"}),
        ("molecules/Lipophilicity.csv", ["--target", "exp"], {"n": 4200, "skipped": 0}),
        ("molecules/BACE.csv", ["--target", "Class"], {"n": 1513, "classes": ["0", "1"]}),
        ("molecules/QM9/train.csv", [], {"n": 105508, "targets": ["output"], "skipped": 0}),
        ("molecules/QM9/valid.csv", [], {"n": 11724, "skipped": 0}),
        ("molecules/QM9/test.csv", [], {"n": 13026, "skipped": 0}),
        ("molecules/solubility.train.sdf", ["--target", "SOL"], {"n": 1025, "missing": [0]}),
        ("molecules/solubility.test.sdf", ["--id-column", "NAME"], {"n": 257, "skipped": 0}),
        ("formats/ogbg_molesol", [], {"n": 1128, "vertices": 14991, "edges": 15428}),
        ("formats/MUTAG_graphml", [], {"n": 135, "edge_labels": 4, "targets": []}),
        ("formats/gephi.graphml", [], {"n": 1, "vertices": 96, "edges": 162}),
        ("formats/sr251256.g6", [], {"n": 15, "vertices": 375, "edges": 2250}),
        ("vectors/heart_scale", [], {"n": 270, "dimension": 13, "classes": ["-1", "+1"]}),
        ("vectors/abalone.csv", ["--target", "Rings"], {"n": 4177, "dimension": 7}),
        ("vectors/usps.h5:/train/data", [], {"n": 7291, "dimension": 256}),
        ("vectors/usps.h5:/test/data", ["--target", "/test/target"], {"n": 2007, "missing": [0]}),
    ],
)
def test_published_counts(name, options, counts):
    summary = run("info", shared("data") / name, *options, ranks=3)
    assert {key: summary[key] for key in counts} == counts


@pytest.mark.parametrize(
    ("name", "rows", "refused_by_a_newer_rdkit"),
    [
        ("BBBP", 2050, [60, 62, 392, 615, 643, 646, 647, 648, 649, 650, 686]),
        ("Tox21", 7831, [1323, 2291, 2298, 3559, 4566, 4650, 5539, 6724]),
        ("HIV", 41127, [138, 988, 12883, 18294, 30785, 30786, 35729]),
    ],
)
def test_sets_with_invalid_molecules(name, rows, refused_by_a_newer_rdkit):
    summary = run("info", shared(f"data/molecules/{name}.csv"), ranks=2)
    assert summary["n"] + summary["skipped"] == rows
    assert set(map(int, summary["invalid_ids"])) <= set(refused_by_a_newer_rdkit)


def test_an_sdf_file_and_its_smiles_field_are_the_same_molecules():
    data = shared("data/molecules/solubility.test.sdf")
    smiles = re.findall(r"> <SMILES>.*\n(.*)", data.read_text())
    Path("same.smi").write_text("\n".join(smiles))
    options = ["wl", "--atom-labels", "element,charge,hydrogens,aromatic,ring"]
    # A few of the file's SMILES are not valid.
    invalid = [int(name) - 1 for name in run("info", "same.smi")["invalid_ids"]]
    assert len(invalid) < 5
    from_sdf = np.delete(np.delete(gram(data, *options, ranks=3), invalid, 0), invalid, 1)
    assert np.array_equal(from_sdf, gram("same.smi", *options, "--skip-invalid"))


def test_tox21_with_its_gaps_predicts_bbbp():
    tox21, bbbp = shared("data/molecules/Tox21.csv"), shared("data/molecules/BBBP.csv")
    targets = tox21.read_text().splitlines()[0].split(",")[:12]
    options = ["--target", ",".join(targets), "--skip-invalid"]
    described = run("info", tox21, *options)
    assert described["skipped"] > 0 or sum(described["missing"]) == 16026
    fitted = run("fit", tox21, *options, "--sample", 2000, "-o", "model.h5", ranks=2)
    assert (fitted["task"], fitted["targets"]) == ("classification", targets)

    options = ["--skip-invalid", "--keep-columns", "name", "-o", "p.csv"]
    summary = run("predict", "model.h5", bbbp, *options, ranks=3)
    rows = list(csv.DictReader(Path("p.csv").read_text().splitlines()))
    given = list(csv.DictReader(bbbp.read_text().splitlines()))
    assert [row["name"].lstrip("'") for row in rows] == [row["name"].strip() for row in given]
    assert sum(row["NR-AR"] == "" for row in rows) == summary["skipped"] == 11
