"""A row for every kernel, beside GraKeL where it has one."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import h5py
import numpy as np
import peers
from measure import Bench, better_of_two, report


@dataclass
class Row:
    kernel: str
    data: str
    peer: Callable[[Any], Any] | None = None  # makes GraKeL's kernel, given its module
    tolerance: float | None = 0  # of the agreement; None where the two differ by definition
    attributes: bool = False


def kernel_rows() -> list[Row]:
    plain = "edge_labels=false"
    return [
        Row(
            "graph_hopper(gamma=0.5)",
            "BZR",
            lambda k: k.GraphHopper(kernel_type=("gaussian", 0.5)),
            1e-9,
            True,
        ),
        Row("random_walk(decay=0.01)", "MUTAG", lambda k: k.RandomWalkLabeled(lamda=0.01), None),
        Row("shortest_path", "NCI1", lambda k: k.ShortestPath()),
        Row("vertex_histogram", "NCI1", lambda k: k.VertexHistogram()),
        Row("edge_histogram", "PTC_MR", lambda k: k.EdgeHistogram(), None),
        Row(f"wl(h=5, {plain})", "NCI1", lambda k: k.WeisfeilerLehman(n_iter=5)),
        Row(
            f"wl_oa(h=3, {plain})",
            "PTC_MR",
            lambda k: k.WeisfeilerLehmanOptimalAssignment(n_iter=3),
        ),
        Row(
            f"wl_shortest_path(h=2, {plain})",
            "MUTAG",
            lambda k: k.WeisfeilerLehman(n_iter=2, base_graph_kernel=k.ShortestPath),
        ),
        Row(
            "random_walk(decay=0.01, labels=false)",
            "MUTAG",
            lambda k: k.RandomWalk(lamda=0.01),
            1e-5,
        ),
        Row(
            "sampled_graphlet(samples=200)",
            "MUTAG",
            lambda k: k.GraphletSampling(k=5, sampling={"n_samples": 200}),
            None,
        ),
        Row("wl_edge", "NCI1"),
        *(Row(f"graphlet(size={size})", "NCI1") for size in (3, 4, 5)),
        Row("deep(wl)", "NCI1"),
        Row("random_walk", "PROTEINS"),
        Row("graph_hopper", "PROTEINS"),
        Row("convolution", "ENZYMES"),
        Row("convolution(part=edge)", "ENZYMES"),
        Row("hash_graph(wl)", "ENZYMES"),
        *(
            Row(f"{name}(wl)", "NCI1")
            for name in ("normalize", "tanimoto", "polynomial", "gaussian", "matern")
        ),
        Row("matern(wl, nu=0.8)", "NCI1"),
        Row("exponential(normalize(wl))", "NCI1"),
        *(Row(name, "table") for name in ("linear", "sinc(scale=9)", "spectrum")),
    ]


def vectors_and_strings(path: Path) -> list[object]:
    """4,000 samples, each with 64 numbers and 200 letters."""
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        print(*(f"x{k}" for k in range(64)), "text", sep=",", file=file)
        for _ in range(4000):
            print(*rng.normal(size=64), "".join(rng.choice(list("ACGT"), 200)), sep=",", file=file)
    return [path, "--vector-columns", "x0:x63", "--string-column", "text"]


def measure_row(bench: Bench, row: Row, data: list[object]) -> None:
    output = bench.scratch / "row.h5"
    command = ["gram", *data, "-k", row.kernel, "-o", output, "--force"]
    ours = median(bench.launcher.gramtile(*command).kernel_seconds for _ in range(3))
    name = f"{row.kernel}, {row.data}"
    if row.peer is None:
        print(f"{name:<52} {ours:8.3f} s", flush=True)
        return
    from grakel import kernels

    make = row.peer
    graphs = peers.grakel_set(bench.sets / row.data, row.attributes)
    with warnings.catch_warnings(action="ignore"):
        theirs, expected = better_of_two(lambda: make(kernels).fit_transform(graphs))
    with h5py.File(output) as result:
        if row.tolerance is not None and not np.allclose(result["K"], expected, row.tolerance, 0):
            raise SystemExit(f"gramtile and GraKeL disagree on {name}")
    report(name, ours, "GraKeL", theirs, f"{theirs / ours:.0f} times faster")


def kernels(bench: Bench) -> None:
    table = vectors_and_strings(bench.scratch / "table.csv")
    for row in kernel_rows():
        measure_row(bench, row, table if row.data == "table" else [bench.sets / row.data])


def balance(bench: Bench) -> None:
    output = bench.scratch / "balance.h5"
    for kernel in ("graph_hopper", "random_walk"):
        for command in ("gram", "fit"):
            words = [
                command,
                bench.sets / "PROTEINS",
                "-k",
                f"normalize({kernel})",
                "-o",
                output,
                "--force",
            ]
            seconds = bench.launcher.on(4).gramtile(*words).summary["fill_cpu_seconds"]
            ratio = max(seconds) / np.mean(seconds)
            print(f"{command} {kernel}, PROTEINS: busiest of 4, {ratio:.3f} times the mean")


def vectors(bench: Bench) -> None:
    output = bench.scratch / "vectors.h5"
    probe = bench.launcher.gramtile("gram", bench.data, "--head", 1, "-o", output)
    output.unlink()
    if probe.summary["instruction_set"] != "avx512":
        print("This processor has no AVX-512 to compare with AVX2.", flush=True)
        return
    sets = [
        (bench.data, "wl(h=5)"),
        (bench.sets / "DD.zip", "wl(h=5)"),
        (bench.sets / "REDDIT-BINARY.zip", "wl(h=5)"),
        (bench.sets / "NCI1", "shortest_path"),
        (bench.sets / "PROTEINS", "graph_hopper"),
        (bench.sets / "PROTEINS", "random_walk"),
    ]
    for data, kernel in sets:
        times: dict[str, list[float]] = {"avx512": [], "avx2": []}
        for name in [*times] * 3:
            with patch.dict(os.environ, GRAMTILE_SIMD=name):
                run = bench.launcher.gramtile("gram", data, "-k", kernel, "-o", output)
            if run.summary["instruction_set"] != name:
                raise SystemExit(f"GRAMTILE_SIMD={name} did not reach the ranks")
            times[name].append(run.kernel_seconds)
            output.unlink()
        wide, narrow = map(median, times.values())
        ratio = f"AVX-512 is {narrow / wide:.2f} times faster"
        report(f"{kernel}, {data.stem}", wide, "with AVX2", narrow, ratio)
