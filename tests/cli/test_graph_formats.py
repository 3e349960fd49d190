"""The same graphs give the same bits in every format and every container."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from graph_files import (
    archived,
    as_converted,
    as_converted_back,
    as_graphml,
    as_graphml_folder,
    as_jsonl,
    as_ogb,
    as_tu,
    gzipped,
    mol_block,
    nameless,
    random_graphs,
)
from program import gram, read, refusal, run, write, write_tu


def result(data, ranks):
    run("gram", data, "-k", "wl + wl_oa", "-o", "K.h5", "--force", ranks=ranks)
    with h5py.File("K.h5") as file:
        return (
            file["K"][...].tolist(),
            file["targets"][...].tolist(),
            file.attrs["data_fingerprint"],
        )


@pytest.mark.parametrize(
    "save",
    [as_tu, as_jsonl, as_graphml, as_graphml_folder, as_ogb, as_converted, as_converted_back],
)
@pytest.mark.parametrize(
    "pack",
    [Path, gzipped, archived("zip"), archived("gztar"), nameless],
    ids=["plain", "gz", "zip", "tar", "nameless"],
)
def test_the_same_bits(save, pack):
    graphs = random_graphs(1)
    expected = result(as_tu(graphs), 1)
    data = pack(save(graphs))
    for ranks in [1, 3] if pack is Path else [3]:
        assert result(data, ranks) == expected


@pytest.mark.parametrize("seed", range(3))
def test_graph6_reads_back(seed):
    graphs = random_graphs(seed, largest=80)
    lines = []
    for labels, edges in graphs:
        n = len(labels)
        bits = f"{n:06b}" if n < 63 else f"111111{n:018b}"
        bits += "".join("01"[(u, v) in edges] for v in range(n) for u in range(v))
        lines.append(
            "".join(chr(63 + int(bits[i : i + 6].ljust(6, "0"), 2)) for i in range(0, len(bits), 6))
        )
    data = write("graphs.txt", ">>graph6<<" * (seed == 0) + "\n".join(lines))
    unlabelled = ["--vertex-labels", "none", "--edge-labels", "none"]
    assert np.array_equal(gram(data, "wl", ranks=3), gram(as_tu(graphs), "wl", *unlabelled))


@pytest.mark.parametrize("ranks", [1, 3])
def test_molecules_are_the_same_however_they_are_written(ranks):
    ring = [(1, 2, 2), (2, 3, 1), (3, 4, 2), (4, 5, 1)]
    molecules = [
        ("phenol", "CCCCCCOH", [*ring, (5, 6, 2), (6, 1, 1), (1, 7, 1), (7, 8, 1)]),
        ("", "CCCCN", [*ring, (5, 1, 1)]),
        ("alanine", "NCCCOO", [(1, 2, 1), (2, 3, 1), (2, 4, 1), (4, 5, 2), (4, 6, 1)]),
    ]
    options = ["wl", "--atom-labels", "element,charge,hydrogens,aromatic,ring"]
    expected = gram(write("aromatic.smi", "Oc1ccccc1 / c1cc[nH]c1 / CC(N)C(=O)O"), *options)
    kekule = write("kekule.smi", "C1=CC=C(O[2H])C=C1 / [H]N1C=CC=C1 / N[C@@]([H])([13CH3])C(O)=O")
    assert np.array_equal(gram(kekule, *options, ranks=ranks), expected)
    for v3000, between in (False, ""), (True, "\n"):
        text = between.join(mol_block(*molecule, v3000) for molecule in molecules)
        Path("a.sdf").write_text(text, newline="\r\n")
        assert np.array_equal(gram("a.sdf", *options, ranks=ranks), expected)
        assert run("info", "a.sdf")["targets"] == ["y"]


def test_label_keys_attributes_and_gaps():
    nodes = [{"id": 0, "kind": 0, "attributes": [1, 2]}, {"id": 1, "attributes": [3, 4]}]
    graph = {"graph": {"name": "g", "y": float("nan")}, "nodes": nodes, "edges": []}
    data = write("a.jsonl", json.dumps(graph))
    summary = run("info", data, "--vertex-labels", "Kind", "--target", "y")
    assert (summary["vertex_labels"], summary["vertex_attributes"], summary["missing"]) == (
        2,
        2,
        [1],
    )
    assert "has the attribute 'kinds'" in refusal("info", data, "--vertex-labels", "kinds", ranks=2)


def test_convert_keeps_every_column_and_both_tasks():
    data = write_tu(
        "T", A="", graph_indicator="1 / 2", graph_labels="3 / 5", graph_attributes="0 / 1"
    )
    for output in "c.h5", "copy":
        run("convert", data, "-o", output)
        assert run("info", output)["task"] == "regression"
        assert run("info", output, "--target", "graph_labels")["classes"] == ["3", "5"]
    table = write("a.csv", "n;smiles;a;b / x;C;1,5;yes / y;N;2,5;no")
    run("convert", table, "--id-column", "n", "--atom-labels", "element", "-o", "a.h5", ranks=3)
    run("fit", "a.h5", "--target", "A", "-o", "model.h5", ranks=2)
    assert read("model.h5", "ids") == ["x", "y"]
    assert run("predict", "model.h5", table, "-o", "p.csv")["metrics"]["r2"] > 0
    assert "other --atom-labels" in refusal("info", "a.h5", "--atom-labels", "ring")


def test_convert_keeps_a_field_that_only_a_late_record_has():
    records = [{"nodes": [{"id": 0}], "links": [], "graph": {"y": 1}} for _ in range(1200)]
    records[-1]["graph"]["late"] = 5
    Path("data.jsonl").write_text("\n".join(map(json.dumps, records)))
    run("convert", "data.jsonl", "-o", "data.h5")
    assert run("info", "data.h5")["column_names"] == ["y", "late"]


def test_lists_are_labels_and_attributes_in_every_format():
    folder = write_tu(
        "T",
        A="1, 2",
        graph_indicator="1 / 1 / 2",
        node_labels="1, 2 / 1, 3 / 1, 2",
        node_attributes="0.5, 1 / 2, -1 / 3, 0",
    )
    vertices = [[([1, 2], [0.5, 1]), ([1, 3], [2, -1])], [([1.0, 2], [3, 0])]]
    lines, graphs = [], ""
    for graph in vertices:
        nodes = [{"id": v, "label": a, "attributes": b} for v, (a, b) in enumerate(graph)]
        lines.append(json.dumps({"nodes": nodes, "edges": []}))
        graphs += "<graph>{}</graph>".format(
            "".join(
                f'<node id="{v}"><data key="a">{b}</data></node>' for v, (_, b) in enumerate(graph)
            )
        )
    jsonl = write("T.jsonl", " / ".join(lines))
    key = '<key id="a" for="node" attr.name="attributes"/>'
    graphml = write("T.graphml", f"<graphml>{key}{graphs}</graphml>")
    for data in (folder, jsonl):
        assert gram(data, "vertex_histogram").tolist() == [[2, 1], [1, 1]]
    for data in (folder, jsonl, graphml):
        assert gram(data, "convolution(node=linear)").tolist() == [[6.25, 7.5], [7.5, 9]]


def test_a_converted_file_can_drop_its_labels_but_not_change_them():
    table = write("m.csv", "smiles,y / CCO,1 / C=CN,2 / c1ccccc1O,3")
    run("convert", table, "-o", "m.h5")
    for options in (["--vertex-labels", "degree"], ["--edge-labels", "none"]):
        assert np.array_equal(gram("m.h5", "wl", *options), gram(table, "wl", *options))
    assert "convert it again" in refusal("gram", "m.h5", "--atom-labels", "element", "-o", "K.h5")
