"""Stored matrices as kernels, explicit features, duplicates, and kernels that a user adds."""

import json
import subprocess
from collections import Counter
from pathlib import Path

import h5py
import numpy as np
import pytest
import twins
from program import MPIRUN, PROGRAM, ROOT, generate, gram, read, refusal, run, shared, write
from scipy import sparse

KERNEL = "tanimoto(wl_oa(h=2))"


@pytest.mark.parametrize(("command", "array"), [("fit", "prediction"), ("pca", "scores")])
def test_a_gram_result_stands_for_its_data(command, array):
    train, new = generate("train", 70), generate("new", 9, seed=1)
    run("gram", train, "-k", "wl_oa(h=2)", "-o", "K.h5")
    run("gram", new, "--against", train, "-k", "wl_oa(h=2)", "-o", "new.h5")
    found = []
    for data, rows, kernel in [(train, new, KERNEL), ("K.h5", "new.h5", "tanimoto(precomputed)")]:
        run(command, data, "--sample", 50, "-k", kernel, "-o", "m.h5", "--force", ranks=3)
        summary = run("predict", "m.h5", rows, "-o", "p.h5", "--force", ranks=2)
        found.append((read("p.h5", array), summary.get("metrics", {})))
    np.testing.assert_allclose(found[1][0], found[0][0], atol=1e-9)
    assert found[1][1] == pytest.approx(found[0][1])


@pytest.mark.parametrize("classes", [["ol", "amine", "", "thiol"], ["10", "2", "", "-1"]])
def test_a_gram_result_keeps_its_classes(classes):
    rows = map(",".join, zip(["CO", "CN", "C", "CS"], classes, strict=True))
    data = write("data.csv", " / ".join(["smiles,y", *rows]))
    run("gram", data, "--target", "y", "--task", "classification", "-o", "K.h5")
    assert run("fit", "K.h5", "--alpha", 0.01, "-o", "m.h5")["n"] == 3
    run("predict", "m.h5", "K.h5", "-o", "p.h5")
    assert [read("p.h5", "class")[i][0] for i in (0, 1, 3)] == [classes[i] for i in (0, 1, 3)]


def test_a_matrix_with_other_columns_is_refused():
    train, other = generate("train", 8), generate("other", 8, seed=1)
    run("gram", train, "-o", "K.h5")
    run("fit", "K.h5", "-o", "m.h5")
    run("gram", train, "--against", other, "-o", "columns.h5")
    run("gram", other, "--against", train, "-k", "wl", "-o", "kernel.h5")
    for matrix in ["columns.h5", "kernel.h5"]:
        assert "not the training set" in refusal("predict", "m.h5", matrix, "-o", "p.h5", ranks=2)
    assert "without --against" in refusal("fit", "columns.h5", "-o", "m2.h5")
    assert "no precomputed kernel values" in refusal("predict", "m.h5", other, "-o", "p.h5")
    assert "needs graphs" in refusal("fit", "K.h5", "-k", "wl", "-o", "m2.h5")


def test_the_matrix_of_another_program():
    x = np.random.default_rng(0).normal(size=(30, 4))
    matrix = x[:20] @ x[:20].T
    with h5py.File("theirs.h5", "w") as file:
        file.create_dataset("K", data=matrix, compression="gzip")
        file["y"], file["new/K"] = x[:20, 0], x[20:] @ x[:20].T
        file["lopsided"] = matrix + np.eye(20, k=3)
        file["holed"] = np.where(np.eye(20, k=-7), np.nan, matrix)
    options = ["-k", "precomputed", "--target", "/y", "--no-intercept", "-o"]
    run("fit", "theirs.h5:/K", *options, "m.h5", ranks=3)
    run("predict", "m.h5", "theirs.h5:/new/K", "-o", "p.h5", ranks=2)
    expected = x[20:] @ x[:20].T @ np.linalg.solve(matrix + np.eye(20), x[:20, 0])
    np.testing.assert_allclose(read("p.h5", "prediction")[:, 0], expected, atol=1e-10)
    assert "not symmetric" in refusal("fit", "theirs.h5:/lopsided", *options, "n.h5", ranks=2)
    assert "row 8: it holds a value" in refusal("fit", "theirs.h5:/holed", *options, "n.h5")
    assert "square" in refusal("pca", "theirs.h5:/new/K", "-k", "precomputed", "-o", "n.h5")
    run("pca", "theirs.h5:/K", "-k", "cosine(precomputed)", "-o", "n.h5")
    assert "own k(x,x)" in refusal("predict", "n.h5", "theirs.h5:/new/K", "-o", "q.h5")


def feature_matrix(*arguments, **how):
    run("features", *arguments, "-o", "X.h5", "--force", **how)
    parts = tuple(read("X.h5", name) for name in ["data", "indices", "indptr"])
    matrix = sparse.csr_matrix(parts, shape=read("X.h5", "shape"))
    assert matrix.has_canonical_format
    assert len(np.unique(read("X.h5", "feature_keys"), axis=0)) == matrix.shape[1]
    return matrix.toarray()


@pytest.mark.parametrize(
    "kernel",
    ["wl", "wl_oa", "hash_graph(wl_oa(h=1))", "0.5 * normalize(wl + graphlet) + wl * 2 + 3"],
)
def test_features_multiply_to_the_matrix(kernel):
    train, new = (twins.write_graphs(f"{n}.jsonl", twins.random_graphs(n, n)) for n in (20, 2))
    columns = feature_matrix(train, "-k", kernel)
    assert np.array_equal(feature_matrix(train, "-k", kernel, ranks=3), columns)
    np.testing.assert_allclose(columns @ columns.T, gram(train, kernel), atol=1e-11)
    rows = feature_matrix(new, "-k", kernel, "--against", train, ranks=3)
    np.testing.assert_allclose(rows @ columns.T, gram(new, kernel, "--against", train), atol=1e-11)


@pytest.mark.parametrize("kernel", [KERNEL, "random_walk", "wl * wl"])
def test_a_kernel_without_features_is_refused(kernel):
    assert "no finite feature" in refusal("features", generate("d", 3), "-k", kernel, "-o", "X.h5")


def test_duplicates_are_what_refinement_cannot_tell_apart():
    # One ring of six looks like two of three. The chains differ only after many rounds.
    chain = "N" + "C" * 40 + "(C)" + "C" * 42 + "N", "N" + "C" * 41 + "(C)" + "C" * 41 + "N"
    rows = ["CCO,1", "C1CCCCC1,2", "OCC,1", "C1CC1.C1CC1,3", "C=CO,1", *(f"{c},0" for c in chain)]
    data = write("data.csv", " / ".join(["smiles,y", *rows, "C(O)C,"]))
    summary = run("info", data, "--target", "y", "--duplicates", ranks=3)
    assert summary["duplicate_groups"] == [["1", "3", "8"], ["2", "4"]]
    assert summary["conflicting_groups"] == [["2", "4"]]


def test_strongly_regular_graphs_are_one_group():
    groups = run("info", shared("data/formats/sr251256.g6"), "--duplicates")["duplicate_groups"]
    assert [len(group) for group in groups] == [15]


def test_the_manuals_example_adds_two_kernels():
    example = (ROOT / "tests/examples/own_kernels.cpp").read_text()
    assert example in (ROOT / "docs/library.md").read_text()
    graphs = twins.random_graphs(15, seed=0)
    counts = [
        Counter((label, len(g.around(v))) for v, label in enumerate(g.labels)) for g in graphs
    ]
    expected = twins.dot(counts) + twins.pairwise(
        lambda x, y: np.exp(-abs(len(x) - len(y)) / 4), graphs
    )

    def own(*arguments):
        program = Path(PROGRAM).with_name("own_kernels")
        words = [*MPIRUN, "-np", "2", program, *arguments, "--json"]
        return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)

    options = [twins.write_graphs("d.jsonl", graphs), "-k", "label_degree + like_size(width=4)"]
    own("gram", *options, "-o", "K.h5")
    np.testing.assert_allclose(read("K.h5", "K"), expected, atol=1e-12)
    own("fit", *options, "--target", "y", "--alpha", "1e-3", "-o", "m.h5")
    assert own("predict", "m.h5", "d.jsonl", "-o", "p.h5")["metrics"]["r2"] > 0.99
    assert "there is no kernel" in refusal("predict", "m.h5", "d.jsonl", "-o", "q.h5")
