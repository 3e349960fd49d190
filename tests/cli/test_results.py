"""What result files hold, and what happens to them when something goes wrong."""

import json
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import generate, gram, launch, read, refusal, run, succeed, write_chains

ROOT_ATTRIBUTES = {"kernel", "command", "version", "data_fingerprint", "created"}


@pytest.fixture
def data():
    return generate("data", 30)


@pytest.mark.parametrize(
    ("command", "kind", "arrays"),
    [
        (["gram"], "gram", {"K": (30, 30), "row_ids": (30,), "column_diagonal": (30,)}),
        (["fit"], "model", {"dual_coef": (30, 1), "intercept": (1,), "output_names": (1,)}),
        (["pca"], "pca", {"scores": (30, 10), "eigenvalues": (10,), "targets": (30, 1)}),
        (["predict", "model.h5"], "prediction", {"prediction": (30, 1), "ids": (30,)}),
    ],
)
def test_layout(data, command, kind, arrays):
    run("fit", data, "-o", "model.h5")
    summary = run(*command, data, "-o", "a result:1.h5", ranks=2)
    assert set(summary["seconds"]) == {"read", "features", "tiles", "solve", "write", "total"}
    assert (summary["n"], summary["ranks"], np.prod(summary["grid"])) == (30, 2, 2)
    assert summary["peak_memory_bytes"] > 0
    with h5py.File("a result:1.h5") as file:
        attributes = dict(file.attrs)
        assert all(isinstance(attributes[name], str) for name in ROOT_ATTRIBUTES)
        assert [attributes[name] for name in ("kind", "format_version", "complete")] == [kind, 1, 1]
        assert attributes["kernel"] == "wl_oa(h=3, edge_labels=true)"
        assert "-o 'a result:1.h5'" in attributes["command"]
        assert json.loads(attributes["summary"]) == summary
        assert {name: file[name].shape for name in arrays} == arrays

        def check_axes(name, item):
            if isinstance(item, h5py.Dataset):
                assert len(item.attrs["dimensions"].split(",")) == item.ndim, name

        file.visititems(check_axes)
    described = run("info", "a result:1.h5", ranks=2)
    assert (described["kind"], described["n"]) == (kind, 30)


def test_against_has_both_sides_diagonals_and_fingerprints(data):
    new = generate("new", 9, seed=1)
    run("gram", data, "-k", "wl", "-o", "data.h5")
    run("gram", new, "--head", 4, "--against", data, "-k", "wl", "-o", "both.h5", ranks=3)
    assert read("both.h5", "K").shape == (4, 30)
    assert np.array_equal(read("both.h5", "row_diagonal"), gram(new, "wl").diagonal()[:4])
    assert np.array_equal(read("both.h5", "column_diagonal"), read("data.h5", "K").diagonal())
    with h5py.File("data.h5") as square, h5py.File("both.h5") as both:
        assert both.attrs["column_fingerprint"] == square.attrs["data_fingerprint"]
        assert both.attrs["data_fingerprint"] != square.attrs["data_fingerprint"]


def test_float32_is_the_rounded_matrix(data):
    single = gram(data, "normalize(wl)", "--dtype", "float32", "--grid", "1x2", ranks=2)
    assert single.dtype == np.float32
    assert np.array_equal(single, gram(data, "normalize(wl)").astype(np.float32))
    assert (single.diagonal() == 1).all()


def test_generated_data_is_the_same_on_any_ranks(data):
    Path("other").mkdir()
    run("generate", "molecules", "--count", 30, "-o", "other/data/", ranks=4)
    for path in data.iterdir():
        assert path.read_bytes() == ("other" / path).read_bytes()


@pytest.mark.parametrize("ranks", [1, 3])
def test_nothing_is_overwritten_by_accident(data, ranks):
    Path("old.h5").write_text("precious")
    assert "--force" in refusal("gram", data, "-o", "old.h5", ranks=ranks)
    assert "no folder" in refusal("gram", data, "-o", "absent/K.h5", ranks=ranks)
    assert "input" in refusal("gram", data, "-o", data / "data_A.txt", "--force", ranks=ranks)
    # A forced job that is then refused leaves the old file too.
    assert "memory" in refusal(
        "fit", data, "-o", "old.h5", "--force", "--memory", "1M", ranks=ranks
    )
    run("fit", data, "-o", "old.h5", "--force", ranks=ranks)
    assert "input" in refusal("predict", "old.h5", data, "-o", "old.h5", "--force", ranks=ranks)

    assert "--force" in refusal("generate", "molecules", "-o", data, ranks=ranks)
    run("generate", "molecules", "--count", 2, "-o", data, "--force", ranks=ranks)
    assert run("info", data)["n"] == 2
    (data / "notes.md").write_text("precious")
    assert "notes.md" in refusal("generate", "molecules", "-o", data, "--force", ranks=ranks)


@pytest.mark.parametrize(
    ("line", "remedy"),
    [("fit --solver cholesky", "at least 2 ranks"), ("pca --solver direct", "use 4 ranks")],
)
def test_a_matrix_that_cannot_fit_is_refused(line, remedy):
    command = line.split()
    data = write_chains("T", ["C", "N"] * 25_000, graph_labels=" / ".join("01" * 25_000))
    assert remedy in refusal(*command, data, "-o", "out.h5")
    error = refusal(*command, data, "--head", 20_000, "--memory", "1G", "-o", "out.h5", ranks=2)
    assert "GiB of memory for each rank" in error
    assert "may use 1.0 GiB" in error
    limited = {"SLURM_MEM_PER_NODE": "1024"}
    error = refusal(*command, data, "--head", 20_000, "-o", "out.h5", ranks=2, env=limited)
    assert "may use 512 MiB" in error


@pytest.mark.parametrize("grid", ["3x1", "1x3"])
def test_a_write_that_fails_on_one_rank_ends_all(grid):
    data = generate("data", 2500)
    Path("K.h5").write_text("precious")
    script = '[ "$OMPI_COMM_WORLD_RANK" != 1 ] || ulimit -f 16384; exec "$@"'
    options = ["--grid", grid, "-o", "K.h5", "--force"]
    error = refusal("gram", data, *options, status=1, ranks=3, within=["bash", "-c", script, "-"])
    assert "cannot write K.h5.partial" in error


@pytest.mark.parametrize("size", ["4k", "64k", "256k"])
@pytest.mark.parametrize("command", [["gram"], ["fit"], ["predict", "model.h5"]])
def test_a_full_disk_is_one_error(command, size):
    Path("small").mkdir()
    script = f'mount -t tmpfs -o size={size} tmpfs small && "$@"; status=$?; ls small; exit $status'
    small_disk = ["unshare", "--mount", "sh", "-c", script, "-"]
    if not shutil.which("unshare") or subprocess.run([*small_disk, "true"]).returncode != 0:
        pytest.skip("mounting a small disk needs root")
    run("fit", generate("few", 20), "-o", "model.h5")
    data = generate("data", 1000 if command == ["fit"] else 8000)
    error = refusal(*command, data, "-o", "small/out.h5", status=1, ranks=4, before=small_disk)
    assert "No space left" in error


@pytest.mark.parametrize(
    ("prepare", "status", "words"),
    [("true", 1, "No space left"), ("mount -o remount,ro small", 2, "Read-only file system")],
)
def test_a_disk_that_takes_nothing_leaves_the_older_result(prepare, status, words):
    Path("small").mkdir()
    script = f"""mount -t tmpfs -o size=1m tmpfs small && echo old > small/K.h5 && {prepare} && "$@"
        status=$?; [ "$(cat small/*)" = old ] || exit 9; exit $status"""
    small_disk = ["unshare", "--mount", "sh", "-c", script, "-"]
    if not shutil.which("unshare") or subprocess.run([*small_disk, "true"]).returncode != 0:
        pytest.skip("mounting a small disk needs root")
    command = ["gram", generate("data", 1000), "-o", "small/K.h5", "--force"]
    assert words in refusal(*command, status=status, ranks=4, before=small_disk)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda file: file.attrs.modify("format_version", 99), "upgrade gramtile"),
        (lambda file: file.attrs.pop("complete"), "incomplete"),
        (lambda file: file.attrs.pop("kind"), "gramtile did not write it"),
        (lambda file: file.attrs.modify("kind", "gram"), "is a gram result"),
        (lambda file: file.pop("dual_coef"), "/dual_coef"),
        (lambda file: file["dual_coef"].__setitem__(29, np.nan), "damaged"),
        (lambda file: file["training/edges"].__setitem__((-1, 1), 10**6), "damaged"),
        (lambda file: file["training/vertex_counts"].__setitem__(3, -4), "damaged"),
    ],
)
def test_a_damaged_model_is_refused(data, damage, words):
    run("fit", data, "-o", "model.h5")
    with h5py.File("model.h5", "r+") as file:
        damage(file)
    assert words in refusal("predict", "model.h5", data, "-o", "p.h5", ranks=2)


def test_a_truncated_model_is_refused(data):
    run("fit", data, "-o", "model.h5")
    Path("model.h5").write_bytes(Path("model.h5").read_bytes()[:9000])
    assert "truncated" in refusal("predict", "model.h5", data, "-o", "p.h5", ranks=2)


def test_everything_is_printed_once(data):
    result = succeed("gram", data, "-o", "K.h5", ranks=3)
    assert result.stdout.count("30 graphs") == 1
    assert result.stderr == ""
    assert launch("gram", data, "-o", "quiet.h5", "--quiet").stdout == ""
    assert succeed("--version", ranks=2).stdout.count("gramtile") == 1
