"""Runs the program as a user would, and makes small inputs for it."""

import csv
import json
import os
import subprocess
from pathlib import Path

import h5py
import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
PROGRAM = os.environ.get("GRAMTILE", str(ROOT / "build/bin/gramtile"))
# ASan's shadow memory and red zones are resident too, so peaks then say nothing of the program's.
SANITIZED = "GRAMTILE_TEST_SANITIZED" in os.environ
MPIRUN = [os.environ.get("GRAMTILE_MPIRUN", "mpirun"), "--quiet"]


def shared(path):
    if not (SHARED / path).exists():
        pytest.skip("the public data sets are not beside this checkout")
    return SHARED / path


def launch(*arguments, ranks=1, before=(), within=(), env=None):
    """`before` wraps the whole launch, and `within` each rank."""
    launcher = [*MPIRUN, "-np", ranks] if ranks > 1 else []
    command = [str(word) for word in [*before, *launcher, *within, PROGRAM, *arguments]]
    return subprocess.run(
        command,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=int(os.environ.get("GRAMTILE_TEST_SECONDS", 300)),
        stdin=subprocess.DEVNULL,
        env={**os.environ, **(env or {})},
    )


def succeed(*arguments, **how):
    result = launch(*arguments, **how)
    assert result.returncode == 0, result.stderr
    return result


def run(*arguments, **how):
    """Returns the summary."""
    return json.loads(succeed(*arguments, "--json", **how).stdout)


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refusal(*arguments, status=2, **how):
    """Returns the error, after checking that there is just one and that no file has changed."""
    before = snapshot()
    result = launch(*arguments, **how)
    assert result.returncode == status, result.stderr
    assert result.stdout == ""
    assert result.stderr.startswith("error: ")
    assert result.stderr.count("error:") == 1
    assert snapshot() == before
    return result.stderr


def read(path, name):
    with h5py.File(path) as file:
        array = file[name]
        return array.asstr()[...].tolist() if array.dtype == object else array[...]


def gram(data, kernel, *options, **how):
    run("gram", data, "-k", kernel, "-o", "K.h5", "--force", *options, **how)
    matrix = read("K.h5", "K")
    Path("K.h5").unlink()
    return matrix


def write(name, lines):
    """' / ' parts the lines."""
    Path(name).write_text(lines.replace(" / ", "\n") + "\n")
    return Path(name)


def csv_rows(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def write_tu(name, **files):
    """Each keyword is a file's suffix, and ' / ' parts its lines."""
    folder = Path(name)
    folder.mkdir(parents=True, exist_ok=True)
    for suffix, lines in files.items():
        text = lines.replace(" / ", "\n") + "\n" if lines else ""
        (folder / f"{folder.name}_{suffix}.txt").write_text(text)
    return folder


def write_chains(name, chains, **files):
    """Each string is a chain of atoms, one letter for each."""
    indicator, edges = [], []
    for number, chain in enumerate(chains, 1):
        first = len(indicator) + 1
        edges += [f"{v}, {v + 1}" for v in range(first, first + len(chain) - 1)]
        indicator += [str(number)] * len(chain)
    return write_tu(
        name,
        A=" / ".join(edges),
        graph_indicator=" / ".join(indicator),
        node_labels=" / ".join("".join(chains)),
        **files,
    )


def generate(name, count, seed=0):
    run("generate", "molecules", "--count", count, "--seed", seed, "-o", name)
    return Path(name)
