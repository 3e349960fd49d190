import re

import pytest
from program import ROOT

LAYERS = [
    "core",
    "parallel",
    "linalg",
    "store",
    "data",
    "kernels",
    "gram",
    "learn",
    "report",
    "commands",
    "cli",
]
FENCES = {
    r"\bMPI_[A-Z][a-z_]+\(|<mpi\.h>": "parallel",
    r"lapack\.hpp|Cblacs|\bp?[ds](gem[mv]|syrk|syev.|potr.|trs[mv])_": "linalg",
    r"\bH5[A-Za-z]\w+\(|<hdf5\.h>|hdf5_handle\.hpp": "store",
    r"RDKit::|pugi::|<archive\.h>": "data",
    r"CLI::": "cli",
}
SOURCES = {
    path: (path.relative_to(top).parts[0], path.read_text())
    for top in (ROOT / "src", ROOT / "include/gramtile")
    for path in top.rglob("*.?pp")
}


def test_a_layer_includes_only_those_before_it():
    for path, (layer, text) in SOURCES.items():
        for used in re.findall(r'#include "(?:gramtile/)?(\w+)/', text):
            assert LAYERS.index(used) <= LAYERS.index(layer), path


@pytest.mark.parametrize(("pattern", "layer"), FENCES.items())
def test_a_library_stays_behind_its_fence(pattern, layer):
    code = {path: (own, re.sub(r"//.*", "", text)) for path, (own, text) in SOURCES.items()}
    assert {own for own, text in code.values() if re.search(pattern, text)} == {layer}


def test_public_headers_need_only_the_standard_library():
    for path in (ROOT / "include").rglob("*.hpp"):
        for header in re.findall(r"#include (\S+)", path.read_text()):
            assert re.fullmatch(r'<\w+>|"gramtile/.*"', header), path
