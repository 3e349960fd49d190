"""Runs clang-tidy once for each layer, not for each file: most of its time goes on the headers."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GCC_ONLY_FLAGS = {"-Wno-restrict"}


@dataclass(frozen=True)
class Unit:
    target: str
    flags: tuple[str, ...]


def units_of(build: Path) -> dict[Unit, str]:
    """Returns the lines that include each unit's sources."""
    units: dict[Unit, str] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        words = shlex.split(entry["command"])
        output = words.index("-o")
        flags = tuple(word for word in words[1:output] if word not in GCC_ONLY_FLAGS)
        unit = Unit(words[output + 1].partition(".dir/")[0], flags)
        lines = source.read_text() if source.suffix == ".cxx" else f'#include "{source}"\n'
        units[unit] = units.get(unit, "") + lines
    return units


def tidy(source: Path, unit: Unit) -> str:
    """Returns what clang-tidy objects to."""
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    command.append(f"--header-filter=^{ROOT}/(src|include|tests)/")
    if unit.target.startswith("tests/"):
        command.append("--checks=-clang-analyzer-*,-readability-function-cognitive-complexity")
    # One instruction set is enough: all of them compile the same source.
    flags = [*unit.flags, "-DHWY_COMPILE_ONLY_SCALAR", "-Wno-error"]
    flags += ["-Xclang", "-analyzer-config", "-Xclang", "mode=shallow"]  # deep takes minutes more
    result = subprocess.run([*command, source, "--", *flags], capture_output=True, text=True)
    return "" if result.returncode == 0 else result.stdout + result.stderr


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    (build / "tidy").mkdir(exist_ok=True)
    wanted: dict[Path, Unit] = {}
    # The longest first, so that the cores finish together.
    units = sorted(units_of(build).items(), key=lambda item: -len(item[1]))
    for number, (unit, lines) in enumerate(units):
        if all(part in lines for part in sys.argv[2:]):
            # The static analyser follows included .cpp files only from a file named like this.
            source = build / "tidy" / f"UnifiedSource{number}.cpp"
            source.write_text(lines)
            wanted[source] = unit
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objections = "".join(pool.map(tidy, wanted, wanted.values()))
    print(objections, end="")
    return 1 if objections else 0


if __name__ == "__main__":
    sys.exit(main())
