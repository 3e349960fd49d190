"""The same graphs give the same bits in every format and every container."""

import gzip
import json
import random
import shutil
import tarfile
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import gram, read, refusal, run, write, write_tu


def random_graphs(seed, count=13, largest=9):
    """Each is its vertex labels, and its edges' labels by their ends."""
    draw = random.Random(seed)
    graphs = []
    for size in [0, *(draw.randrange(1, largest) for _ in range(count - 1))]:
        pairs = [(u, v) for v in range(size) for u in range(v) if draw.random() < 0.4]
        labels = [draw.choice(["C", "0", "7", "0.5"]) for _ in range(size)]
        graphs.append((labels, {pair: draw.choice("01") for pair in pairs}))
    return graphs


def as_tu(graphs):
    starts = np.cumsum([1] + [len(labels) for labels, _ in graphs])
    edges = [
        (s + u, s + v, x)
        for s, (_, e) in zip(starts, graphs, strict=False)
        for (u, v), x in e.items()
    ]
    return write_tu(
        "T",
        A=" / ".join(f"{u}, {v}" for u, v, _ in edges),
        edge_labels=" / ".join(label for _, _, label in edges),
        graph_indicator=" / ".join(str(i + 1) for i, g in enumerate(graphs) for _ in g[0]),
        node_labels=" / ".join(label for labels, _ in graphs for label in labels),
        graph_attributes=" / ".join(str(i / 4) for i in range(len(graphs))),
    )


def as_jsonl(graphs):
    lines = [
        {
            "graph": {"y": i / 4},
            "nodes": [
                {"id": f"n{v}", "label": x if x == "C" else float(x)} for v, x in enumerate(labels)
            ],
            ("links" if i % 2 else "edges"): [
                {"source": f"n{v}", "target": f"n{u}", "label": int(x)}
                for (u, v), x in edges.items()
            ],
        }
        for i, (labels, edges) in enumerate(graphs)
    ]
    return write("graphs.jsonl", "\n".join(map(json.dumps, lines)))


def graphml_text(numbered_graphs):
    text = """<?xml version="1.0"?>
    <graphml xmlns="http://graphml.graphdrawing.org/xmlns">
    <key id="v" for="node" attr.name="label"><default>C</default></key>
    <key id="e" for="edge" attr.name="edge_label"/><key id="t" for="graph" attr.name="y"/>\n"""
    for i, (labels, edges) in numbered_graphs:
        text += f'<graph edgedefault="directed"><data key="t">{i / 4}</data>\n'
        for (u, v), label in edges.items():
            text += f'<edge source="{u}" target="{v}"><data key="e"> {label} </data></edge>\n'
        for v, label in enumerate(labels):
            data = "" if label == "C" else f'<data key="v">{label}</data>'
            text += f'<node id="{v}">{data}</node>\n'
        text += "</graph>\n"
    return text + "</graphml>"


def as_graphml(graphs):
    return write("graphs.graphml", graphml_text(enumerate(graphs)))


def as_graphml_folder(graphs):
    Path("many").mkdir()
    for i, graph in enumerate(graphs):
        write(f"many/g{i}.graphml", graphml_text([(i, graph)]))
    return Path("many")


def as_ogb(graphs):
    Path("ogb/raw").mkdir(parents=True)
    for name, rows in {
        "num-node-list": [len(labels) for labels, _ in graphs],
        "num-edge-list": [len(edges) for _, edges in graphs],
        "node-feat": [label for labels, _ in graphs for label in labels],
        "edge": [f"{u},{v}" for _, edges in graphs for u, v in edges],
        "edge-feat": [label for _, edges in graphs for label in edges.values()],
        "graph-label": [i / 4 for i in range(len(graphs))],
    }.items():
        Path(f"ogb/raw/{name}.csv.gz").write_bytes(
            gzip.compress("\n".join(map(str, rows)).encode())
        )
    return Path("ogb")


def as_converted(graphs):
    run("convert", as_jsonl(graphs), "-o", "converted.h5", ranks=2)
    return Path("converted.h5")


def as_converted_back(graphs):
    run("convert", as_converted(graphs), "-o", "back", ranks=3)
    return Path("back")


def gzipped(path):
    for file in [path] if path.is_file() else list(path.glob("*.*")):
        Path(f"{file}.gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()
    return path if path.is_dir() else f"{path}.gz"


def archived(kind):
    def pack(path):
        Path("packed/données").mkdir(parents=True)
        shutil.move(path, "packed/données")
        write("packed/README.md", "About these graphs")
        return shutil.make_archive("archive", kind, "packed")

    return pack


def nameless(path):
    return path.rename("download")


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


def mol_block(name, atoms, bonds, v3000):
    if v3000:
        lines = ["BEGIN CTAB", f"COUNTS {len(atoms)} {len(bonds)} 0 0 0", "BEGIN ATOM"]
        lines += [f"{i + 1} {atom} 0 0 0 0" for i, atom in enumerate(atoms)] + [
            "END ATOM",
            "BEGIN BOND",
        ]
        lines += [f"{i + 1} {order} {u} {v}" for i, (u, v, order) in enumerate(bonds)]
        body = ["  0  0  0     0  0            999 V3000"]
        body += ["M  V30 " + line for line in [*lines, "END BOND", "END CTAB"]]
    else:
        body = [f"{len(atoms):3}{len(bonds):3}  0  0  0  0  0  0  0  0999 V2000"]
        body += [f"{0:10.4f}{0:10.4f}{0:10.4f} {atom:<3} 0  0" for atom in atoms]
        body += [f"{u:3}{v:3}{order:3}  0" for u, v, order in bonds]
    return "\n".join([name, "", "", *body, "M  END", "> <y>", "1.5", "", "$$$$", ""])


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


EMPTY_GRAPH = '{"nodes": [], "edges": []}'


@pytest.mark.parametrize(
    ("name", "lines", "words"),
    [
        (
            "a.jsonl",
            EMPTY_GRAPH + ' /  / {"nodes": [',
            "a.jsonl, line 3: '{\"nodes\": [' is not a whole JSON",
        ),
        ("a.jsonl", '{"nodes": [{"id": 1}], "edges": [{"source": 1, "target": 2}]}', "ends at '2'"),
        ("a.jsonl", '{"nodes": [{"id": 1}, {"id": 1}], "edges": []}', "two nodes have the id"),
        ("a.jsonl", '{"nodes": [{"attributes": [1]}, {}], "edges": []}', "numbers of attributes"),
        (
            "a.jsonl",
            EMPTY_GRAPH + " / " + "[" * 100_000,
            "line 2: this JSON passes the limit of 64",
        ),
        ("a.graphml", "<graphml> / <graph> / </graphml>", "line 3: this is not well-formed XML"),
        (
            "a.graphml",
            '<graphml><graph/> / <graph><edge source="a"/></graph></graphml>',
            "line 2: an edge's source",
        ),
        (
            "a.graphml",
            "<graphml>" + "<a>" * 100_000 + "</a>" * 100_000 + "</graphml>",
            "limit of 64",
        ),
        ("a.g6", "A_ / DQ", "line 2: this graph6 line has the wrong length"),
        ("a.g6", "~~~~~~~~", "wrong length"),
        ("a.g6", ":Fa@x^", "sparse6"),
        (
            "a.sdf",
            mol_block("a", "CC", [(1, 2, 1)], False) + "b / cut",
            "line 13: this record has no 'M  END'",
        ),
        (
            "a.sdf",
            mol_block("a", "CC", [], True).replace("COUNTS 2", "COUNTS 4000000000"),
            "claims",
        ),
    ],
    ids=range(13),
)
def test_a_malformed_record_is_named(name, lines, words):
    assert words in refusal("gram", write(name, lines), "-o", "K.h5", ranks=2)


def test_a_file_with_no_record_in_its_format_says_so_before_any_column_is_missed():
    data = write("a.json", "[" + EMPTY_GRAPH + "]")
    assert "each graph on one line" in refusal("fit", data, "--target", "y", "-o", "model.h5")
    assert "holds no samples" in refusal("fit", write("b.jsonl", ""), "--target", "y", "-o", "m.h5")


def test_ogb_counts_and_ends_are_checked():
    data = as_ogb([(["0", "0"], {(0, 2): "0"})])
    assert "edge.csv.gz, line 1: there is no vertex 2" in refusal("info", data, ranks=2)
    Path("ogb/raw/node-feat.csv.gz").unlink()
    Path("ogb/raw/num-node-list.csv.gz").write_bytes(gzip.compress(b"2000000000"))
    assert "of memory" in refusal("info", data, "--memory", "1G")


def test_entities_and_archive_paths_reach_nothing_outside():
    secret = write("secret", "C").resolve()
    nodes = '<node id="a"><data key="v">&x;</data></node><node id="b"><data key="v">C</data></node>'
    text = f"""<!DOCTYPE graphml [<!ENTITY x SYSTEM "file://{secret}">]>
    <graphml><key id="v" for="node" attr.name="label"/><graph>{nodes}</graph></graphml>"""
    assert run("info", write("a.graphml", text))["vertex_labels"] == 2

    with tarfile.open("links.tar.gz", "w:gz") as archive:
        link = tarfile.TarInfo("a.smi")
        link.type, link.linkname = tarfile.SYMTYPE, str(secret)
        archive.addfile(link)
    assert "holds no data set" in refusal("info", "links.tar.gz")
    with zipfile.ZipFile("up.zip", "w") as archive:
        archive.writestr("../outside.smi", "CCO")
    assert run("info", "up.zip")["n"] == 1
    assert not Path("../outside.smi").exists()


@pytest.mark.parametrize(
    "pack", [gzipped, archived("zip"), archived("gztar")], ids=["gz", "zip", "tar"]
)
def test_a_damaged_archive_is_never_read_in_part(pack):
    draw = random.Random(1)
    data = Path(pack(write("a.csv", "\n".join(f"{draw.random()},1" for _ in range(5000)))))
    whole = data.read_bytes()
    middle = len(whole) // 2
    for damaged in (
        whole[:middle],
        whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :],
    ):
        data.write_bytes(damaged)
        assert data.name in refusal("info", data, ranks=2)


def test_input_past_the_limits_is_refused():
    zeros = b"0" * (40 << 20)
    Path("bomb.csv.gz").write_bytes(gzip.compress(zeros))
    with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", zeros)
    with zipfile.ZipFile("nested.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("bomb.csv.gz")
    for name in "bomb.csv.gz", "bomb.zip", "nested.zip":
        assert "more than 1,000 times" in refusal("info", name, ranks=2)

    Path("long.g6.gz").write_bytes(gzip.compress(b"?" * (260 << 20), 1))
    assert "line 1: the record that starts here passes the limit of 256 MiB" in refusal(
        "info", "long.g6.gz"
    )

    with zipfile.ZipFile("book.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    assert "save its sheet as CSV" in refusal("info", "book.xlsx")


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
