import shutil
from pathlib import Path

import numpy as np
import pytest
from program import generate, gram, launch, read, refusal, run, succeed, write_chains, write_tu

PATH_AND_TRIANGLE = {
    "A": "1, 2 / 2, 3 / 4, 5 / 5, 6 / 4, 6",
    "graph_indicator": "1 / 1 / 1 / 2 / 2 / 2",
}
TWO_EDGES = {"A": "1, 2 / 3, 4", "graph_indicator": "1 / 1 / 2 / 2"}


def test_an_isolated_last_vertex_counts():
    data = write_tu("T", A="1, 2", graph_indicator="1 / 1 / 1")
    assert gram(data, "wl(h=1)", ranks=4).tolist() == [[14]]


def test_unlabelled_graphs_are_said_to_be_so():
    result = succeed("gram", write_tu("T", **PATH_AND_TRIANGLE), "-k", "wl(h=1)", "-o", "K.h5")
    assert read("K.h5", "K").tolist() == [[14, 12], [12, 18]]
    assert "unlabelled" in result.stdout


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.rstrip(),
        lambda text: text + b"\n",
        lambda text: text.replace(b"\n", b",\n") + b",,\n",
        lambda text: text.decode().encode("utf-16"),
        lambda text: text.decode().replace("1", "\uff11").encode(),
    ],
    ids=["crlf", "no last newline", "blank last line", "padded", "utf-16", "full-width digits"],
)
def test_how_it_was_saved_makes_no_difference(resave):
    data = write_tu(
        "T",
        **PATH_AND_TRIANGLE,
        graph_attributes="0, 1 / 2, 3",
        node_labels="1 / 1.0 / 01 / 1 / 1 / 1",
    )
    for path in data.iterdir():
        path.write_bytes(resave(path.read_bytes()))
    run("gram", data, "-k", "wl(h=1)", "-o", "K.h5", ranks=3)
    assert read("K.h5", "K").tolist() == [[14, 12], [12, 18]]
    assert read("K.h5", "targets").tolist() == [[0, 1], [2, 3]]


def test_labels_that_differ_never_match():
    assert gram(write_chains("T", ["CO", "NS"]), "vertex_histogram").tolist() == [[2, 0], [0, 2]]


@pytest.mark.parametrize(
    "kernel", ["edge_histogram", "wl", "wl_oa", "normalize(edge_histogram)", "tanimoto(wl_oa)"]
)
def test_no_edge_anywhere(kernel):
    data = write_tu("T", A="", graph_indicator="1 / 2 / 2 / 3", node_labels="O / Na / Cl / N")
    matrix = gram(data, kernel, ranks=2)
    assert matrix.shape == (3, 3)
    assert np.isfinite(matrix).all()


def test_a_sample_without_features_is_zero_and_named():
    data = write_chains("T", ["CC", "C", "CCO"])
    result = succeed("gram", data, "-k", "normalize(edge_histogram)", "-o", "K.h5", ranks=3)
    assert read("K.h5", "K").tolist() == [[1, 0, 1], [0, 0, 0], [1, 0, 1]]
    assert result.stderr.count("warning:") == 1
    assert "id 2" in result.stderr


def test_loops_repeats_and_conflicts_are_reported():
    data = write_tu(
        "T",
        A="1, 2 / 2, 1 / 1, 2 / 1, 1 / 3, 4",
        edge_labels="10 / 9 / 10 / 1 / 9",
        graph_indicator="1 / 1 / 2 / 2",
    )
    result = succeed("gram", data, "-k", "edge_histogram", "-o", "K.h5", ranks=3)
    assert read("K.h5", "K").tolist() == [[1, 1], [1, 1]]
    assert "dropped 1 loop; dropped 1 repeated edge" in result.stdout
    assert "1 edge with different labels" in result.stderr


def test_labels_can_be_replaced():
    data = write_chains("T", ["CCO", "NN"], edge_labels="1 / 2 / 3")
    assert gram(data, "vertex_histogram", "--vertex-labels", "degree").tolist() == [[5, 4], [4, 4]]
    assert gram(data, "vertex_histogram", "--vertex-labels", "none").tolist() == [[9, 6], [6, 4]]
    assert gram(data, "edge_histogram", "--edge-labels", "none").tolist() == [[4, 2], [2, 1]]


def test_counts_past_16_and_32_bits_are_exact():
    sizes = np.array([70_001, 3, 46_341])
    indicator = " / ".join(map(str, np.repeat([1, 2, 3], sizes)))
    data = write_tu("T", A="", graph_indicator=indicator)
    assert np.array_equal(gram(data, "wl(h=2)", ranks=2), 3 * np.outer(sizes, sizes))
    assert np.array_equal(gram(data, "wl_oa(h=2)"), 3 * np.minimum.outer(sizes, sizes))
    assert (
        "float32 rounds" in launch("gram", data, "-k", "wl", "--dtype", "float32", "-o", "f").stderr
    )


def test_pytorch_geometric_layout():
    shutil.move(write_tu("T", **TWO_EDGES), Path("raw"))
    Path("root/T/processed").mkdir(parents=True)
    shutil.move("raw", "root/T")
    assert run("info", "root/T")["n"] == run("info", "root")["n"] == 2


def test_a_smaller_sample_lies_inside_a_larger_one():
    data = generate("T", 40)
    whole = gram(data, "wl")

    def drawn(count, seed, ranks):
        options = ["--sample", count, "--seed", seed, "-o", "s.h5", "--force"]
        run("gram", data, "-k", "wl", *options, ranks=ranks)
        rows = [int(name) - 1 for name in read("s.h5", "row_ids")]
        assert np.array_equal(read("s.h5", "K"), whole[np.ix_(rows, rows)])
        return set(rows)

    assert drawn(5, 1, 1) == drawn(5, 1, 3) < drawn(20, 1, 2)
    assert drawn(20, 2, 1) != drawn(20, 1, 1)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"A": "1, 2 / 2, 1 / 2, 3"}, "T_A.txt, line 3: the edge '2, 3' joins graphs 1 and 2"),
        ({"A": "1, 2 /  / 0, 1"}, "T_A.txt, line 3: there is no vertex 0"),
        ({"A": "1, 2 / 5, 4 / 9, 9"}, "T_A.txt, line 2: there is no vertex 5"),
        ({"A": "1, 2 / 3, x"}, "line 2: '3, x' is not two vertex numbers"),
        ({"A": "1, 2, 3"}, "line 1: '1, 2, 3' is not two vertex numbers"),
        ({"A": "1, 2 / 3, 4.5"}, "line 2: '3, 4.5' is not two vertex numbers"),
        ({"node_labels": "1 / 2 / 3"}, "T_node_labels.txt has 3 rows, but"),
        ({"edge_labels": "1 / 2 / 3"}, "T_edge_labels.txt has 3 rows, but T_A.txt has 2"),
        ({"graph_labels": "1"}, "line 3: this is graph 2, but T_graph_labels.txt has only 1 row"),
        (
            {"graph_labels": "1 / 2", "graph_attributes": "1 / 2 / 3"},
            "T_graph_labels.txt has 2 rows, but T_graph_attributes.txt has 3",
        ),
        ({"graph_labels": "label / 1 / 2"}, "T_graph_labels.txt, line 1: the target"),
        ({"graph_attributes": "1 / >10"}, "line 2: the target 'graph_attributes' is '>10'"),
        ({"node_attributes": "1, 2 / 1, 2 / 1 / 1, 2"}, "line 3: this row has 1 value"),
        ({"node_attributes": "1 / 1 / 1 / inf"}, "line 4: 'inf' is not a finite number"),
        ({"graph_indicator": "0 / 0 / 1 / 1"}, "line 1: '0' is not a graph number"),
        ({"graph_indicator": "1 / 1 / 2 / 9000000000000000"}, "of memory for each rank"),
        ({"graph_indicator": "", "A": ""}, "lists no graphs"),
    ],
)
def test_a_malformed_file_gets_one_error_with_its_place(files, words, ranks):
    data = write_tu("T", **{**TWO_EDGES, **files})
    assert words in refusal("gram", data, "-o", "K.h5", ranks=ranks)


def test_a_folder_that_is_not_one_data_set():
    assert "No such file" in refusal("info", "absent", ranks=2)
    Path("sets").mkdir()
    assert "graph_indicator" in refusal("info", "sets")
    write_tu("sets/a", graph_indicator="1")
    assert "a_A.txt is missing" in refusal("info", "sets")
    write_tu("sets/b", **TWO_EDGES)
    assert "several data sets" in refusal("info", "sets")
