from pathlib import Path

import numpy as np
import pytest
from program import generate, read, refusal, run, shared, succeed, write
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC
from vectors import KERNEL, blobs, curve, kernel, ridge, write_table


def cv(data, *options, **how):
    return run("cv", *data, "--target", "y", *options, "-o", "cv.h5", "--force", **how)


def refitted(matrix, y, folds, diagonal, intercept=True):
    """Out-of-fold outputs, where diagonal(y of a training part) is the ridge."""
    outputs = np.full(len(y), np.nan)
    for fold in set(folds) - {-1}:
        train, held = (folds != fold) & ~np.isnan(y), (folds == fold) & ~np.isnan(y)
        theta, b = ridge(matrix[train][:, train], y[train], diagonal(y[train]), intercept)
        outputs[held] = matrix[held][:, train] @ theta + b
    return outputs


def balanced(y):
    return 0.1 * 2 * np.where(y > 0, (y > 0).sum(), (y < 0).sum()) / len(y)


@pytest.mark.parametrize("folds", [2, 10, "loo"])
@pytest.mark.parametrize(
    ("options", "diagonal", "ranks"),
    [
        (["--alpha", 0.1], lambda y: 0.1, 4),
        (["--alpha", 0.1, "--no-intercept"], lambda y: 0.1, 1),
        (["--lambda", 0.01], lambda y: 0.01 * len(y), 1),
        (["--alpha", 0.1, "--class-weight", "balanced"], balanced, 3),
    ],
)
def test_closed_forms_equal_refitting(folds, options, diagonal, ranks):
    x, y = blobs(83, 2)
    layout = ["--block-size", 8, "--folds", folds]
    cv(write_table("data.csv", x, y=y), "-k", KERNEL, *options, *layout, ranks=ranks)
    signs, intercept = 2.0 * y - 1, "--no-intercept" not in options
    expected = refitted(kernel(x, x), signs, read("cv.h5", "folds")[:, 0], diagonal, intercept)
    assert np.allclose(read("cv.h5", "out_of_fold")[:, 0], expected, atol=1e-9)
    assert np.allclose(
        read("cv.h5", "dual_coef")[:, 0], ridge(kernel(x, x), signs, diagonal(signs), intercept)[0]
    )


def test_scores_metrics_and_the_best_of_several_targets_with_holes():
    x, y = curve(70)
    z = np.where(np.arange(70) % 4 == 0, np.nan, x[:, 3] - y)
    data = write_table("data.csv", x, y=y, z=z)
    summary = run(
        "cv",
        *data,
        "--target",
        "y,z",
        "-k",
        "gaussian(linear, sigma=[1, 2, 4])",
        "--alpha",
        "1,0.01",
        "--folds",
        5,
        "--repeats",
        2,
        "-o",
        "cv.h5",
        ranks=2,
    )
    folds = read("cv.h5", "folds")
    assert (folds[:, 0] != folds[:, 1]).any()
    candidates = [(sigma, alpha) for sigma in (1, 2, 4) for alpha in (1, 0.01)]
    scores = np.zeros((6, 2, 5))
    for (k, repeat, fold), _ in np.ndenumerate(scores):
        sigma, alpha = candidates[k]
        for target in (y, z):
            miss = (
                refitted(kernel(x, x, sigma), target, folds[:, repeat], lambda _, a=alpha: a)
                - target
            )
            scores[k, repeat, fold] += np.sqrt(np.nanmean(miss[folds[:, repeat] == fold] ** 2)) / 2
    assert np.allclose(read("cv.h5", "candidate_scores"), scores)
    best = scores.mean(axis=(1, 2)).argmin()
    assert summary["best"] == {
        "kernel": f"gaussian(linear, sigma={candidates[best][0]})",
        "alpha": candidates[best][1],
    }
    assert summary["estimate"] == "validation"
    assert summary["metrics"]["rmse"] == pytest.approx(scores[best].mean())
    assert summary["metrics_std"]["rmse"] == pytest.approx(scores[best].mean(axis=1).std())
    assert summary["metrics_std_folds"]["rmse"] == pytest.approx(scores[best].std())
    assert read("cv.h5", "fold_metrics/rmse").shape == (2, 5, 2)


def test_svm_paths_equal_separate_fits_on_any_ranks():
    x, y = blobs(400, 2)
    data = write_table("data.csv", x, y=y)
    options = [
        "-k",
        KERNEL,
        "--learner",
        "svm",
        "--C",
        "10,0.01,1",
        "--tolerance",
        1e-7,
        "--folds",
        3,
        "--metric",
        "roc_auc",
    ]
    results = []
    for ranks in (1, 2, 4):
        cv(data, *options, ranks=ranks)
        results.append((read("cv.h5", "folds")[:, 0], read("cv.h5", "candidate_scores")[:, 0]))
    folds, matrix = results[0][0], kernel(x, x)
    for k, cost in enumerate((10, 0.01, 1)):
        for fold in range(3):
            train, held = folds != fold, folds == fold
            peer = SVC(kernel="precomputed", C=cost, tol=1e-8).fit(
                matrix[train][:, train], y[train]
            )
            expected = roc_auc_score(y[held], peer.decision_function(matrix[held][:, train]))
            assert all(abs(scores[k, fold] - expected) < 1e-3 for _, scores in results)
    assert all((other == folds).all() for other, _ in results)
    assert all(np.ptp(np.bincount(folds[rows])) <= 1 for rows in (y == 0, y == 1, y >= 0))


@pytest.mark.parametrize("learner", ["ridge", "svm"])
def test_a_nested_fold_never_sees_its_own_targets(learner):
    x, y = blobs(90, 2)
    fold = np.arange(90) % 3
    options = [
        "-k",
        "gaussian(linear, sigma=[0.5, 2, 8])",
        "--learner",
        learner,
        "--fold-column",
        "f",
        "--nested",
        4,
    ]
    summary = cv(write_table("data.csv", x, y=y, f=fold), *options, ranks=2)
    before, chosen = read("cv.h5", "out_of_fold")[:, 0], read("cv.h5", "chosen")[0]
    assert summary["estimate"] == "nested"
    assert summary["metrics"]["accuracy"] == pytest.approx(((before > 0) == y).mean())
    assert np.allclose(
        read("cv.h5", "fold_metrics/accuracy")[0, :, 0],
        read("cv.h5", "candidate_scores")[chosen, 0, range(3)],
    )
    cv(write_table("data.csv", x, y=np.where(fold == 2, 1 - y, y), f=fold), *options)
    assert read("cv.h5", "chosen")[0, 2] == chosen[2]
    assert np.allclose(read("cv.h5", "out_of_fold")[fold == 2, 0], before[fold == 2])


def test_test_sets_are_seen_by_neither_selection_nor_the_refit():
    x, y = curve(60)
    part = np.array(["Train", "valid", "train", "test"] * 15)
    data = write_table("data.csv", x, y=y, part=part)
    Path("lists").mkdir()
    for name in ("train", "valid", "test"):
        np.savetxt(f"lists/{name}.csv", np.flatnonzero(np.char.lower(part) == name), "%d")
    write_table("other.csv", x[:9], y=y[:9])
    for options in (
        ["--split", "part"],
        ["--split", "lists"],
        ["--test", 0.25],
        ["--test", "other.csv"],
    ):
        summary = cv(data, "-k", KERNEL, *options, ranks=3)
        train, test = (np.array(read("cv.h5", name), int) - 1 for name in ("ids", "test/ids"))
        assert (len(train), len(test)) == {
            "part": (30, 15),
            "lists": (30, 15),
            0.25: (45, 15),
            "other.csv": (60, 9),
        }[options[1]]
        theta, b = ridge(kernel(x[train], x[train]), y[train], summary["best"]["alpha"])
        expected = kernel(x[test], x[train]) @ theta + b
        assert np.allclose(read("cv.h5", "test/outputs")[:, 0], expected)
        assert summary["estimate"] == "test"
        assert summary["metrics"]["mae"] == pytest.approx(np.abs(expected - y[test]).mean())
        assert options[1] == "other.csv" or not set(train) & set(test)


def test_a_fold_file_follows_the_input_past_samples_that_are_left_out():
    write("data.csv", "smiles,y / CC,1 / C1C,2 / CCC, / CCO,4 / CCN,5 / CO,6.5")
    write("folds.txt", "7 / 7 / 3 / 3 / -1 / 7")
    cv(["data.csv"], "--fold-file", "folds.txt", "--skip-invalid", ranks=2)
    assert read("cv.h5", "folds")[:, 0].tolist() == [1, 0, -1, 1]


def test_groups_stay_together():
    x, y = blobs(120, 2)
    group = np.random.default_rng(1).integers(25, size=120)
    data = write_table("data.csv", x, y=y, g=group)
    cv(data, "--group-by", "g", "--folds", 4, "--test", 0.2, ranks=2)
    kept, test = (np.array(read("cv.h5", name), int) - 1 for name in ("ids", "test/ids"))
    folds = read("cv.h5", "folds")[:, 0]
    assert not set(group[kept]) & set(group[test])
    assert len(set(zip(group[kept], folds, strict=True))) == len(set(group[kept]))
    assert np.bincount(folds).min() >= 18


def test_molecules_share_a_scaffold_whatever_their_side_chains():
    families = [
        ["c1ccccc1", "Cc1ccccc1O", "CC(=O)c1ccccc1"],
        ["CCO", "CC(C)C=O", "C"],
        ["O=C1CCCCC1", "CC1CCCCC1=O"],
        ["C1CCCCC1", "OC1CCCCC1"],
        ["c1ccccc1Cc1ccccc1", "c1ccccc1C(C)c1ccc(N)cc1"],
        ["c1ccccc1C(=O)c1ccccc1"],
    ]
    rows = [f"{smiles},{len(smiles)}" for family in families for smiles in family]
    write("data.csv", " / ".join(["smiles,y", *rows]))
    cv(
        ["data.csv"],
        "--group-by",
        "scaffold",
        "--folds",
        "loo",
        "--atom-labels",
        "element,hydrogens",
        ranks=2,
    )
    assert read("cv.h5", "folds")[:, 0].tolist() == [
        k for k, family in enumerate(families) for _ in family
    ]


def test_the_metric_follows_the_balance_and_an_edge_gets_a_warning():
    x, y = curve(60)
    for count, metric in ((11, "roc_auc"), (12, "accuracy")):
        assert cv(write_table("data.csv", x, y=(np.arange(60) < count) * 1))["metric"] == metric
    result = succeed(
        "cv",
        *write_table("data.csv", x, y=y),
        "--target",
        "y",
        "--alpha",
        "10,100",
        "-o",
        "edge.h5",
    )
    assert "edge of its list (alpha=10)" in result.stderr and "optimistic" in result.stdout


def test_a_costly_kernel_and_its_stored_matrix_agree_in_teams():
    data = generate("data", 40)
    run("gram", data, "-k", "normalize(random_walk)", "-o", "K.h5")
    run("cv", "K.h5", "--alpha", "0.01,0.1", "-o", "stored.h5")
    run(
        "cv", data, "-k", "normalize(random_walk)", "--alpha", "0.01,0.1", "-o", "teams.h5", ranks=4
    )
    assert np.allclose(read("stored.h5", "candidate_scores"), read("teams.h5", "candidate_scores"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--folds 1", "at least 2"),
        ("--folds 50", "cannot make 50 folds of 12 samples"),
        ("--folds 2 --nested 9", "--nested cannot make"),
        ("--folds loo --repeats 2", "random folds"),
        ("--test 1.5", "below 1"),
        ("--test 0.3 --nested 2", "only one of"),
        ("--alpha 1,x", "finite number"),
        ("--C 1", "--C is for svm"),
        ("--metric roc_auc", "rmse, mae, r2"),
        ("--group-by lab", "--group-by"),
        ("-k wl(h=3..1)", "rising order"),
        ("-k wl(h=[1,2)", "no ']'"),
        ("--learner svm", "needs classes"),
    ],
)
def test_wrong_options_are_refused(line, words):
    assert words in refusal("cv", generate("data", 12), *line.split(), "-o", "cv.h5")


@pytest.mark.parametrize(
    ("data", "target", "limit"),
    [
        ("ESOL.csv", "measured log solubility in mols per litre", 0.62),
        ("FreeSolv.csv", "expt", 1.15),
    ],
)
def test_the_recipe_for_molecules(data, target, limit):
    summary = run(
        "cv",
        shared(f"data/molecules/{data}"),
        "--target",
        target,
        "-k",
        "tanimoto(wl_oa(h=1..3))",
        "--nested",
        5,
        "-o",
        "cv.h5",
        ranks=2,
    )
    assert summary["metrics"]["rmse"] <= limit


def test_an_official_split():
    data = shared("data/formats/ogbg_molesol")
    summary = run(
        "cv",
        data,
        "--split",
        data / "split/scaffold",
        "-k",
        "tanimoto(wl_oa(h=1..3))",
        "-o",
        "cv.h5",
        ranks=2,
    )
    assert (summary["n"], summary["test_n"]) == (902, 113)
    assert summary["metrics"]["rmse"] < 1.2
