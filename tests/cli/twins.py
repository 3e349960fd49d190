"""Slow, obvious versions of the graph kernels, straight from their definitions."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import combinations, permutations, product
from math import factorial
from pathlib import Path

import numpy as np


@dataclass
class Graph:
    labels: list
    arcs: dict  # (from, to) -> label, in both directions
    attributes: np.ndarray

    def __len__(self):
        return len(self.labels)

    def around(self, vertex):
        return [to for start, to in self.arcs if start == vertex]

    def renumbered(self, rng):
        order = rng.permutation(len(self))
        new = {int(old): place for place, old in enumerate(order)}
        arcs = {(new[u], new[v]): label for (u, v), label in self.arcs.items()}
        return Graph([self.labels[old] for old in order], arcs, self.attributes[order])


def random_graphs(count, seed, largest=9):
    """Of few labels, so that they share features. One is empty, and one has a single label."""
    rng = np.random.default_rng(seed)
    graphs = []
    for number in range(count):
        size = 0 if number == 3 else int(rng.integers(1, largest + 1))
        kinds = 1 if number % 5 == 1 else 2
        density = rng.uniform(0.15, 0.6)
        arcs = {}
        for u, v in combinations(range(size), 2):
            if rng.random() < density:
                arcs[u, v] = arcs[v, u] = int(rng.integers(kinds))
        labels = rng.integers(kinds, size=size).tolist()
        graphs.append(Graph(labels, arcs, rng.normal(size=(size, 2))))
    return graphs


def write_graphs(name, graphs, targets=None):
    with Path(name).open("w") as file:
        for number, graph in enumerate(graphs):
            nodes = [
                {"id": v, "label": label, "attributes": graph.attributes[v].tolist()}
                for v, label in enumerate(graph.labels)
            ]
            links = [{"source": u, "target": v, "label": e} for (u, v), e in graph.arcs.items()]
            y = len(graph.arcs) if targets is None else targets[number]
            print(json.dumps({"nodes": nodes, "links": links, "graph": {"y": y}}), file=file)
    return name


def pairwise(function, items):
    return np.array([[function(x, y) for y in items] for x in items], dtype=float)


def dot(counts):
    return pairwise(lambda x, y: sum(count * y[key] for key, count in x.items()), counts)


def colours(graph, rounds, edge_labels=True):
    present = list(graph.labels)
    for number in range(rounds + 1):
        yield [(number, colour) for colour in present]
        present = [
            repr(
                (own, sorted((present[u], graph.arcs[v, u] * edge_labels) for u in graph.around(v)))
            )
            for v, own in enumerate(present)
        ]


def shortest_paths(graph):
    """Every one of them, as a list of vertices."""
    for source in range(len(graph)):
        seen, paths = {source}, [[source]]
        while paths:
            yield from paths
            paths = [[*path, v] for path in paths for v in graph.around(path[-1]) if v not in seen]
            seen |= {path[-1] for path in paths}


def wl_edge(graph, rounds, edge_labels=True):
    return Counter(
        (frozenset([colour[u], colour[v]]), label * edge_labels)
        for colour in colours(graph, rounds, edge_labels)
        for (u, v), label in graph.arcs.items()
        if u < v
    )


def wl_shortest_path(graph, rounds, labels=True):
    pairs = {(path[0], path[-1], len(path)) for path in shortest_paths(graph) if len(path) > 1}
    return Counter(
        (colour[u], colour[v], length) if labels else length
        for colour in colours(graph, rounds)
        for u, v, length in pairs
    )


def subgraph_class(graph, vertices, labels):
    return min(
        (
            tuple(graph.labels[v] * labels for v in order),
            tuple(
                graph.arcs[pair] * labels if pair in graph.arcs else -1
                for pair in combinations(order, 2)
            ),
        )
        for order in permutations(vertices)
    )


def is_connected(graph, vertices):
    reached = {vertices[0]}
    for _ in vertices:
        reached |= {v for v in vertices for u in reached if (u, v) in graph.arcs}
    return len(reached) == len(vertices)


def graphlets(graph, size, labels=True, connected=True):
    return Counter(
        subgraph_class(graph, vertices, labels)
        for vertices in combinations(range(len(graph)), size)
        if not connected or is_connected(graph, vertices)
    )


def random_walk(x, y, decay, labels=True, steps=None, exponential=False):
    pairs = [
        (u, v)
        for u, v in product(range(len(x)), range(len(y)))
        if not labels or x.labels[u] == y.labels[v]
    ]

    def joined(p, q):
        first, second = x.arcs.get((p[0], q[0])), y.arcs.get((p[1], q[1]))
        return first is not None and second is not None and (not labels or first == second)

    matrix = decay * pairwise(joined, pairs).reshape(len(pairs), len(pairs))
    ends = np.ones(len(pairs))
    if steps is None and not exponential:
        return np.linalg.solve(np.eye(len(pairs)) - matrix, ends).sum()
    total = 0
    for length in range(100 if steps is None else steps + 1):
        total += ends.sum() / (factorial(length) if exponential else 1)
        ends = matrix @ ends
    return total


def vertex_kernel(x, y, node, gamma=0.5):
    if node == "label":
        return np.equal.outer(x.labels, y.labels).astype(float)
    if node == "linear":
        return x.attributes @ y.attributes.T
    return np.exp(-gamma * ((x.attributes[:, None] - y.attributes[None]) ** 2).sum(axis=2))


def graph_hopper(x, y, node):
    def hops(graph):
        counts = np.zeros((len(graph), 20, 20))
        for path in shortest_paths(graph):
            counts[path, range(len(path)), len(path)] += 1
        return counts.reshape(len(graph), 400)

    return (vertex_kernel(x, y, node) * (hops(x) @ hops(y).T)).sum()


def edge_convolution(x, y, node):
    values = vertex_kernel(x, y, node)
    return sum(
        values[u, s] * values[v, t]
        for ((u, v), first), ((s, t), second) in product(x.arcs.items(), y.arcs.items())
        if first == second
    )


def deep(counts, dimensions):
    keys = list(set().union(*counts))
    features = np.array([[count[key] for key in keys] for count in counts], dtype=float)
    together = (features > 0).T.astype(float) @ (features > 0)
    lift = len(counts) * together / np.outer(together.diagonal(), together.diagonal())
    values, vectors = np.linalg.eigh(np.log(np.maximum(lift, 1)))
    embedded = features @ vectors[:, -dimensions:] * np.sqrt(np.maximum(values[-dimensions:], 0))
    return embedded @ embedded.T
