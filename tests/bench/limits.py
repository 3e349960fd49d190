"""The least time that this machine needs for each job's operations, which the peers' data count."""

import json
import math
from collections import Counter
from dataclasses import dataclass, fields
from pathlib import Path
from threading import Event, Thread

import numpy as np
import peers
from measure import Bench, Launcher, dd_seconds
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import shortest_path


@dataclass
class Rates:
    """In a second, by all ranks together. core_rates.cpp defines them."""

    flops: float
    short_terms: float
    scatters: float
    stores: float


def measure_rates(launcher: Launcher, runs: int = 5) -> Rates:
    """The best of some runs, since a limit is what the machine can do."""
    outputs = [launcher.mpirun(launcher.programs / "core_rates") for _ in range(runs)]
    ranks = [[json.loads(line) for line in output.splitlines()] for output in outputs]
    return Rates(
        *(max(sum(core[rate.name] for core in run) for run in ranks) for rate in fields(Rates))
    )


def flops_beside_disk(launcher: Launcher, scratch: Path) -> float:
    """A virtual machine's host may serve its disk from the same cores."""
    done = Event()

    def write() -> None:
        while not done.is_set():
            dd_seconds(scratch / "dd", 2**30)

    writer = Thread(target=write)
    writer.start()
    flops = np.mean([measure_rates(launcher, 1).flops for _ in range(8)])
    done.set()
    writer.join()
    return float(flops)


def tile_seconds(features: sparse.csr_matrix, rates: Rates) -> float:
    """Each feature goes the cheaper way, as a line or as a list. Each entry is stored once."""
    n = features.shape[0]
    holders = features.getnnz(axis=0).astype(float)
    cheaper = np.minimum(holders * n / rates.short_terms, holders**2 / rates.scatters)
    return float(cheaper.sum() + n**2 / rates.stores)


def adjacency(graph: peers.Graph) -> peers.Matrix:
    matrix = np.zeros((len(graph.labels),) * 2)
    for u, around in enumerate(graph.neighbours):
        matrix[u, list(around)] = 1
    return matrix


def distances(graph: peers.Graph) -> NDArray[np.int64]:
    """0 where there is no path."""
    found = shortest_path(adjacency(graph), unweighted=True)
    return np.where(np.isfinite(found), found, 0).astype(np.int64)


def count_matrix(rows: list[Counter[tuple[int, int, int]]]) -> sparse.csr_matrix:
    numbers: dict[object, int] = {}
    columns = [numbers.setdefault(key, len(numbers)) for row in rows for key in row]
    counts = [float(count) for row in rows for count in row.values()]
    return sparse.csr_matrix((counts, columns, np.cumsum([0, *map(len, rows)])))


def shortest_path_seconds(graphs: list[peers.Graph], rates: Rates) -> float:
    """The tiles, and a scattered addition for each pair of vertices."""
    rows = [
        Counter(
            (graph.labels[u], graph.labels[v], int(distance))
            for (u, v), distance in np.ndenumerate(distances(graph))
            if distance > 0
        )
        for graph in graphs
    ]
    pairs = sum(row.total() for row in rows)
    return tile_seconds(count_matrix(rows), rates) + pairs / rates.scatters


def hopper_seconds(graphs: list[peers.Graph], attributes: int, rates: Rates) -> float:
    """For one triangle, two dot products for each pair of vertices: attributes and path counts."""
    sizes = np.array([len(graph.labels) for graph in graphs], dtype=float)
    counts = np.array([(distances(graph).max() + 2) ** 2 // 4 for graph in graphs])
    terms = np.triu(np.outer(sizes, sizes) * (np.minimum.outer(counts, counts) + attributes))
    return float(2 * terms.sum() / rates.flops)


def walk_seconds(graphs: list[peers.Graph], decay: float, rates: Rates) -> float:
    """For one triangle, an FMA for each arc of the product graph in each step of CG."""
    arcs = count_matrix(
        [
            Counter(
                (graph.labels[u], graph.labels[v], label)
                for u, around in enumerate(graph.neighbours)
                for v, label in around.items()
            )
            for graph in graphs
        ]
    )
    radius = np.median([np.linalg.eigvalsh(adjacency(graph))[-1] for graph in graphs]) ** 2
    steps = math.ceil(math.log(1e-7) / math.log(decay * radius / 2))
    return float(2 * steps * sparse.triu(arcs @ arcs.T).sum() / rates.flops)


def limits(bench: Bench) -> None:
    rates = measure_rates(bench.launcher)
    one = measure_rates(bench.launcher.on(1))
    for rate in fields(Rates):
        together, alone = getattr(rates, rate.name), getattr(one, rate.name)
        print(f"{rate.name}: {together / 1e9:.1f}e9 a second, {together / alone:.2f} times 1 core")
    busy = flops_beside_disk(bench.launcher, bench.scratch)
    print(f"flops while dd writes: {busy / 1e9:.1f}e9 a second")

    factorising = len(bench.graphs) ** 3 / 3 / rates.flops
    seconds = {
        "wl(h=5), tiles": tile_seconds(peers.wl_features(bench.graphs, 5), rates),
        "cholesky": factorising,
        "mixed": factorising / 2,
        "launch and reading": min(
            bench.launcher.gramtile("info", bench.data).seconds for _ in range(3)
        ),
        "graph_hopper, BZR": hopper_seconds(peers.read_tu(bench.sets / "BZR"), 3, rates),
        "random_walk, MUTAG": walk_seconds(peers.read_tu(bench.sets / "MUTAG"), 0.01, rates),
        "shortest_path, NCI1": shortest_path_seconds(peers.read_tu(bench.sets / "NCI1"), rates),
    }
    for job, least in seconds.items():
        print(f"limit of {job}: {least:.3g} s", flush=True)
