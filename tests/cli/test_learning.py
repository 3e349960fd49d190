"""Models through their files, against scikit-learn."""

from pathlib import Path

import numpy as np
import pytest
from program import csv_rows, generate, gram, read, refusal, run, succeed, write_chains
from sklearn import metrics
from sklearn.decomposition import KernelPCA
from sklearn.kernel_ridge import KernelRidge

KERNEL = "tanimoto(wl_oa(h=2))"
CHAINS = ["CCO", "CCCO", "CCN", "CNCN", "CCS", "SCCS"]


def values(folder):
    return np.loadtxt(folder / f"{folder.name}_graph_attributes.txt")


@pytest.fixture
def split():
    train, new = generate("train", 150), generate("new", 60, seed=1)
    return train, new, gram(train, KERNEL), gram(new, KERNEL, "--against", train)


def test_ridge_agrees_with_scikit_learn(split):
    train, new, kernel, against = split
    peer = KernelRidge(alpha=0.1, kernel="precomputed").fit(kernel, values(train))
    run("fit", train, "-k", KERNEL, "--alpha", 0.1, "--no-intercept", "-o", "model.h5", ranks=4)
    summary = run("predict", "model.h5", new, "-o", "new.h5", ranks=3)
    expected = peer.predict(against)
    np.testing.assert_allclose(read("model.h5", "dual_coef")[:, 0], peer.dual_coef_, atol=1e-10)
    np.testing.assert_allclose(read("new.h5", "prediction")[:, 0], expected, atol=1e-10)
    assert summary["metrics"] == pytest.approx(
        {
            "rmse": metrics.mean_squared_error(values(new), expected) ** 0.5,
            "mae": metrics.mean_absolute_error(values(new), expected),
            "r2": metrics.r2_score(values(new), expected),
        }
    )


def test_pca_agrees_with_scikit_learn(split):
    train, new, kernel, against = split
    peer = KernelPCA(10, kernel="precomputed", eigen_solver="dense").fit(kernel)
    run("pca", train, "-k", KERNEL, "-o", "pca.h5", ranks=4)
    run("predict", "pca.h5", new, "-o", "new.h5", ranks=2)
    scores = read("pca.h5", "scores")
    signs = np.sign(np.sum(scores * peer.transform(kernel), axis=0))
    np.testing.assert_allclose(read("pca.h5", "eigenvalues"), peer.eigenvalues_, rtol=1e-10)
    np.testing.assert_allclose(scores, signs * peer.transform(kernel), atol=1e-10)
    np.testing.assert_allclose(
        read("new.h5", "scores"), signs * peer.transform(against), atol=1e-10
    )


@pytest.mark.parametrize("positive", ["high", "low"])
def test_class_metrics_agree_with_scikit_learn(positive):
    for folder in generate("train", 100), generate("new", 80, seed=1):
        classes = np.where(values(folder) > -0.5, "high", "low")
        (folder / f"{folder.name}_graph_labels.txt").write_text("\n".join(classes))
    # A weak kernel, so that there are mistakes and tied scores.
    options = ["-k", "edge_histogram", "--target", "graph_labels", "--positive-class", positive]
    assert run("fit", "train", *options, "-o", "model.h5")["positive_class"] == positive
    summary = run("predict", "model.h5", "new", "-o", "new.h5", ranks=2)
    chosen, decision = np.ravel(read("new.h5", "class")), read("new.h5", "decision")[:, 0]
    assert np.array_equal(chosen == positive, decision > 0)
    assert summary["metrics"] == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(classes, chosen),
            "balanced_accuracy": metrics.balanced_accuracy_score(classes, chosen),
            "roc_auc": metrics.roc_auc_score(classes == positive, decision),
            "average_precision": metrics.average_precision_score(classes == positive, decision),
        }
    )


def test_the_defaults_learn_generated_molecules():
    run("fit", generate("train", 500), "-o", "model.h5", ranks=2)
    summary = run("predict", "model.h5", generate("new", 20_000, seed=1), "-o", "new.h5", ranks=2)
    assert summary["metrics"]["r2"] > 0.5
    # More than one batch, and still in order.
    assert read("new.h5", "ids") == [str(i + 1) for i in range(20_000)]
    found = metrics.r2_score(values(Path("new")), read("new.h5", "prediction"))
    assert found == pytest.approx(summary["metrics"]["r2"])


def test_graph_attributes_are_several_targets():
    data = write_chains("T", CHAINS[:3], graph_attributes="0.5, 7 / -1.25, 8 / 2e-1, 9")
    for command in "gram", "pca":
        run(command, data, "-o", command)
        assert read(command, "targets").tolist() == [[0.5, 7], [-1.25, 8], [0.2, 9]]
    assert run("fit", data, "-o", "model.h5", ranks=2)["task"] == "regression"
    assert read("model.h5", "dual_coef").shape == (3, 2)
    run("fit", data, "--target", "graph_attributes_2", "-o", "second.h5")
    np.testing.assert_allclose(read("second.h5", "intercept"), read("model.h5", "intercept")[1:])


def test_the_intercept_follows_the_targets():
    def predicted(offset):
        targets = " / ".join(str(offset + i) for i in (1001, 1002, 1003))
        data = write_chains("T", ["CC", "CCC", "CCCC"], graph_attributes=targets)
        run("fit", data, "-o", "model.h5", "--force")
        result = succeed(
            "predict", "model.h5", write_chains("new", ["O"]), "-o", "p.csv", "--force"
        )
        assert "share no vertex label" in result.stderr
        return float(csv_rows("p.csv")[1][1])

    assert predicted(0) == pytest.approx(1002, abs=1)
    assert predicted(500) - predicted(0) == pytest.approx(500, abs=1e-9)


def test_classes_keep_the_users_spelling():
    new = write_chains("new", ["OCCO", "NCCN", "CSCS"])
    for names, in_order in [
        (["ol", "amine", "thiol"], ["amine", "ol", "thiol"]),
        (["10", "+2.0", "-1"], ["-1", "+2.0", "10"]),
    ]:
        labels = " / ".join(name for name in names for _ in range(2))
        data = write_chains("T", CHAINS, graph_labels=labels)
        run("fit", data, "--task", "classification", "-o", "model.h5", "--force", ranks=3)
        run("predict", "model.h5", new, "-o", "p.csv", "--force")
        assert read("model.h5", "classes") == in_order
        header, *body = csv_rows("p.csv")
        assert header == ["id", "graph_labels"] + [f"graph_labels_{c}_decision" for c in in_order]
        assert [row[1] for row in body] == names


def test_a_class_is_never_a_formula_in_csv():
    data = write_chains("T", ["CC", "NN"], graph_labels='=1+1 / say "no"')
    run("fit", data, "-o", "model.h5")
    run("predict", "model.h5", data, "-o", "p.csv")
    assert [row[1] for row in csv_rows("p.csv")[1:]] == ["'=1+1", 'say "no"']


def test_samples_without_a_target_are_left_out():
    data = write_chains("T", CHAINS[:4], graph_attributes="1.5 / NA / nan / 0.5")
    assert "left out 2 samples" in succeed("fit", data, "-o", "model.h5", ranks=3).stdout
    assert read("model.h5", "ids") == ["1", "4"]


def test_a_model_keeps_its_reader_settings_and_needs_no_other_file():
    data = write_chains("T", CHAINS, graph_attributes="1 / 2 / 3 / 4 / 5 / 6")
    against = gram(data, "wl", "--vertex-labels", "degree")
    run("fit", data, "-k", "wl", "--vertex-labels", "degree", "-o", "model.h5")
    data.rename("moved")
    run("predict", "model.h5", "moved", "-o", "p.h5", ranks=4)
    expected = against @ read("model.h5", "dual_coef") + read("model.h5", "intercept")
    np.testing.assert_allclose(read("p.h5", "prediction"), expected)


def test_pca_gives_the_same_scores_and_signs_on_any_ranks():
    data = write_chains("T", CHAINS[1:])
    for ranks in 1, 2, 4, 7:
        run("pca", data, "--components", "all", "-o", ranks, ranks=ranks)
        assert read(str(ranks), "scores").shape == (5, 4)
        np.testing.assert_allclose(read(str(ranks), "scores"), read("1", "scores"), atol=1e-10)


@pytest.mark.parametrize("ranks", [1, 3])
def test_what_cannot_be_learned_is_refused(ranks):
    def refused(command, chains, *options, **files):
        data = write_chains(f"set{len(list(Path().iterdir()))}", chains, **files)
        return refusal(command, data, *options, "-o", "out.h5", ranks=ranks)

    assert "no targets" in refused("fit", CHAINS)
    assert "only the class '1'" in refused("fit", ["C", "N"], graph_labels="1 / 1.0")
    assert "graph_labels" in refused("fit", ["C", "N"], "--target", "logS", graph_labels="0 / 1")
    assert "no difference" in refused("pca", ["CCO", "OCC", "CCO"], "-k", "0.1 * normalize(wl)")
    for kernel in "wl", "normalize(wl)", "0.7 * wl_oa":
        options = ["-k", kernel, "--alpha", 0, "--solver", "cholesky"]
        error = refused("fit", ["CCO", "CN", "OCC"], *options, graph_attributes="1 / 2 / 3")
        assert "not positive definite" in error
        assert "--alpha" in error
