"""Stops or kills jobs, and resumes them. `python3 interruptions.py 100` does so a hundred times."""

import contextlib
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from program import MPIRUN, PROGRAM, generate, read, run

# The command, the array to compare, and how closely.
JOBS = {
    "gram": ("gram large -k wl(h=4) --dtype float32 --block-size 32", "K", 0),
    "costly gram": ("gram small -k random_walk", "K", 0),
    "predict": ("predict model.h5 large --neighbours 2", "prediction", 1e-9),
    "cv": ("cv small -k tanimoto(wl_oa(h=1..4))", "candidate_scores", 1e-9),
    "iterative": (
        "fit large --head 3000 -k tanimoto(wl_oa) --alpha 0.1 --solver iterative --tolerance 1e-11",
        "dual_coef",
        1e-7,
    ),
    "mixed": (
        "fit large --head 3000 -k tanimoto(wl_oa) --alpha 0.1 --solver mixed --tolerance 1e-11",
        "dual_coef",
        1e-7,
    ),
    "pca": (
        "pca large --head 3000 -k tanimoto(wl_oa) --solver iterative --tolerance 1e-11",
        "scores",
        1e-7,
    ),
    "svm": (
        "fit classes -k tanimoto(wl_oa) --learner svm --C 30 --tolerance 1e-9",
        "intercept",
        1e-6,
    ),
    "logistic": (
        "fit classes -k tanimoto(wl_oa) --learner logistic --tolerance 1e-9",
        "intercept",
        1e-4,
    ),
    "assembly": ("fit small -k normalize(random_walk)", "dual_coef", 1e-9),
}


def make_inputs():
    generate("large", 5000)
    generate("small", 500, seed=1)
    generate("classes", 2000, seed=2)
    values = np.loadtxt("classes/classes_graph_attributes.txt")
    Path("classes/classes_graph_attributes.txt").unlink()
    np.savetxt("classes/classes_graph_labels.txt", values > np.median(values), "%d")
    run("fit", "large", "-k", "wl", "--solver", "iterative", "-o", "model.h5")


def start(words, ranks):
    command = [*MPIRUN, "-np", str(ranks), PROGRAM, *map(str, words), "--json"]
    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def ranks_of(job):
    found = subprocess.run(["pgrep", "--parent", str(job.pid)], capture_output=True, text=True)
    return [int(pid) for pid in found.stdout.split()]


def wait_for(job, path):
    """Returns whether the path appeared while the job ran."""
    while job.poll() is None and not Path(path).exists():
        time.sleep(0.001)
    return job.poll() is None


def send(pids, number):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def require_right(name):
    line, array, tolerance = JOBS[name]
    expected = f"{name}.h5"
    if not Path(expected).exists():
        assert run(*line.split(), "-o", expected)["resumed_fraction"] == 0
    run("verify", "out.h5")
    assert np.allclose(read("out.h5", array), read(expected, array), rtol=0, atol=tolerance)
    Path("out.h5").unlink()


def kill_and_resume(name, draw, seconds):
    """Kills it once or twice within so many seconds. Returns what was resumed, or None."""
    words = [*JOBS[name][0].split(), "-o", "out.h5", "--checkpoint-seconds", draw.choice([0, 0.02])]
    counts = draw.sample([1, 2, 3, 4], 3)
    for ranks in counts[: draw.choice([1, 2])]:
        job = start(words, ranks)
        while job.poll() is None and len(ranks_of(job)) < ranks:
            pass
        wait_for(job, "out.h5.partial")
        time.sleep(draw.uniform(0, seconds))
        victims = ranks_of(job)
        send(draw.choice([victims, victims[-1:], victims[:1]]), signal.SIGKILL)
        job.communicate(timeout=60)
        if Path("out.h5").exists():
            require_right(name)
            return None
    summary = run(*words, ranks=counts[2])
    require_right(name)
    assert not list(Path().glob("out.h5*"))
    return summary["resumed_fraction"]


def main(count):
    make_inputs()
    seconds = {}
    for name, (line, _, _) in JOBS.items():
        seconds[name] = run(*line.split(), "-o", f"{name}.h5", ranks=2)["seconds"]["total"]
    fractions, seed = [], 0
    while len(fractions) < count:
        name = list(JOBS)[len(fractions) % len(JOBS)]
        fraction = kill_and_resume(name, random.Random(seed := seed + 1), seconds[name])
        for leftover in Path().glob("out.h5*"):
            subprocess.run(["rm", "-r", leftover], check=True)
        if fraction is not None:
            fractions.append(fraction)
    print(
        json.dumps(
            {
                "killed and right": count,
                "used a checkpoint": sum(f > 0 for f in fractions),
                "finished first": seed - count,
            }
        )
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(int(sys.argv[1]))
