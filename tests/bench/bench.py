"""Runs gramtile beside its peers, checks that the answers agree, and prints the ratios."""

import argparse
import random
import tempfile
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import accuracy_rows
import cluster_rows
import h5py
import kernel_rows
import limits
import numpy as np
import peers
import solver_rows
from measure import MIB, Bench, Launcher, better_of_two, dd_seconds, report


def require_equal(path: Path, expected: peers.Matrix) -> None:
    with h5py.File(path) as result:
        for first in range(0, len(expected), 1000):
            rows = slice(first, first + 1000)
            if not np.array_equal(result["K"][rows], expected[rows]):
                raise SystemExit(f"gramtile and its peer disagree in the rows from {first}")


def gram(bench: Bench) -> None:
    output = bench.scratch / "K.h5"
    runs, disk = [], []
    for _ in range(3):
        output.unlink(missing_ok=True)
        disk.append(dd_seconds(bench.scratch / "dd", 8 * len(bench.graphs) ** 2))
        runs.append(bench.launcher.gramtile("gram", bench.data, "-k", "wl(h=5)", "-o", output))
    scipy_seconds, expected = better_of_two(lambda: peers.scipy_wl(bench.graphs, 5))
    require_equal(output, expected)
    output.unlink()

    kernel = median(run.kernel_seconds for run in runs)
    report(
        "gram wl(h=5), features + tiles",
        kernel,
        "SciPy route",
        scipy_seconds,
        f"{scipy_seconds / kernel:.1f} times faster",
    )
    whole, dd = median(run.seconds for run in runs), median(disk)
    peak = max(max(run.peaks) for run in runs) / MIB
    report(
        "gram wl(h=5), whole command",
        whole,
        "dd conv=fsync",
        dd,
        f"{whole / dd:.2f} times as long; a rank peaks at {peak:.0f} MiB",
    )


def made_up_table(path: Path) -> Path:
    draw = random.Random(0)
    pieces = ["C", "CC", "N", "O", "C(C)", "C(=O)", "c1ccc(cc1)", "C(F)"]
    chains = ["".join(draw.choices(pieces, k=6)) for _ in range(100_000)]
    path.write_text("smiles,y\n" + "".join(f"{chain},{chain.count('O')}\n" for chain in chains))
    return path


def repeated(table: Path, rows: int, path: Path) -> Path:
    """A table of so many rows, made by going round those of another."""
    header, *lines = table.read_text().splitlines(keepends=True)
    path.write_text(header + "".join(islice(cycle(lines), rows)))
    return path


def read(bench: Bench) -> None:
    runs = [bench.launcher.gramtile("info", bench.table) for _ in range(3)]
    theirs, graphs = better_of_two(lambda: peers.rdkit_graphs(bench.table))
    counts = [
        len(graphs),
        sum(len(graph.labels) for graph in graphs),
        sum(len(around) for graph in graphs for around in graph.neighbours) // 2,
    ]
    if counts != [runs[0].summary[key] for key in ("n", "vertices", "edges")]:
        raise SystemExit("gramtile and RDKit disagree on the graphs, vertices or edges")
    ours = median(run.seconds for run in runs)
    report(
        f"read {len(graphs)} SMILES, whole command",
        ours,
        "Python, RDKit",
        theirs,
        f"{theirs / ours:.1f} times faster",
    )

    long_table = repeated(bench.table, 10 * len(graphs), bench.scratch / "long.csv")
    pairs = [
        [
            bench.launcher.gramtile("info", table).summary["seconds"]["read"]
            for table in (long_table, bench.table)
        ]
        for _ in range(3)
    ]
    longer, shorter = map(median, zip(*pairs, strict=True))
    report(
        "read ten times the rows",
        longer,
        "the rows once",
        shorter,
        f"{longer / shorter:.1f} times as long",
    )


def predict(bench: Bench) -> None:
    model, output = bench.scratch / "small.h5", bench.scratch / "predictions.csv"
    bench.launcher.gramtile("fit", bench.table, "--head", 5000, "-o", model)
    runs = [
        bench.launcher.gramtile(
            "predict",
            model,
            repeated(bench.table, rows, bench.scratch / "library.csv"),
            "-o",
            output,
            "--force",
        )
        for rows in (100_000, 1_000_000)
    ]
    predicted = np.loadtxt(output, delimiter=",", skiprows=1)[:, 1]
    period = len(bench.table.read_text().splitlines()) - 1
    if len(predicted) != 1_000_000 or not np.allclose(predicted[period:], predicted[:-period]):
        raise SystemExit("the same molecule has different predictions")
    few, many = (max(run.peaks) / MIB for run in runs)
    report(
        "predict a million rows",
        runs[1].seconds,
        "100,000 rows",
        runs[0].seconds,
        f"a rank peaks at {many:.0f} MiB, against {few:.0f}",
    )


JOBS: dict[str, Callable[[Bench], None]] = {
    "gram": gram,
    "cholesky": solver_rows.cholesky,
    "mixed": solver_rows.mixed,
    "components": solver_rows.components,
    "primal": solver_rows.primal,
    "budget": solver_rows.budget,
    "million": solver_rows.million,
    "read": read,
    "predict": predict,
    "plans": cluster_rows.plans,
    "checkpoints": cluster_rows.checkpoints,
    "traffic": cluster_rows.traffic,
}
JOBS_ON_PUBLIC_SETS: dict[str, Callable[[Bench], None]] = {
    "limits": limits.limits,
    "kernels": kernel_rows.kernels,
    "balance": kernel_rows.balance,
    "vectors": kernel_rows.vectors,
    "scaling": cluster_rows.scaling,
    "curve": solver_rows.curve,
    "nested": accuracy_rows.nested_speed,
    "accuracy": accuracy_rows.graph_sets,
    "attributes": accuracy_rows.attributes,
    "molecules": accuracy_rows.molecules,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help="the build's bin folder")
    parser.add_argument("--data", type=Path, help="a TUDataset folder (20,000 generated molecules)")
    parser.add_argument("--table", type=Path, help="a CSV of `smiles` and one target (made up)")
    parser.add_argument(
        "--sets", type=Path, help="a folder of TUDatasets, for the jobs that name them"
    )
    parser.add_argument(
        "--molecules", type=Path, default=Path(), help="a folder of MoleculeNet's tables"
    )
    parser.add_argument("--ranks", type=int, default=2)
    parser.add_argument("--scratch", type=Path, help="a folder on the disk to measure")
    parser.add_argument(
        "--only", choices=JOBS | JOBS_ON_PUBLIC_SETS, action="append", help="run just this job"
    )
    options = parser.parse_args()

    jobs = JOBS | JOBS_ON_PUBLIC_SETS
    launcher = Launcher(options.programs, options.ranks)
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        scratch = Path(folder)
        table = options.table or made_up_table(scratch / "chains.csv")
        bench = Bench(
            launcher,
            options.data or scratch / "molecules",
            scratch,
            table,
            options.sets or Path(),
            options.molecules,
        )
        if options.data is None:
            launcher.gramtile("generate", "molecules", "--count", 20000, "-o", bench.data)
        print(f"{bench.data.name} and {table.name}, on {options.ranks} ranks", flush=True)
        for name in options.only or (jobs if options.sets else JOBS):
            jobs[name](bench)
    print("All answers agree.")


if __name__ == "__main__":
    main()
