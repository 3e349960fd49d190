"""Nested cross-validation beside published results, and its speed beside scikit-learn's."""

import shutil
import warnings
from pathlib import Path

import numpy as np
import peers
from measure import Bench, report, timed

# Morris et al. 2020, "TUDataset": percent correct, normalised kernel, SVM, 10 folds.
SETS = ["ENZYMES", "IMDB-BINARY", "NCI1", "PROTEINS", "REDDIT-BINARY"]
PUBLISHED = {
    "wl(h=1..5)": [50.8, 72.4, 84.2, 72.6, 73.3],
    "wl_oa(h=1..5)": [56.4, 73.3, 85.0, 73.4, 88.3],
    "graphlet(size=3)": [29.5, 59.8, 66.0, 71.6, 59.7],
    "shortest_path": [39.3, 58.4, 74.2, 75.6, 84.5],
}
# Root mean squared error: MoleculeNet's best (Wu et al. 2018), and Chemprop (Yang et al. 2019).
MOLECULES = {
    "ESOL": ("measured log solubility in mols per litre", 0.58, 0.555),
    "FreeSolv": ("expt", 1.15, 1.075),
    "Lipophilicity": ("exp", 0.655, 0.555),
}
RECIPE = "tanimoto(wl_oa(h=1..3))"


def nested(bench: Bench, data: Path, kernel: str, metric: str, *options: object) -> str:
    output = bench.scratch / "cv.h5"
    run = bench.launcher.gramtile(
        "cv", data, "-k", kernel, "--nested", 5, *options, "-o", output, "--force"
    )
    mean, spread = (run.summary[key][metric] for key in ("metrics", "metrics_std"))
    scores = f"{100 * mean:.1f} ± {100 * spread:.1f}" if metric == "accuracy" else f"{mean:.3f}"
    return f"{data.stem:<14} {kernel:<44} {scores:<11} in {run.seconds:5.1f} s"


def classify(bench: Bench, data: Path, kernel: str, repeats: int) -> str:
    return nested(
        bench, data, f"normalize({kernel})", "accuracy", "--learner", "svm", "--repeats", repeats
    )


def graph_sets(bench: Bench) -> None:
    for kernel, figures in PUBLISHED.items():
        for name, published in zip(SETS, figures, strict=True):
            data = next(bench.sets.glob(f"{name}*"))
            repeats = 1 if name in ("NCI1", "REDDIT-BINARY") else 5
            print(f"{classify(bench, data, kernel, repeats)} | published {published}", flush=True)


def attributes(bench: Bench) -> None:
    for kernel in ("graph_hopper", "hash_graph(wl(h=1..5))"):
        print(classify(bench, bench.sets / "ENZYMES", kernel, 5), flush=True)
    shuffled = Path(
        shutil.copytree(
            bench.sets / "ENZYMES", bench.scratch / "shuffled", copy_function=shutil.copyfile
        )
    )
    labels = shuffled / "ENZYMES_graph_labels.txt"
    np.savetxt(labels, np.random.default_rng(0).permutation(np.loadtxt(labels)), "%d")
    print(f"{classify(bench, shuffled, 'wl(h=1..5)', 5)} | chance 16.7", flush=True)


def molecules(bench: Bench) -> None:
    for name, (target, moleculenet, chemprop) in MOLECULES.items():
        ours = nested(bench, bench.molecules / f"{name}.csv", RECIPE, "rmse", "--target", target)
        print(f"{ours} | MoleculeNet {moleculenet}, Chemprop {chemprop}", flush=True)


def peer_seconds(folder: Path, cores: int) -> float:
    """The five matrices, and ten times what one outer fold takes."""
    from grakel.kernels import WeisfeilerLehman
    from sklearn.model_selection import GridSearchCV, StratifiedKFold
    from sklearn.svm import SVC

    graphs, y = peers.grakel_set(folder), peers.read_targets(folder)
    train, _ = next(StratifiedKFold(10, shuffle=True, random_state=0).split(y, y))
    search = GridSearchCV(
        SVC(kernel="precomputed"),
        {"C": np.logspace(-3, 3, 7)},
        cv=StratifiedKFold(5, shuffle=True, random_state=0),
        n_jobs=cores,
        refit=False,
    )
    total = 0.0
    for rounds in range(1, 6):
        kernel = WeisfeilerLehman(n_iter=rounds, normalize=True)
        with warnings.catch_warnings(action="ignore"):
            seconds, matrix = timed(lambda: kernel.fit_transform(graphs)[np.ix_(train, train)])  # noqa: B023
        total += seconds + 10 * timed(lambda: search.fit(matrix, y[train]))[0]  # noqa: B023
    return total


def nested_speed(bench: Bench) -> None:
    data, output = bench.sets / "NCI1", bench.scratch / "cv.h5"
    options = [
        "-k",
        "normalize(wl(h=1..5))",
        "--learner",
        "svm",
        "--nested",
        5,
        "-o",
        output,
        "--force",
    ]
    ours = bench.launcher.gramtile("cv", data, *options).seconds
    theirs = peer_seconds(data, bench.launcher.ranks)
    report(
        "nested SVM on NCI1, whole command",
        ours,
        "scikit-learn",
        theirs,
        f"{theirs / ours:.1f} times faster",
    )
