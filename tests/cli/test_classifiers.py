import numpy as np
import pytest
from program import csv_rows, gram, read, refusal, run, shared, succeed
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from vectors import KERNEL, blobs, kernel, write_table

CASES = [(2, 1, None), (2, 4, "balanced"), (6, 4, None), (6, 1, "balanced")]


def fit_and_predict(classes, ranks, weight, *options, count=700):
    (x, y), (new, _) = blobs(count, classes), blobs(60, classes, seed=1)
    data = [*write_table("train.csv", x, y=y), "--target", "y", "--task", "classification"]
    weighted = ["--class-weight", weight] if weight else []
    run("fit", *data, "-k", KERNEL, *weighted, *options, "-o", "model.h5", ranks=ranks)
    run("predict", "model.h5", *write_table("new.csv", new), "-o", "p.h5", ranks=ranks)
    return x, y, new


@pytest.mark.parametrize(("classes", "ranks", "weight"), CASES)
def test_svm_agrees_with_scikit_learn(classes, ranks, weight):
    options = ["--learner", "svm", "--C", 10, "--tolerance", 1e-7]
    x, y, new = fit_and_predict(classes, ranks, weight, *options)
    peer = SVC(
        kernel="precomputed", C=10, tol=1e-8, class_weight=weight, decision_function_shape="ovo"
    )
    peer.fit(kernel(x, x), y)
    expected = peer.decision_function(kernel(new, x)).reshape(len(new), -1)
    # With more than two classes, LIBSVM's pairs are positive for the earlier one.
    assert np.abs(read("p.h5", "decision") - (expected if classes == 2 else -expected)).max() < 1e-3
    assert [int(row[0]) for row in read("p.h5", "class")] == list(peer.predict(kernel(new, x)))
    outputs = kernel(new, x) @ read("model.h5", "dual_coef") + read("model.h5", "intercept")
    assert np.allclose(outputs, read("p.h5", "decision"))


def test_svm_is_optimal_where_more_samples_are_free_than_a_round_holds():
    data = shared("data/tu/NCI1")
    options = ["-k", "normalize(wl_oa(h=1))", "--learner", "svm", "--C", 100, "--tolerance", 1e-5]
    run("fit", data, *options, "-o", "model.h5", ranks=2)
    theta, y = (
        read("model.h5", "dual_coef")[:, 0],
        2 * np.loadtxt(data / "NCI1_graph_labels.txt") - 1,
    )
    gradient = y - gram(data, options[1]) @ theta
    can_rise, can_fall = theta < np.maximum(100 * y, 0), theta > np.minimum(100 * y, 0)
    assert (can_rise & can_fall).sum() > 400
    assert abs(theta.sum()) < 1e-8 and 0 <= (theta * y).min() <= (theta * y).max() <= 100
    assert gradient[can_rise].max() - gradient[can_fall].min() <= 1.001e-5


@pytest.mark.parametrize(("classes", "ranks", "weight"), CASES)
def test_logistic_agrees_with_scikit_learn(classes, ranks, weight):
    intercept = (classes, ranks) != (6, 1)
    options = ["--learner", "logistic", "--C", 10, "--tolerance", 1e-9]
    x, y, new = fit_and_predict(
        classes, ranks, weight, *options, *["--no-intercept"][intercept:], count=200
    )
    values, vectors = np.linalg.eigh(kernel(x, x))
    to_features = vectors[:, values > 1e-10] / np.sqrt(values[values > 1e-10])
    peer = LogisticRegression(
        C=10, tol=1e-10, max_iter=10000, class_weight=weight, fit_intercept=intercept
    )
    peer.fit(kernel(x, x) @ to_features, y)
    expected = peer.predict_proba(kernel(new, x) @ to_features)
    assert np.abs(read("p.h5", "probability") - expected[:, classes == 2 :]).max() < 1e-3


@pytest.mark.parametrize("learner", ["svm", "logistic"])
def test_lambda_is_a_cost_and_a_missing_class_leaves_a_row_out(learner):
    x, y = blobs(50, 2)
    holed = [value if i % 5 else "" for i, value in enumerate(y)]
    common = ["-k", KERNEL, "--learner", learner, "--tolerance", 1e-8]
    both = write_table("both.csv", x, a=holed, b=y)
    run("fit", *both, "--target", "a,b", *common, "--lambda", 0.01, "-o", "both.h5", ranks=3)
    run("fit", *both, "--target", "a", *common, "--C", 1 / (2 * 0.01 * 40), "-o", "one.h5")
    theta = read("both.h5", "dual_coef")[:, 0]
    assert not theta[::5].any()
    assert np.allclose(
        np.delete(theta, slice(None, None, 5)), read("one.h5", "dual_coef")[:, 0], atol=1e-4
    )
    run("predict", "one.h5", "both.csv", "-o", "p.csv")
    assert (
        csv_rows("p.csv")[0]
        == ["id", "a", "a_decision", "a_probability"][: 3 + (learner == "logistic")]
    )


@pytest.mark.parametrize("learner", ["ridge", "svm", "logistic"])
def test_xor_needs_a_polynomial_kernel(learner):
    run("generate", "xor", "--count", 200, "-o", "xor.csv", ranks=2)

    def accuracy(expression):
        return run(
            "cv",
            "xor.csv",
            "--target",
            "y",
            "-k",
            expression,
            "--learner",
            learner,
            "--folds",
            4,
            "--lambda",
            0.001,
            "-o",
            "cv.h5",
            "--force",
        )["metrics"]["accuracy"]

    assert accuracy("polynomial(linear, degree=2)") > 0.99
    assert accuracy("linear") < 0.75


@pytest.mark.parametrize("learner", ["svm", "logistic"])
def test_a_solver_that_runs_out_of_iterations_fails(learner):
    x, y = blobs(600, 2)
    data = [*write_table("train.csv", x, y=y), "--target", "y", "--learner", learner, "--C", 1000]
    for command in ("fit", "cv"):
        error = refusal(command, *data, "--max-iterations", 1, "-o", "out.h5", status=1, ranks=2)
        assert "did not converge" in error and "--max-iterations" in error


def test_hopeless_targets_get_a_message():
    x, y = blobs(30, 2)
    data = write_table("train.csv", x, same=[1] * 30, rare=[1, 1] + [0] * 28, word=["a"] * 30)
    assert "only the class" in refusal(
        "cv", *data, "--target", "word", "--learner", "svm", "-o", "a.h5"
    )
    assert "is constant" in succeed("cv", *data, "--target", "same", "-o", "b.h5").stderr
    for learner in ("ridge", "svm", "logistic"):
        result = succeed(
            "cv", *data, "--target", "rare", "--learner", learner, "-o", f"{learner}.h5"
        )
        assert "fewer samples than the 10 folds" in result.stderr
        assert np.isfinite(read(f"{learner}.h5", "out_of_fold")).all()
