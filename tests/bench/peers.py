"""What a Python user would run instead of gramtile. Reading is timed only where it is the job."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Matrix = NDArray[np.float64]


@dataclass
class Graph:
    labels: list[int]
    neighbours: list[dict[int, int]]  # for each vertex: neighbour -> edge label


def read_integers(folder: Path, part: str, missing_rows: int = 0) -> list[int]:
    paths = list(folder.glob(f"*_{part}.txt"))
    if not paths:
        return [0] * missing_rows
    return [int(word) for word in paths[0].read_text().replace(",", " ").split()]


def read_tu(folder: Path) -> list[Graph]:
    """A TUDataset with one whole number for each label."""
    indicator = read_integers(folder, "graph_indicator")
    graphs = [Graph([], []) for _ in range(max(indicator))]
    places = []
    labels = read_integers(folder, "node_labels", len(indicator))
    for number, label in zip(indicator, labels, strict=True):
        graph = graphs[number - 1]
        places.append((graph, len(graph.labels)))
        graph.labels.append(label)
        graph.neighbours.append({})
    ends = read_integers(folder, "A")
    edge_labels = read_integers(folder, "edge_labels", len(ends) // 2)
    for start, end, label in zip(ends[::2], ends[1::2], edge_labels, strict=True):
        (graph, u), (_, v) = places[start - 1], places[end - 1]
        if u != v:
            graph.neighbours[u][v] = graph.neighbours[v][u] = label
    return graphs


def read_targets(folder: Path) -> Matrix:
    """The values that ridge regresses on: the first attribute, or -1 and 1 for two classes."""
    for path in folder.glob("*_graph_attributes.txt"):
        return np.loadtxt(path, delimiter=",", ndmin=2)[:, 0]
    labels = np.array(read_integers(folder, "graph_labels"))
    return np.where(labels == labels.max(), 1.0, -1.0)


def rdkit_graphs(table: Path) -> list[Graph]:
    """The valid molecules of a table, labelled by element and charge, and by bond type."""
    from rdkit import Chem

    graphs = []
    with table.open(newline="") as file:
        for row in csv.DictReader(file):
            molecule = Chem.MolFromSmiles(row["smiles"])
            if molecule is None:
                continue
            # By index, which is faster than RDKit's Python iterators.
            atoms = map(molecule.GetAtomWithIdx, range(molecule.GetNumAtoms()))
            labels = [atom.GetAtomicNum() + 256 * atom.GetFormalCharge() for atom in atoms]
            neighbours: list[dict[int, int]] = [{} for _ in labels]
            for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
                u, v = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
                neighbours[u][v] = neighbours[v][u] = int(bond.GetBondType())
            graphs.append(Graph(labels, neighbours))
    return graphs


def wl_features(graphs: list[Graph], rounds: int) -> sparse.csr_matrix:
    """Colour refinement with a dictionary."""
    numbers: dict[object, int] = {}
    columns: list[int] = []
    starts = [0]
    for graph in graphs:
        colours = [numbers.setdefault(label, len(numbers)) for label in graph.labels]
        columns += colours
        for _ in range(rounds):
            colours = [
                numbers.setdefault(
                    (own, tuple(sorted([(colours[v], label) for v, label in around.items()]))),
                    len(numbers),
                )
                for own, around in zip(colours, graph.neighbours, strict=True)
            ]
            columns += colours
        starts.append(len(columns))
    features = sparse.csr_matrix(
        (np.ones(len(columns)), columns, starts), shape=(len(graphs), len(numbers))
    )
    features.sum_duplicates()
    return features


def normalised(features: sparse.csr_matrix) -> sparse.csr_matrix:
    return features.multiply(1 / np.sqrt(features.power(2).sum(axis=1))).tocsr()


def scipy_wl(graphs: list[Graph], rounds: int) -> Matrix:
    """The fastest exact route open to a Python user."""
    features = wl_features(graphs, rounds)
    matrix: Matrix = (features @ features.T).toarray()
    return matrix


def grakel_set(folder: Path, attributes: bool = False) -> list[object]:
    """A TUDataset as GraKeL takes it, with each vertex's attributes or else its label."""
    graphs = read_tu(folder)
    values: Iterator[object] = chain.from_iterable(graph.labels for graph in graphs)
    if attributes:
        values = iter(
            np.loadtxt(next(folder.glob("*_node_attributes.txt")), delimiter=",", ndmin=2)
        )
    return [
        [
            {u: dict.fromkeys(around, 1.0) for u, around in enumerate(graph.neighbours)},
            {u: next(values) for u in range(len(graph.labels))},
            {
                (u, v): label
                for u, around in enumerate(graph.neighbours)
                for v, label in around.items()
            },
        ]
        for graph in graphs
    ]
