"""Runs and times programs."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import peers

Result = TypeVar("Result")
MIB = 2**20


@dataclass
class Run:
    seconds: float  # of the whole command, mpirun included
    peaks: list[int]  # each rank's peak resident bytes, measured from outside
    summary: dict[str, Any]

    @property
    def kernel_seconds(self) -> float:
        return float(self.summary["seconds"]["features"] + self.summary["seconds"]["tiles"])


@dataclass
class Launcher:
    programs: Path
    ranks: int

    def on(self, ranks: int) -> "Launcher":
        return Launcher(self.programs, ranks)

    def mpirun(self, *command: object) -> str:
        # A single rank would be bound to one core, whatever its threads.
        binding = ["--bind-to", "none"] if self.ranks == 1 else []
        words = ["mpirun", "--quiet", *binding, "-np", str(self.ranks), *map(str, command)]
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout

    def gramtile(self, *arguments: object) -> Run:
        with tempfile.NamedTemporaryFile("r") as log:
            watcher = ["time", "--append", "--output", log.name, "--format", "%M"]
            command = [*watcher, self.programs / "gramtile", *arguments, "--json", "--quiet"]
            seconds, output = timed(lambda: self.mpirun(*command))
            return Run(seconds, [1024 * int(line) for line in log], json.loads(output))


@dataclass
class Bench:
    launcher: Launcher
    data: Path
    scratch: Path
    table: Path
    sets: Path
    molecules: Path

    @cached_property
    def graphs(self) -> list[peers.Graph]:
        return peers.read_tu(self.data)


def report(what: str, ours: float, peer: str, theirs: float, ratio: str) -> None:
    print(f"{what:<52} {ours:8.3f} s | {peer:<14} {theirs:7.2f} s | {ratio}", flush=True)


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def better_of_two(work: Callable[[], Result]) -> tuple[float, Result]:
    """The first use of memory is slow on virtual machines, and should not count against a peer."""
    first, result = timed(work)
    if first > 60:  # by then that is a small part
        return first, result
    del result
    second, result = timed(work)
    return min(first, second), result


def dd_seconds(path: Path, size: int) -> float:
    command = ["dd", "if=/dev/zero", f"of={path}", "bs=8M", f"count={size}", "iflag=count_bytes"]
    seconds, _ = timed(lambda: subprocess.run([*command, "conv=fsync", "status=none"], check=True))
    path.unlink()
    return seconds
