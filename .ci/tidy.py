"""Runs clang-tidy on a unity build's translation units: one for each layer, not for each file."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GCC_ONLY_FLAGS = {"-Wno-restrict"}


def tidy(build: Path, number: int, entry: dict[str, str]) -> str:
    """Returns what clang-tidy objects to."""
    source = Path(entry["file"])
    words = shlex.split(entry["command"])
    flags = [word for word in words[1 : words.index("-o")] if word not in GCC_ONLY_FLAGS]
    # The static analyser follows included .cpp files only from a file that is named like this.
    unit = build / "tidy" / f"UnifiedSource{number}.cpp"
    unit.write_text(source.read_text() if source.suffix == ".cxx" else f'#include "{source}"\n')
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    command.append(f"--header-filter=^{ROOT}/(src|include|tests)/")
    if str(ROOT / "tests") in unit.read_text():
        command.append("--checks=-clang-analyzer-*,-readability-function-cognitive-complexity")
    # One instruction set is enough: all of them compile the same source.
    flags += ["-DHWY_COMPILE_ONLY_SCALAR", "-Wno-error"]
    flags += ["-Xclang", "-analyzer-config", "-Xclang", "mode=shallow"]  # deep takes minutes more
    result = subprocess.run([*command, unit, "--", *flags], capture_output=True, text=True)
    return "" if result.returncode == 0 else result.stdout + result.stderr


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    (build / "tidy").mkdir(exist_ok=True)
    entries = json.loads((build / "compile_commands.json").read_text())
    wanted = [entry for entry in entries if all(part in entry["file"] for part in sys.argv[2:])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objections = "".join(pool.map(lambda pair: tidy(build, *pair), enumerate(wanted)))
    print(objections, end="")
    return 1 if objections else 0


if __name__ == "__main__":
    sys.exit(main())
