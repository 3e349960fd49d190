from pathlib import Path

import h5py
import numpy as np
import pytest
from program import csv_rows, generate, gram, read, refusal, run, shared, write
from sklearn.decomposition import PCA
from vectors import KERNEL, curve, kernel, write_table


@pytest.mark.parametrize(("intercept", "ranks"), [(True, 4), (False, 1)])
def test_std_is_that_of_a_gaussian_process(intercept, ranks):
    (x, y), (new, _) = curve(75), curve(700, seed=1)
    z = np.where(np.arange(75) % 3 == 0, np.nan, x[:, 0])
    data = write_table("train.csv", x, y=y, z=z)
    run(
        "fit",
        *data,
        "--target",
        "y,z",
        "-k",
        KERNEL,
        "--alpha",
        0.1,
        *["--no-intercept"][intercept:],
        "-o",
        "model.h5",
    )
    run("predict", "model.h5", *write_table("new.csv", new), "--std", "-o", "p.h5", ranks=ranks)
    for j, target in enumerate((y, z)):
        rows = ~np.isnan(target)
        inverse = np.linalg.inv(kernel(x[rows], x[rows]) + 0.1 * np.eye(rows.sum()))
        cross = kernel(new, x[rows])
        variance = 1.1 - (cross @ inverse * cross).sum(axis=1)
        variance += intercept * (1 - (cross @ inverse).sum(axis=1)) ** 2 / inverse.sum()
        scale = (
            read("model.h5", "dual_coef")[rows, j]
            @ (target[rows] - read("model.h5", "intercept")[j])
            / rows.sum()
        )
        assert np.allclose(read("p.h5", "std")[:, j], np.sqrt(scale * variance))


def test_two_deviations_cover_most_held_out_solubilities():
    header, *lines = shared("data/molecules/ESOL.csv").read_text().splitlines(keepends=True)
    Path("train.csv").write_text(header + "".join(line for i, line in enumerate(lines) if i % 5))
    Path("test.csv").write_text(header + "".join(lines[::5]))
    target = "measured log solubility in mols per litre"
    run("cv", "train.csv", "--target", target, "-k", "tanimoto(wl_oa(h=1..3))", "-o", "cv.h5")
    run("predict", "cv.h5", "test.csv", "--std", "--keep-columns", target, "-o", "p.csv")
    predicted, deviation, truth = np.array([row[1:] for row in csv_rows("p.csv")[1:]], float).T
    assert 0.90 <= (abs(predicted - truth) <= 2 * deviation).mean() <= 0.99


@pytest.mark.parametrize("ranks", [1, 4])
def test_neighbours_are_the_nearest_and_the_earliest(ranks):
    train, new = generate("train", 300), generate("new", 40, seed=1)
    run("fit", train, "-k", "vertex_histogram", "-o", "model.h5")
    run(
        "predict", "model.h5", new, "--neighbours", 7, "--block-size", 16, "-o", "p.h5", ranks=ranks
    )
    distances = gram(new, "vertex_histogram", "--against", train, "--distance")
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :7]
    assert (np.array(read("p.h5", "neighbours/ids"), int) == nearest + 1).all()
    assert np.allclose(
        read("p.h5", "neighbours/distance"), np.take_along_axis(distances, nearest, 1)
    )


@pytest.mark.parametrize(
    "expression",
    [
        "vertex_histogram",
        "tanimoto(wl_oa(h=2))",
        "normalize(2*wl(h=1) + 0.5*tanimoto(wl_oa))*3 + wl(h=1)",
    ],
)
def test_explanations_add_up(expression):
    train, new = generate("train", 60), generate("new", 25, seed=1)
    run("pca", train, "-k", expression, "--components", 2, "-o", "model.h5")
    run("predict", "model.h5", new, "--explain", "-o", "p.h5", ranks=3)
    offsets, shares = read("p.h5", "explain/offsets"), read("p.h5", "explain/contribution")
    assert offsets[-1] == len(shares) == run("info", new)["vertices"]
    assert np.allclose(
        np.add.reduceat(shares, offsets[:-1]) + read("model.h5", "intercept"),
        read("p.h5", "scores"),
    )


def test_an_explanation_credits_the_atoms_that_matter():
    write("train.csv", "smiles,y / CC,0 / CO,1 / OCO,2 / CCCO,1 / CCCC,0 / OCC(O)CO,3")
    write("new.csv", "smiles / OCCO / C1C / CN")
    run("fit", "train.csv", "-k", "vertex_histogram", "--alpha", 1e-8, "-o", "model.h5")
    run(
        "predict",
        "model.h5",
        "new.csv",
        "--skip-invalid",
        "--explain",
        "--std",
        "--neighbours",
        1,
        "-o",
        "p.h5",
        ranks=2,
    )
    assert read("p.h5", "explain/offsets").tolist() == [0, 4, 4, 6]
    assert np.allclose(read("p.h5", "explain/contribution")[:, 0], [1, 0, 0, 1, 0, 0], atol=1e-5)
    assert np.isnan(read("p.h5", "std")[:, 0]).tolist() == [False, True, False]
    assert read("p.h5", "neighbours/ids")[1] == [""]


@pytest.mark.parametrize(("flag", "ranks"), [("--top", 3), ("--bottom", 1)])
def test_the_best_rows_of_many_batches_come_in_order(flag, ranks):
    (x, y), (new, _) = curve(40), curve(30000, seed=1)
    run("fit", *write_table("train.csv", x, y=y), "--target", "y", "-k", KERNEL, "-o", "model.h5")
    common = [
        "predict",
        "model.h5",
        *write_table("new.csv", new, tag=range(30000)),
        "--keep-columns",
        "tag",
        "--std",
        "--neighbours",
        1,
    ]
    run(*common, "-o", "all.csv")
    summary = run(*common, flag, 50, "-o", "best.csv", ranks=ranks)
    assert csv_rows("best.csv")[0] == ["id", "y", "y_std", "tag", "neighbour_1", "distance_1"]
    every, best = (np.array(csv_rows(name)[1:], float) for name in ("all.csv", "best.csv"))
    order = np.argsort(every[:, 1] * (-1 if flag == "--top" else 1), kind="stable")
    assert np.allclose(best, every[order[:50]])
    assert (summary["n"], summary["screened"]) == (50, 30000)


def test_details_that_a_model_cannot_give_are_refused():
    data = generate("data", 10)
    run("gram", data, "-o", "K.h5")
    run("fit", "K.h5", "-o", "stored.h5")
    run("pca", data, "-k", "wl*wl", "-o", "pca.h5")
    for line, words in [
        ("predict stored.h5 K.h5 --std -o p.h5", "precomputed"),
        ("predict pca.h5 data --std -o p.h5", "needs a ridge model"),
        ("predict pca.h5 data --explain -o p.h5", "cannot share"),
        ("predict pca.h5 data --explain -o p.csv", "write to .h5"),
        ("predict pca.h5 data --neighbours 11 -o p.h5", "10 training samples"),
        ("predict pca.h5 data --top 1 --bottom 1 -o p.h5", "not both"),
        ("denoise pca.h5 data -o p.h5", "gaussian(linear)"),
    ]:
        assert words in refusal(*line.split())


def test_linear_denoising_is_the_projection():
    (x, _), (new, _) = curve(50), curve(9, seed=1)
    run("pca", *write_table("train.csv", x + 3), "-k", "linear", "--components", 2, "-o", "pca.h5")
    run("denoise", "pca.h5", *write_table("new.csv", new), "-o", "clean.h5", ranks=3)
    peer = PCA(2).fit(x + 3)
    assert np.allclose(read("clean.h5", "denoised"), peer.inverse_transform(peer.transform(new)))


def test_digits_are_denoised_better_than_by_any_linear_pca():
    with h5py.File(shared("data/vectors/usps.h5")) as digits, h5py.File("digits.h5", "w") as file:
        train, clean = digits["train/data"][:3000], digits["test/data"][:200]
        noisy = clean + np.random.default_rng(0).normal(0, 0.25, clean.shape)
        file["train"], file["noisy"] = train, noisy
    run(
        "pca",
        "digits.h5:/train",
        "-k",
        "gaussian(linear, sigma=6)",
        "--components",
        256,
        "-o",
        "pca.h5",
        ranks=2,
    )
    run("denoise", "pca.h5", "digits.h5:/noisy", "-o", "clean.h5", ranks=2)
    axes, mean = PCA().fit(train).components_, train.mean(axis=0)
    linear = min(
        np.mean(((noisy - mean) @ axes[:k].T @ axes[:k] + mean - clean) ** 2) for k in range(1, 257)
    )
    assert np.mean((read("clean.h5", "denoised") - clean) ** 2) <= min(0.022, linear)
