from pathlib import Path

import numpy as np
import pytest
from program import SANITIZED, generate, gram, launch, read, refusal, run, shared
from vectors import curve, write_table


def residual(matrix, y, model, alpha):
    rows = ~np.isnan(y)
    theta, b = model
    assert not theta[~rows].any() and abs(theta.sum()) < 1e-8 * np.abs(theta).sum()
    miss = (y - matrix @ theta - alpha * theta - b)[rows]
    return np.linalg.norm(miss) / np.linalg.norm(y[rows] - y[rows].mean())


def column(path, j):
    return read(path, "dual_coef")[:, j], read(path, "intercept")[j]


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(
    "expression",
    ["2*wl(h=2) + normalize(wl_oa) + 1", "tanimoto(wl_oa(h=2))", "normalize(random_walk)"],
)
def test_every_solver_reaches_its_residual_on_duplicates_and_several_targets(expression, ranks):
    rng = np.random.default_rng(0)
    count = 150 if "walk" in expression else 700
    chains = ["".join(rng.choice(["C", "N", "O", "C(C)"], 6)) for _ in range(count // 2)]
    y = rng.normal(size=(count, 3)) + [0, 1000, 0]
    y[::7, 2] = np.nan
    lines = (f"{rng.choice(chains)},{a},{b},{c}\n" for a, b, c in y)
    Path("data.csv").write_text("smiles,a,b,c\n" + "".join(lines))
    matrix = gram("data.csv", expression)
    for solver, tolerance in {
        "cholesky": 1e-10,
        "eigen": 1e-9,
        "mixed": 1e-8,
        "iterative": 1e-6,
    }.items():
        summary = run(
            "fit",
            "data.csv",
            "--target",
            "a,b,c",
            "-k",
            expression,
            "--alpha",
            0.01,
            "--solver",
            solver,
            "-o",
            f"{solver}.h5",
            ranks=ranks,
        )
        worst = max(residual(matrix, y[:, j], column(f"{solver}.h5", j), 0.01) for j in range(3))
        assert max(worst, summary["residual"]) <= tolerance
        assert summary["solver"] == solver
        assert "iterations" not in summary or summary["residual"] == pytest.approx(worst, abs=1e-10)


def test_mixed_survives_a_factor_that_breaks_down():
    data = shared("data/tu/NCI1")
    run(
        "fit",
        data,
        "-k",
        "normalize(wl(h=3))",
        "--alpha",
        1e-6,
        "--solver",
        "mixed",
        "-o",
        "model.h5",
        ranks=2,
    )
    y = 2 * np.loadtxt(data / "NCI1_graph_labels.txt") - 1
    assert residual(gram(data, "normalize(wl(h=3))"), y, column("model.h5", 0), 1e-6) < 2e-8


@pytest.mark.parametrize("intercept", [True, False])
def test_alpha_zero_is_least_squares_of_minimum_norm(intercept):
    x, y = curve(30)
    data = write_table("data.csv", x, y=y)
    summary = run(
        "fit",
        *data,
        "--target",
        "y",
        "-k",
        "linear",
        "--alpha",
        0,
        *["--no-intercept"][intercept:],
        "-o",
        "model.h5",
        ranks=3,
    )
    centred = x - intercept * x.mean(axis=0)
    theta, b = column("model.h5", 0)
    assert summary["solver"] == "eigen"
    assert np.allclose(theta, np.linalg.pinv(centred @ centred.T, 1e-10) @ y)
    assert b == pytest.approx(intercept * (y - x @ x.T @ theta).mean())


@pytest.mark.parametrize("expression", ["normalize(wl(h=2))", "tanimoto(wl_oa(h=2))"])
def test_iterative_components_equal_direct_ones(expression):
    data = generate("data", 500)
    run("pca", data, "-k", expression, "--solver", "direct", "-o", "direct.h5")
    summary = run(
        "pca", data, "-k", expression, "--solver", "iterative", "-o", "krylov.h5", ranks=3
    )
    centring = np.eye(500) - 1 / 500
    values = read("krylov.h5", "eigenvalues")
    vectors = read("krylov.h5", "scores") / np.sqrt(values)
    misses = np.linalg.norm(
        centring @ gram(data, expression) @ centring @ vectors - vectors * values, axis=0
    )
    assert misses.max() / values[0] == pytest.approx(summary["residual"], abs=1e-12)
    assert summary["residual"] <= 1e-8
    for name in ("scores", "explained_variance_ratio", "intercept"):
        assert np.allclose(read("krylov.h5", name), read("direct.h5", name), atol=1e-5)


@pytest.mark.skipif(SANITIZED, reason="ASan alone takes more memory than these jobs are given")
def test_auto_keeps_to_the_memory_that_it_is_given():
    data = generate("data", 7000)
    common = [data, "-k", "tanimoto(wl_oa(h=2))", "-o", "out.h5", "--force"]
    watched = ["/usr/bin/time", "--append", "--output", "peaks", "--format", "%M"]
    for command, mebibytes, solver in [
        ("fit", 400, "cholesky"),
        ("fit", 220, "mixed"),
        ("fit", 120, "iterative"),
        ("pca", 120, "iterative"),
    ]:
        summary = run(command, *common, "--memory", f"{mebibytes}M", ranks=2, within=watched)
        assert summary["solver"] == solver and summary["solver_reason"]
        assert np.loadtxt("peaks")[-2:].max() <= 1024 * mebibytes
    for command in (
        ["cv", *common],
        ["fit", *common, "--solver", "cholesky"],
        ["predict", "model.h5", data, "--std", "-o", "p.h5"],
    ):
        if command[0] == "predict":
            run("fit", data, "-k", "wl", "--solver", "iterative", "-o", "model.h5")
        assert "MiB of memory for each rank" in refusal(*command, "--memory", "150M", ranks=2)


@pytest.mark.parametrize("command", ["fit", "pca"])
def test_a_solver_that_does_not_converge_writes_nothing(command):
    data = generate("data", 400)
    result = launch(
        command, data, "--solver", "iterative", "--max-iterations", 2, "-o", "out.h5", ranks=2
    )
    assert result.returncode == 1 and "did not converge in 2 iterations" in result.stderr
    assert not list(Path().glob("out.h5*"))


@pytest.mark.parametrize(
    "line",
    [
        "fit --solver mixed -k tanimoto(wl)",
        "fit --solver iterative -k tanimoto(wl)",
        "fit --solver iterative -k random_walk",
        "fit --solver eigen",
        "fit --learner svm",
        "fit --learner logistic",
        "cv --folds loo",
        "cv --folds 2 --nested 2 --learner svm --C 1,2",
        "cv --folds 2 --nested 2 --learner logistic --C 1,2",
        "pca --solver iterative",
    ],
)
def test_more_ranks_than_samples(line):
    Path("data.csv").write_text("smiles,y\nCCO,a\nCN,b\nCCCl,a\nc1ccccc1,b\n")
    command, *options = line.split()
    outputs = []
    for ranks in (1, 6):
        run(
            command,
            "data.csv",
            *options,
            "--tolerance",
            1e-9,
            "-o",
            "model.h5",
            "--force",
            ranks=ranks,
        )
        details = ["--std"] if "--solver" in options and command == "fit" else []
        run(
            "predict",
            "model.h5",
            "data.csv",
            "--top",
            9,
            "--neighbours",
            4,
            *details,
            "-o",
            "p.h5",
            "--force",
            ranks=ranks,
        )
        values = read("p.h5", "scores" if command == "pca" else "decision")
        outputs.append(values[np.argsort(read("p.h5", "ids"))])
    assert np.allclose(*outputs, atol=1e-6)
