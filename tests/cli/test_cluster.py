"""Real SLURM on loopback, and two hosts in network namespaces. Both need root."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
from program import PROGRAM, ROOT, generate, read, run, shared

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="a test cluster needs root")


def need(*programs):
    if not all(shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin") for name in programs):
        pytest.skip(f"needs {', '.join(programs)}")


@pytest.fixture(scope="module")
def slurm():
    """A function that runs a command of SLURM's, and returns what it prints."""
    need("slurmctld", "slurmd", "sbatch", "munged", "ss")
    script = shared("cluster/slurm.sh")
    with tempfile.TemporaryDirectory() as folder:
        started = subprocess.run(["bash", script, "start", folder], capture_output=True, text=True)
        if started.returncode != 0:
            pytest.skip(f"SLURM cannot start here: {started.stderr}")
        base = {**os.environ, "SLURM_CONF": f"{folder}/slurm.conf", "GRAMTILE": PROGRAM}

        def command(*words, **settings):
            return subprocess.run(
                words,
                env=base | settings,
                check=True,
                stdout=subprocess.PIPE,
                text=True,
                timeout=200,
            ).stdout.strip()

        yield command
        subprocess.run(["bash", script, "stop", folder], check=True)


def wait_until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline, logs()
        time.sleep(0.02)


def logs():
    return "".join(path.read_text() for path in Path().glob("slurm-*.out"))


def test_every_job_script_makes_a_verified_result(slurm):
    data = str(generate("my data", 60))
    run("fit", data, "-o", "trained.h5")
    for launcher in ("srun", "mpirun"):
        for script in sorted((ROOT / "jobs").glob("*.slurm")):
            if script.stem != "sweep" or launcher == "srun":
                slurm(
                    "sbatch",
                    "--ntasks-per-node=2",
                    "--mem=2G",
                    script,
                    "--head",
                    "50",
                    DATA=data,
                    LAUNCHER=launcher,
                    MODEL="trained.h5",
                    OUTPUT=f"{script.stem}-{launcher}.h5",
                )
    run(
        "plan",
        data,
        "--job",
        "fit",
        "-k",
        "wl(h=2) + 1",
        "--head",
        50,
        "--ranks",
        2,
        "--threads",
        2,
        "-o",
        "plan-ned.h5",
        "--sbatch",
        "planned.slurm",
    )
    slurm("sbatch", "planned.slurm")
    wait_until(lambda: not slurm("squeue", "-h"))
    results = list(Path().glob("*-*.h5"))
    assert len(results) == 2 * 5 + 3 + 1, logs()
    for result in results:
        run("verify", result)
        assert (run("info", result)["summary"]["ranks"], run("info", result)["n"]) == (2, 50)


@pytest.mark.parametrize("launcher", ["srun", "mpirun"])
def test_a_signalled_job_is_requeued_and_finishes(slurm, launcher):
    data = str(generate("data", 1100))
    job = slurm(
        "sbatch",
        "--parsable",
        "--ntasks-per-node=2",
        ROOT / "jobs/gram.slurm",
        "--checkpoint-seconds",
        "0",
        DATA=data,
        KERNEL="random_walk",
        LAUNCHER=launcher,
    )
    wait_until(Path("K.h5.checkpoint/state").exists)
    slurm("scancel", "--batch", "--signal=USR1", job)
    wait_until(lambda: "Requeueing" in logs())
    run("gram", data, "-k", "random_walk", "-o", "undisturbed.h5")
    wait_until(lambda: not slurm("squeue", "-h"))
    assert run("info", "K.h5")["summary"]["resumed_fraction"] > 0
    assert np.array_equal(read("K.h5", "K"), read("undisturbed.h5", "K"))


def test_a_job_whose_checkpoint_stood_still_is_not_requeued(slurm):
    stand_in = Path("stops").resolve()
    stand_in.write_text("#!/bin/sh\nexit 75\n")
    stand_in.chmod(0o755)
    script = f"source {ROOT}/jobs/launch.sh; run_gramtile out.h5"
    slurm("sbatch", "--wrap", f"bash -c '{script}'", GRAMTILE=str(stand_in))
    wait_until(lambda: not slurm("squeue", "-h"))
    assert logs().count("not requeued") == 1


def test_two_hosts_give_the_results_of_one():
    need("ip", "unshare")
    launcher = ["bash", shared("cluster/two-hosts.sh")]
    plain = {name: value for name, value in os.environ.items() if name != "OMPI_MCA_btl"}
    if (
        subprocess.run(
            [*launcher, "true"], env=plain, stdin=subprocess.DEVNULL, capture_output=True
        ).returncode
        != 0
    ):
        pytest.skip("network namespaces are not available")
    data = generate("data", 300)
    for command, array in (("gram", "K"), ("cv", "out_of_fold"), ("pca", "scores")):
        run(command, data, "-o", "one.h5", "--force")
        subprocess.run(
            [*launcher, PROGRAM, command, data, "-o", "two.h5", "--force", "--quiet"],
            env=plain,
            stdin=subprocess.DEVNULL,
            check=True,
            timeout=120,
        )
        run("verify", "two.h5")
        assert np.allclose(
            read("two.h5", array),
            read("one.h5", array),
            rtol=0,
            atol=0 if command == "gram" else 1e-8,
        )
