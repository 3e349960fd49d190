"""The solvers for matrices past memory, beside ScaLAPACK alone and beside SciPy."""

from pathlib import Path

import h5py
import numpy as np
import peers
from measure import MIB, Bench, better_of_two, report
from scipy.sparse.linalg import LinearOperator, cg, eigsh

NORMALISED = "normalize(wl(h=3))"
FINGERPRINTS = "tanimoto(wl_oa(h=2))"


def require_solution(bench: Bench, model: Path, alpha: float) -> None:
    """The model must solve the system as SciPy's features give it."""
    features = peers.normalised(peers.wl_features(bench.graphs, 3))
    with h5py.File(model) as result:
        theta, intercept = result["dual_coef"][:, 0], result["intercept"][0]
    y = peers.read_targets(bench.data)
    miss = y - features @ (features.T @ theta) - alpha * theta - intercept
    if np.linalg.norm(miss) > 1e-8 * np.linalg.norm(y - y.mean()):
        raise SystemExit("the model does not solve the ridge system")


def beside_factorisation(bench: Bench, solver: str, routine: str) -> None:
    n, model = len(bench.graphs), bench.scratch / "model.h5"
    command = ["fit", bench.data, "-k", NORMALISED, "--alpha", 0.1, "--solver", solver]
    runs, bare = [], []
    for _ in range(2):
        bare.append(
            float(bench.launcher.mpirun(bench.launcher.programs / "bare_potrf", routine, n, 256))
        )
        runs.append(bench.launcher.gramtile(*command, "-o", model, "--force"))
    require_solution(bench, model, 0.1)
    ours = min(run.seconds for run in runs)
    memory = max(sum(run.peaks) for run in runs) / (8 * n**2)
    ratio = f"{ours / min(bare):.2f} times as long; peaks add up to {memory:.3f} x 8n^2"
    report(f"fit by {solver}, whole command", ours, f"bare {routine}", min(bare), ratio)


def cholesky(bench: Bench) -> None:
    beside_factorisation(bench, "cholesky", "pdpotrf")


def mixed(bench: Bench) -> None:
    beside_factorisation(bench, "mixed", "pspotrf")


def components(bench: Bench) -> None:
    def by_arpack(through_features: bool) -> peers.Matrix:
        x = peers.normalised(peers.wl_features(bench.graphs, 3))
        matrix = None if through_features else (x @ x.T).toarray()

        def centred(v: peers.Matrix) -> peers.Matrix:
            v = v - v.mean()
            product: peers.Matrix = x @ (x.T @ v) if matrix is None else matrix @ v
            return product - float(product.mean())

        values: peers.Matrix = eigsh(LinearOperator((x.shape[0],) * 2, centred), 10, tol=1e-8)[0]
        return values[::-1]

    output = bench.scratch / "pca.h5"
    command = [
        "pca",
        bench.data,
        "-k",
        NORMALISED,
        "--solver",
        "iterative",
        "-o",
        output,
        "--force",
    ]
    ours = float(np.median([bench.launcher.gramtile(*command).seconds for _ in range(3)]))
    for peer, sparse in (("ARPACK on K", False), ("ARPACK on X", True)):
        theirs, expected = better_of_two(lambda: by_arpack(sparse))  # noqa: B023
        with h5py.File(output) as result:
            if not np.allclose(result["eigenvalues"], expected):
                raise SystemExit("gramtile and ARPACK disagree on the eigenvalues")
        report(
            "ten components, whole command", ours, peer, theirs, f"{theirs / ours:.1f} times faster"
        )


def primal(bench: Bench) -> None:
    # Both sides take gramtile's graphs: releases of RDKit differ on the aromaticity of a few rings.
    folder = bench.scratch / "table"
    bench.launcher.gramtile("convert", bench.table, "-o", folder)
    graphs, y = peers.read_tu(folder), peers.read_targets(folder)
    features_seconds, x = better_of_two(lambda: peers.wl_features(graphs, 3))
    turned = x.T.tocsr()

    def centred(v: peers.Matrix) -> peers.Matrix:
        product: peers.Matrix = x @ (turned @ v) + v
        return product - float(product.mean())

    system = LinearOperator((len(y),) * 2, centred)
    solve_seconds, _ = better_of_two(lambda: cg(system, y - y.mean(), rtol=1e-6, maxiter=10**5))
    model = bench.scratch / "primal.h5"
    command = [
        "fit",
        bench.table,
        "-k",
        "wl(h=3)",
        "--memory",
        "4G",
        "--solver",
        "iterative",
        "-o",
        model,
        "--force",
    ]
    times = [bench.launcher.gramtile(*command).summary["seconds"] for _ in range(3)]
    with h5py.File(model) as result:
        miss = y - y.mean() - centred(result["dual_coef"][:, 0])
    if np.linalg.norm(miss) > 1.01e-6 * np.linalg.norm(y - y.mean()):
        raise SystemExit("the model does not solve the ridge system")
    ours = float(np.median([seconds["total"] - seconds["read"] for seconds in times]))
    theirs = features_seconds + solve_seconds
    ratio = f"{theirs / ours:.1f} times faster; CG alone takes {solve_seconds:.1f} s"
    report("ridge by iterative, wl(h=3), without reading", ours, "SciPy's CG", theirs, ratio)


def show(bench: Bench, name: str, *command: object) -> Path:
    output = bench.scratch / "shown.h5"
    run = bench.launcher.gramtile(*command, "-o", output, "--force")
    how = f"{run.summary['solver']}, {run.summary.get('iterations', 1)} passes"
    print(
        f"{name:<52} {run.seconds:8.1f} s | {how} | a rank peaks at {max(run.peaks) / MIB:.0f} MiB",
        flush=True,
    )
    return output


def budget(bench: Bench) -> None:
    for command in ("fit", "pca"):
        show(
            bench, f"{command} in 400M", command, bench.data, "-k", FINGERPRINTS, "--memory", "400M"
        )


def curve(bench: Bench) -> None:
    """The table's folder must have a test.csv."""
    for kernel, alpha in (("wl(h=3)", 1), (FINGERPRINTS, 0.1)):
        for size in (1000, 10000, 20000, 10**9):
            options = [
                "-k",
                kernel,
                "--alpha",
                alpha,
                "--sample",
                size,
                "--memory",
                "4G",
                "--solver",
                "iterative",
            ]
            model = show(bench, f"{kernel}, at most {size} samples", "fit", bench.table, *options)
            test = [
                "predict",
                model,
                bench.table.with_name("test.csv"),
                "-o",
                bench.scratch / "p.csv",
                "--force",
            ]
            error = bench.launcher.gramtile(*test).summary["metrics"]["mae"]
            print(f"    mean absolute error {error:.5f}", flush=True)


def million(bench: Bench) -> None:
    for count in (100_000, 1_000_000):
        data = bench.scratch / f"made{count}"
        bench.launcher.gramtile("generate", "molecules", "--count", count, "-o", data)
        show(bench, f"ridge, wl(h=3), {count} generated molecules", "fit", data, "-k", "wl(h=3)")
