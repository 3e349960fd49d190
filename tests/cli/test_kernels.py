"""Each kernel against its definition, and the properties that all kernels have."""

from collections import Counter
from itertools import combinations
from pathlib import Path

import h5py
import numpy as np
import pytest
import twins
from program import gram, launch, read, refusal, run, succeed, write
from scipy import special
from twins import Graph, dot, pairwise, random_graphs, write_graphs


def counting(features, *settings):
    return lambda graphs: dot([features(graph, *settings) for graph in graphs])


def by_pairs(function, *settings, **named):
    return lambda graphs: pairwise(lambda x, y: function(x, y, *settings, **named), graphs)


def wl_counts(graph):
    return Counter(colour for colours in twins.colours(graph, 1) for colour in colours)


NODES = ["gaussian", "linear", "label"]
TWINS = {
    "wl_edge(h=2)": counting(twins.wl_edge, 2),
    "wl_edge(h=1, edge_labels=false)": counting(twins.wl_edge, 1, False),
    "shortest_path": counting(twins.wl_shortest_path, 0),
    "shortest_path(labels=false)": counting(twins.wl_shortest_path, 0, False),
    "wl_shortest_path": counting(twins.wl_shortest_path, 2),
    **{
        f"graphlet(size={size}, labels={labels})": counting(twins.graphlets, size, labels)
        for size in (3, 4, 5)
        for labels in (True, False)
    },
    "random_walk(decay=0.02)": by_pairs(twins.random_walk, 0.02),
    "random_walk(decay=0.02, labels=false)": by_pairs(twins.random_walk, 0.02, False),
    "random_walk(decay=2, steps=3)": by_pairs(twins.random_walk, 2, steps=3),
    "random_walk(decay=2, steps=4, labels=false)": by_pairs(twins.random_walk, 2, False, 4),
    "random_walk(decay=1, steps=0)": by_pairs(twins.random_walk, 1, steps=0),
    "random_walk(decay=0.7, weights=exponential)": by_pairs(
        twins.random_walk, 0.7, exponential=True
    ),
    **{f"graph_hopper(node={node})": by_pairs(twins.graph_hopper, node) for node in NODES},
    **{
        f"convolution(part=edge, node={node})": by_pairs(twins.edge_convolution, node)
        for node in NODES
    },
    **{
        f"convolution(node={node})": by_pairs(lambda *pair: twins.vertex_kernel(*pair).sum(), node)
        for node in NODES
    },
    "deep(wl(h=1), dimensions=3)": lambda graphs: twins.deep([wl_counts(g) for g in graphs], 3),
}
FITTED = [
    "hash_graph(wl(h=1))",
    "hash_graph(wl_oa, labels=false)",
    "deep(shortest_path, vocabulary=9)",
]
TRANSFORMED = [
    "polynomial(wl, degree=3, scale=0.1)",
    "exponential(cosine(random_walk))",
    "gaussian(graph_hopper)",
    "matern(wl_oa, nu=0.8)",
    "random_walk * normalize(random_walk) + 2 * tanimoto(random_walk)",
]


def assert_close(found, expected, rows=None, columns=None, tolerance=1e-11):
    """Relative to the square roots of the two samples' own values."""
    rows = expected.diagonal() if rows is None else rows
    scale = np.sqrt(np.outer(rows, rows if columns is None else columns))
    assert found.shape == expected.shape
    assert (np.abs(found - expected) <= tolerance * scale).all()


@pytest.mark.parametrize("kernel", TWINS)
def test_a_kernel_equals_its_definition(kernel):
    graphs = random_graphs(12, seed=1)
    expected = TWINS[kernel](graphs)
    data = write_graphs("data.jsonl", graphs)
    for vectors in ["", "portable"]:
        assert_close(gram(data, kernel, env={"GRAMTILE_SIMD": vectors}), expected)


@pytest.mark.parametrize(
    ("seed", "kernel"),
    enumerate(
        [
            "vertex_histogram",
            "edge_histogram",
            "wl",
            "wl_oa",
            *TWINS,
            *FITTED,
            *TRANSFORMED,
            "sampled_graphlet",
        ]
    ),
)
def test_properties_of_every_kernel(seed, kernel):
    rng = np.random.default_rng(seed)
    graphs = random_graphs(25, seed, largest=7 if "decay=0.02" in kernel else 14)
    summary = run("gram", write_graphs("all.jsonl", graphs), "-k", kernel, "-o", "all.h5")
    joint = read("all.h5", "K")
    own = joint.diagonal()
    assert_close(joint, joint.T, tolerance=1e-14)
    np.testing.assert_allclose(read("all.h5", "row_diagonal"), own, rtol=1e-12)
    assert np.linalg.eigvalsh(joint).min() > -1e-11 * own.sum()

    if kernel != "sampled_graphlet":
        renumbered = write_graphs("renumbered.jsonl", [graph.renumbered(rng) for graph in graphs])
        assert_close(gram(renumbered, kernel), joint)

    # What a kernel fits is the same where the columns are the same.
    first = 0 if kernel.startswith(("deep", "hash_graph")) else 9
    rows, columns = (
        write_graphs("rows.jsonl", graphs[:9]),
        write_graphs("columns.jsonl", graphs[first:]),
    )
    block = gram(rows, summary["kernel"], "--against", columns, ranks=2 + seed % 2)
    assert_close(block, joint[:9, first:], own[:9], own[first:])


@pytest.mark.parametrize(
    "kernel", ["sinc(scale=3)", "spectrum(k=2)", "linear", "wl * sinc + spectrum * cosine"]
)
def test_properties_on_vectors_and_strings(kernel):
    rng = np.random.default_rng(0)
    lines = [
        f"{'C' * size}O,{rng.normal()},{size % 2},{''.join(rng.choice(list('xy'), size + 2))}"
        for size in rng.integers(1, 9, 20)
    ]
    for name, part in [("all", lines), ("rows", lines[:6]), ("columns", lines[6:])]:
        write(f"{name}.csv", " / ".join(["smiles,a,b,text", *part]))
    options = [kernel, "--vector-columns", "a,b", "--string-column", "text"]
    joint = gram("all.csv", *options, ranks=3)
    assert_close(joint, joint.T, tolerance=1e-14)
    assert np.linalg.eigvalsh(joint).min() > -1e-11 * joint.trace()
    np.testing.assert_allclose(
        gram("rows.csv", *options, "--against", "columns.csv"), joint[:6, 6:], atol=1e-12
    )


def test_paths_in_graphs_of_more_than_64_vertices():
    rng = np.random.default_rng(2)
    graphs = []
    for size in (64, 65, 150):
        ends = [(v, int(rng.integers(max(0, v - 9), v))) for v in range(1, size - 3)]
        arcs = {pair: 0 for u, v in ends for pair in [(u, v), (v, u)]}
        graphs.append(Graph(rng.integers(3, size=size).tolist(), arcs, np.zeros((size, 2))))
    expected = dot([twins.wl_shortest_path(graph, 1) for graph in graphs])
    assert np.array_equal(gram(write_graphs("d.jsonl", graphs), "wl_shortest_path(h=1)"), expected)


@pytest.mark.parametrize("size", [3, 4, 5, 6])
def test_sampled_graphlets_converge_to_the_frequencies(size):
    graphs = random_graphs(8, seed=size, largest=8)
    counts = [twins.graphlets(graph, size, False, connected=False) for graph in graphs]
    totals = np.array([max(count.total(), 1) for count in counts])
    data = write_graphs("data.jsonl", graphs)
    errors = [
        np.abs(
            gram(data, f"sampled_graphlet(size={size}, samples={samples})")
            - dot(counts) / np.outer(totals, totals)
        ).max()
        for samples in (50, 200_000)
    ]
    assert errors[1] < min(0.004, errors[0] / 5)


def test_hash_graph_collides_as_often_as_theory_says():
    # Standardised, the two attributes are 2 apart.
    graphs = [Graph([label], {}, np.array([[value, 7.0]])) for label, value in [(0, 100), (1, 300)]]
    data = write_graphs("data.jsonl", graphs)
    kernel = "hash_graph(vertex_histogram, iterations=20000, width=3, labels={})"
    ratio = 3 / 2
    chance = special.erf(ratio / 2**0.5) - (2 / np.pi) ** 0.5 / ratio * (
        1 - np.exp(-(ratio**2) / 2)
    )
    np.testing.assert_allclose(
        gram(data, kernel.format(False)), [[1, chance], [chance, 1]], atol=0.01
    )
    assert np.array_equal(gram(data, kernel.format(True)), np.eye(2))


@pytest.mark.parametrize("nu", [0.02, 0.5, 0.9, 1, 1.5, 2.5, 3.5, 40])
def test_matern_equals_the_bessel_function(nu):
    places = np.array([0, 1e-14, 1e-9, *np.geomspace(1e-4, 300, 60)])
    data = write("data.csv", " / ".join(["a", *map(repr, places.tolist())]))
    found = gram(data, f"matern(nu={nu}, sigma=1.3)", "--vector-columns", "a")[0]
    r = np.sqrt(2 * nu) * places[1:] / 1.3
    with np.errstate(all="ignore"):
        expected = 2 ** (1 - nu) / special.gamma(nu) * r**nu * special.kv(nu, r)
    known = np.isfinite(expected)
    assert found[0] == 1
    np.testing.assert_allclose(found[1:][known], expected[known], atol=1e-12, rtol=0)


def test_functions_of_vectors():
    x = np.random.default_rng(3).normal(size=(9, 5)).round(3)
    x[x < -0.5] = 0
    x[1] = x[0] + 1e-7
    dense = [write("x.csv", " / ".join(",".join(map(repr, row)) for row in x.tolist()))]
    entries = [" ".join(f"{k + 1}:{v!r}" for k, v in enumerate(row) if v) for row in x.tolist()]
    sparse = write("x.libsvm", " / ".join(f"1 {row}" for row in entries))
    gaps = x[:, None] - x[None]
    for kernel, expected in {
        "sinc(scale=2.5)": np.sinc(gaps / 2.5).prod(axis=2),
        "polynomial(degree=5, offset=0.5, scale=0.3)": (0.3 * x @ x.T + 0.5) ** 5,
        "exponential(scale=2)": np.exp(2 * x @ x.T),
        "matern(nu=1e20, sigma=2)": np.exp(-(gaps**2).sum(axis=2) / 8),
    }.items():
        assert_close(gram(dense[0], kernel, "--vector-columns", "1:5"), expected)
        assert_close(gram(sparse, kernel), expected)


@pytest.mark.parametrize("kernel", ["wl", "normalize(graph_hopper)"])
def test_distances(kernel):
    graphs = random_graphs(9, seed=4)
    data = write_graphs("data.jsonl", [*graphs, graphs[0].renumbered(np.random.default_rng(0))])
    values = gram(data, kernel)
    run("gram", data, "-k", kernel, "--distance", "-o", "d.h5", ranks=2)
    squares = np.add.outer(values.diagonal(), values.diagonal()) - 2 * values
    np.testing.assert_allclose(read("d.h5", "K") ** 2, squares, atol=1e-10)
    assert read("d.h5", "K")[0, 9] == 0
    assert "holds distances" in refusal("pca", "d.h5", "-o", "pca.h5")


def test_a_costly_matrix_of_several_squares_is_the_same_on_any_layout():
    graphs = random_graphs(31, seed=5, largest=4)
    small = gram(write_graphs("small.jsonl", graphs), "convolution + wl")
    picks = np.random.default_rng(0).integers(31, size=1700)
    data = write_graphs("data.jsonl", [graphs[i] for i in picks])
    expected = small[np.ix_(picks, picks)]
    for ranks, options in [(1, ["--threads", 3]), (3, []), (4, ["--grid", "2x2"])]:
        found = gram(data, "convolution + wl", *options, ranks=ranks)
        assert_close(found, expected)
        assert np.array_equal(found, found.T)
    run("fit", data, "--target", "y", "-k", "convolution + wl", "-o", "model.h5", ranks=4)
    run("predict", "model.h5", "small.jsonl", "-o", "p.h5", ranks=3)
    y = np.array([len(graphs[i].arcs) for i in picks])
    theta, intercept = read("model.h5", "dual_coef")[:, 0], read("model.h5", "intercept")
    np.testing.assert_allclose(expected @ theta + theta + intercept, y, atol=1e-7)
    np.testing.assert_allclose(
        read("p.h5", "prediction")[:, 0], small[:, picks] @ theta + intercept, atol=1e-9
    )


@pytest.mark.parametrize("kernel", [*FITTED, "matern(random_walk)", "normalize(graph_hopper)"])
def test_models_keep_what_their_kernel_fitted(kernel):
    train, new = (write_graphs(f"{n}.jsonl", random_graphs(n, seed=n)) for n in (20, 7))
    between = gram(new, kernel, "--against", train)
    for command, array in [("fit", "prediction"), ("pca", "scores")]:
        run(command, train, "--target", "y", "-k", kernel, "-o", "m.h5", "--force", ranks=2)
        run("predict", "m.h5", new, "-o", "p.h5", "--force")
        expected = between @ read("m.h5", "dual_coef") + read("m.h5", "intercept")
        np.testing.assert_allclose(read("p.h5", array), expected, atol=1e-8)
    with h5py.File("m.h5") as model:
        assert ("fitted" in model) == (kernel in FITTED)
        assert "auto" not in model.attrs["kernel"] and "median" not in model.attrs["kernel"]


def complete_graph(size, labels=None):
    arcs = {pair: 0 for u, v in combinations(range(size), 2) for pair in [(u, v), (v, u)]}
    return Graph(labels or [0] * size, arcs, np.zeros((size, 2)))


def test_a_divergent_walk_is_refused_with_a_decay_that_works():
    data = write_graphs("k6.jsonl", [complete_graph(2), complete_graph(6), complete_graph(5)])
    assert gram(data, "random_walk(labels=false, decay=0.02)")[1, 1] == pytest.approx(72, 1e-12)
    for kernel in ["labels=false, decay=0.05", "decay=0.04", "decay=3"]:
        error = refusal("gram", data, "-k", f"random_walk({kernel})", "-o", "K.h5", ranks=3)
        assert "sample '2'" in error and "decay < 1/25" in error and "use decay=0.03" in error

    # The product of this graph with itself is far sparser than that of K6.
    data = write_graphs("labelled.jsonl", [complete_graph(6, [0, 1, 2, 3, 4, 5])])
    assert gram(data, "random_walk(decay=0.1)")[0, 0] == pytest.approx(12, 1e-12)
    assert "decay < 1/5 " in refusal("gram", data, "-k", "random_walk(decay=0.3)", "-o", "K.h5")


def test_a_new_graph_whose_walks_diverge_is_an_invalid_sample():
    train = write_graphs("train.jsonl", [complete_graph(2), complete_graph(3), complete_graph(4)])
    summary = run("fit", train, "--target", "y", "-k", "normalize(random_walk)", "-o", "m.h5")
    assert "decay=0.1," in summary["kernel"]
    new = write_graphs("new.jsonl", [complete_graph(3), complete_graph(6), complete_graph(2)])
    assert "sample '2'" in refusal("predict", "m.h5", new, "-o", "p.h5", ranks=2)
    assert run("predict", "m.h5", new, "-o", "p.h5", "--skip-invalid", ranks=2)["skipped"] == 1
    assert np.isnan(read("p.h5", "prediction")[:, 0]).tolist() == [False, True, False]


def test_a_molecule_without_features_gets_zeros_and_a_warning():
    data = write("data.smi", "C / CC / CCO")
    warnings = succeed("gram", data, "-k", "normalize(shortest_path)", "-o", "K.h5").stderr
    assert "no features in 1 sample" in warnings and "id 1" in warnings
    assert read("K.h5", "K")[0].tolist() == [0, 0, 0]
    assert np.isfinite(read("K.h5", "K")).all()


def test_graphs_without_edges_suit_every_kernel_that_needs_no_attributes():
    data = write("data.smi", "O / [Na+].[Cl-] / N")
    names = "edge_histogram wl_edge shortest_path wl_shortest_path graphlet graphlet(size=5) "
    names += "sampled_graphlet random_walk random_walk(labels=false) graph_hopper convolution "
    for kernel in (names + "convolution(part=edge) deep(wl) deep(graphlet)").split():
        matrix = gram(data, f"{kernel} + matern({kernel})")
        assert matrix.shape == (3, 3) and np.isfinite(matrix).all(), kernel


@pytest.mark.parametrize(
    ("kernel", "words"),
    [
        ("graph_hopper(node=gaussian)", "the data has no vertex attributes; use node=label"),
        ("convolution(gamma=2)", "no vertex attributes"),
        ("hash_graph(wl)", "no vertex attributes"),
        ("graph_hopper(node=label, gamma=1)", "it needs node=gaussian"),
        ("hash_graph(normalize(wl))", "needs a counting kernel"),
        ("deep(wl_oa)", "needs a dot product"),
        ("sinc", "needs vectors"),
        ("precomputed", "give a gram result"),
        ("normalize(exponential(wl, scale=99))", "too large for double precision; normalize"),
        ("polynomial(wl, degree=900)", "too large"),
        ("polynomial(wl, offset=-1)", "a number from 0"),
        ("random_walk(decay=1e9, weights=exponential)", "too large"),
        ("random_walk(decay=1e9, steps=999, labels=false)", "too large"),
    ],
)
def test_a_kernel_that_cannot_serve_is_refused(kernel, words):
    assert words in refusal("gram", write("d.smi", "CCO / CCN"), "-k", kernel, "-o", "K.h5")


def test_new_graphs_need_the_attributes_of_the_training_set():
    train = write_graphs("train.jsonl", random_graphs(3, seed=0))
    error = refusal(
        "gram", write("d.smi", "CCO"), "--against", train, "-k", "graph_hopper", "-o", "K.h5"
    )
    assert "0 attributes for each vertex, but the training set has 2" in error


def test_a_hub_is_counted_at_once_or_gets_an_early_warning():
    arcs = {pair: 0 for v in range(1, 3001) for pair in [(0, v), (v, 0)]}
    data = write_graphs("star.jsonl", [Graph([0] * 3001, arcs, np.zeros((3001, 2)))])
    assert gram(data, "graphlet")[0, 0] == (3000 * 2999 / 2) ** 2
    result = launch("gram", data, "-k", "graphlet(size=5)", "-o", "K.h5", before=["timeout", 3])
    assert "consider sampled_graphlet(size=5)" in result.stderr
    assert not Path("K.h5").exists()
