"""Writes graphs in each format, and packs them in each container."""

import gzip
import json
import random
import shutil
from pathlib import Path

import numpy as np
from program import run, write, write_tu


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
