import os
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import ROOT, generate, launch, read, refusal, run, write
from results import COMMANDS, make_data, make_results

READERS = {
    "gram": "fit {}",
    "dataset": "gram {}",
    "model": "predict {} new",
    "pca": "predict {} new",
    "cv": "predict {} xor.csv",
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    os.chdir(folder)
    make_results(ranks=3)
    return folder


def array_names(path):
    names = []
    with h5py.File(path) as file:
        file.visititems(lambda name, item: names.append(name) if getattr(item, "size", 0) else None)
    return names


def change_one_entry(path, name):
    with h5py.File(path, "r+") as file:
        array = file[name]
        place = tuple(size // 2 for size in array.shape)
        if array.dtype == object:
            array[place] = array[place] + b"x"
        else:
            array[place] = (
                np.nextafter(array[place], np.inf) if array.dtype.kind == "f" else array[place] + 1
            )


@pytest.mark.parametrize("kind", COMMANDS)
def test_one_changed_entry_shows_in_any_array(made, kind):
    shutil.copytree(made, ".", dirs_exist_ok=True)
    assert run("verify", f"{kind}.h5", ranks=2)["kind"] == kind
    for name in array_names(f"{kind}.h5"):
        change_one_entry(shutil.copy(f"{kind}.h5", "bad.h5"), name)
        assert f"/{name} does not match" in refusal("verify", "bad.h5")


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("damage", ["entry", "attribute", "truncated", "newer"])
def test_every_reader_refuses_a_bad_file(made, kind, damage):
    shutil.copytree(made, ".", dirs_exist_ok=True)
    bad = f"{kind}.h5"
    if damage == "entry":
        change_one_entry(bad, array_names(bad)[0])
    elif damage == "truncated":
        os.truncate(bad, Path(bad).stat().st_size - 1)
    else:
        with h5py.File(bad, "r+") as file:
            file.attrs.update({"format_version": 2} if damage == "newer" else {"kernel": "wl(h=9)"})
    for line in (READERS[kind] + " -o out.h5", "info {}", "verify {}", "report {}"):
        assert bad in refusal(*line.format(bad).split())


@pytest.mark.parametrize("options", [["-k", "wl", "--dtype", "float32"], ["-k", "random_walk"]])
def test_checksums_do_not_depend_on_the_grid(options):
    data, sums = generate("data", 70), set()
    for ranks, grid in ((1, "1x1"), (4, "2x2"), (3, "3x1")):
        run(
            "gram",
            data,
            *options,
            "--grid",
            grid,
            "--block-size",
            8,
            "-o",
            "K.h5",
            "--force",
            ranks=ranks,
        )
        with h5py.File("K.h5") as file:
            sums |= {
                line for line in file.attrs["checksums"].splitlines() if line.startswith("/K ")
            }
    assert len(sums) == 1


def test_entries_are_computed_again_from_the_data():
    train, new = generate("train", 90), generate("new", 7, seed=1)
    run("gram", new, "--against", train, "-k", "gaussian(wl)", "--distance", "-o", "K.h5")
    assert (
        run("verify", "K.h5", "--data", new, "--against", train, ranks=2)["entries_recomputed"]
        == 7 * 64
    )
    assert "was not made from" in refusal("verify", "K.h5", "--data", train)
    assert "--against" in refusal("verify", "K.h5", "--data", new)


def test_a_result_that_left_samples_out_still_matches_its_data():
    data = write("data.csv", "smiles,y / CC,1 / C1C,2 / CCC, / CCO,4 / CCN,5 / CO,6.5 / CS,3")
    write("other.csv", "smiles,y / CC,1 / C1C,2 / CCC, / CCO,4 / CCN,5 / CN,6.5 / CF,3")
    for line in ("fit {} -o a.h5", "cv {} --folds 2 --test 0.2 -o b.h5", "predict a.h5 {} -o c.h5"):
        run(*line.format(data).split(), "--skip-invalid")
        check = ["verify", line.split()[-1], "--skip-invalid", "--data"]
        assert run(*check, data, ranks=2)["bytes"] > 0
        assert "was not made from" in launch(*check, "other.csv").stderr


def test_files_of_format_version_1_still_open():
    stored = ROOT / "tests/fixtures/version1"
    make_data()
    for kind in COMMANDS:
        assert run("verify", stored / f"{kind}.h5")["kind"] == kind
        assert run("report", stored / f"{kind}.h5", "-o", f"{kind}.html")["kind"] == kind
    run(
        *COMMANDS["prediction"].replace("model.h5", str(stored / "model.h5")).split(),
        "-o",
        "p.h5",
        ranks=2,
    )
    for name in ("prediction", "std", "explain/contribution"):
        assert np.allclose(read("p.h5", name), read(stored / "prediction.h5", name))
    run("gram", stored / "dataset.h5", "-k", "wl(h=2)", "-o", "K.h5")
    assert (read("K.h5", "K") == read(stored / "gram.h5", "K")).all()
    assert run("fit", stored / "gram.h5", "-o", "model.h5")["n"] == 12
    run("predict", stored / "pca.h5", stored / "dataset.h5", "-o", "scores.h5")
    assert np.allclose(read("scores.h5", "scores"), read(stored / "pca.h5", "scores"))
    assert (
        run("predict", stored / "cv.h5", "xor.csv", "-o", "classes.h5")["metrics"]["accuracy"] == 1
    )
