from pathlib import Path

import pytest
from program import SANITIZED, generate, refusal, run


@pytest.mark.parametrize("job", ["gram", "fit", "pca"])
def test_planned_memory_and_disk_cover_the_real_job(job):
    data = generate("data", 6000)
    planned = run("plan", data, "--job", job, "--ranks", 2)
    real = run(job, data, "-o", "out.h5", ranks=2)
    assert planned["fits"] and planned.get("solver") == real.get("solver")
    assert (planned["grid"], planned["block_size"]) == (real["grid"], real["block_size"])
    assert SANITIZED or 1 <= planned["memory_bytes_per_rank"] / real["peak_memory_bytes"] <= 1.5
    assert 0.8 <= planned["output_bytes"] / Path("out.h5").stat().st_size <= 1.5


def test_the_fewest_nodes_fit_and_one_fewer_does_not():
    job = [
        "plan",
        generate("data", 200),
        "--job",
        "fit",
        "--count",
        1000000,
        "--ranks-per-node",
        64,
        "--memory-per-node",
        "256G",
    ]
    first = run(*job)
    nodes = first["fewest_nodes_for_cholesky"]
    assert first["solver"] == "iterative" and 8e12 / 2**38 < nodes < 2 * 8e12 / 2**38
    assert run(*job, "--ranks", 64 * (nodes + 1))["solver"] == "cholesky"
    assert not run(*job, "--ranks", 64 * (nodes - 2), "--solver", "cholesky")["fits"]
    assert "does not fit" in refusal(
        *job, "--solver", "cholesky", "-o", "m.h5", "--sbatch", "job.slurm"
    )


def test_every_job_has_a_plan():
    data = generate("data", 50)
    run("fit", data, "-o", "model.h5")
    for line in (
        "model.h5 data --job predict --std",
        "data --job cv -k wl(h=1..3) --nested 3",
        "data --against data -k random_walk",
    ):
        summary = run("plan", *line.split(), "--count", 5000, ranks=2)
        assert summary["n"] == 5000 and summary["estimated_seconds"] > 0
    assert "-o" in refusal("plan", data, "--sbatch", "job.slurm")
    assert "--job takes" in refusal("plan", data, "--job", "info")


@pytest.mark.parametrize(("ranks", "grid"), [(1, "1x1"), (4, "2x2"), (9, "3x3"), (16, "4x4")])
def test_what_a_rank_sends_falls_with_the_grid(ranks, grid):
    n, data = 4000, generate("data", 4000)
    run("features", data, "-k", "wl", "-o", "X.h5")
    features = 16 * next(
        a["shape"][0] for a in run("info", "X.h5")["arrays"] if a["name"] == "/data"
    )
    summary = run("fit", data, "-k", "tanimoto(wl)", "--grid", grid, "-o", "model.h5", ranks=ranks)
    assert summary["sent_bytes"] <= 3 * features * 2 / int(grid[0]) + 30 * 8 * n
    assert summary["largest_message_bytes"] < 2**31
