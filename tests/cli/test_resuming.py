import os
import random
import re
import shutil
import signal
import threading
import time
from pathlib import Path

import pytest
from interruptions import (
    JOBS,
    kill_and_resume,
    make_inputs,
    ranks_of,
    require_right,
    send,
    start,
    wait_for,
)
from program import csv_rows, launch, refusal, run

STATE = Path("out.h5.checkpoint/state")


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    os.chdir(folder)
    make_inputs()
    return folder


@pytest.fixture(autouse=True)
def beside_inputs(inputs, in_empty_folder):
    for path in inputs.iterdir():
        Path(path.name).symlink_to(path)


def stopped(line, ranks=2, output="out.h5"):
    """Starts a job, and asks it to stop after its first checkpoint. Returns its words."""
    words = [*line.split(), "-o", output]
    job = start([*words, "--checkpoint-seconds", 0], ranks)
    assert wait_for(job, f"{output}.checkpoint/state")
    send(ranks_of(job), signal.SIGUSR1)
    printed, errors = job.communicate(timeout=60)
    assert (job.returncode, printed, errors.count("stopped:")) == (75, "", 1)
    assert not Path(output).exists()
    return words


@pytest.mark.parametrize("name", JOBS)
def test_a_stopped_job_resumes_on_other_ranks(name):
    summary = run(*stopped(JOBS[name][0]), ranks=3)
    assert 0 < summary["resumed_fraction"] <= 1
    require_right(name)
    assert not list(Path().glob("out.h5*"))


@pytest.mark.parametrize("name", ["iterative", "pca", "svm", "logistic"])
def test_a_solver_goes_on_from_its_own_state(name):
    words = [*JOBS[name][0].split(), "-o", "out.h5"]

    def residual_at_limit(limit, ranks):
        options = ["--max-iterations", limit, "--checkpoint-seconds", 0]
        result = launch(*words, *options, ranks=ranks)
        assert result.returncode == 1, result.stderr
        return float(re.search(r"its residual is (\S+),", result.stderr)[1])

    # With no passes left, the second job repeats just the step at which the first one failed.
    assert residual_at_limit(6, ranks=2) == pytest.approx(residual_at_limit(1, ranks=3), rel=0.3)
    assert run(*words)["resumed_fraction"] > 0
    require_right(name)


@pytest.mark.parametrize("name", ["gram", "predict", "cv", "iterative"])
def test_a_killed_job_ends_with_the_right_result(name):
    fraction = kill_and_resume(name, random.Random(name), 0.3)
    assert fraction is None or 0 <= fraction <= 1


def test_a_table_of_predictions_has_each_row_once():
    run(*stopped(JOBS["predict"][0], output="out.csv"))
    assert [row[0] for row in csv_rows("out.csv")] == ["id", *map(str, range(1, 5001))]


def test_a_job_stops_from_inside_scalapack():
    job = start(["pca", "large", "--components", "all", "-o", "out.h5"], 2)
    assert wait_for(job, "out.h5.partial")
    time.sleep(1.5)
    job.send_signal(signal.SIGUSR1)
    job.communicate(timeout=15)
    assert job.returncode == 75 and not Path("out.h5").exists()


def test_only_the_same_job_takes_a_checkpoint():
    shutil.copytree("small", "copy")
    words = stopped("gram copy -k random_walk")
    assert "--force to discard" in refusal("gram", "copy", "-k", "wl", "-o", "out.h5")
    labels = Path("copy/small_node_labels.txt")
    original = labels.read_text()
    labels.write_text("9" + original[1:])
    assert "--force to discard" in refusal(*words)
    labels.write_text(original)
    assert run(*words, "--force")["resumed_fraction"] > 0
    Path("out.h5").unlink()
    stopped("gram copy -k random_walk")
    assert run("gram", "copy", "-k", "wl", "-o", "out.h5", "--force")["resumed_fraction"] == 0


@pytest.mark.parametrize(
    ("name", "victim"),
    [
        ("gram", "out.h5.partial"),
        ("gram", str(STATE)),
        ("predict", "*/rows.spool"),
        ("assembly", "*/matrix-*.spool"),
    ],
)
def test_a_checkpoint_is_not_trusted_beyond_its_data(name, victim):
    words = stopped(JOBS[name][0])
    os.truncate(next(Path().glob(victim)), 100)
    assert run(*words)["resumed_fraction"] == 0
    require_right(name)


def test_a_running_job_is_never_overridden():
    job = start(["gram", "small", "-k", "random_walk", "-o", "out.h5"], 1)
    assert wait_for(job, "out.h5.partial.lock")
    send(ranks_of(job), signal.SIGSTOP)
    error = refusal("gram", "small", "-o", "out.h5", "--force")
    send(ranks_of(job), signal.SIGCONT)
    job.communicate(timeout=60)
    assert "another job" in error and job.returncode == 0


def test_a_job_on_another_host_is_known_by_its_heartbeat():
    lock, done = Path("out.h5.partial.lock"), threading.Event()
    lock.write_text("host far, job 7, process 1, beat 0\n")

    def beat():
        while not done.wait(0.2):
            with lock.open("r+") as file:
                file.write(f"host far, job 7, process 1, beat {time.time()}\n")

    beating = threading.Thread(target=beat)
    beating.start()
    job = start(["gram", "small", "-o", "out.h5", "--force"], 1)
    _, errors = job.communicate(timeout=60)
    done.set()
    beating.join()
    assert job.returncode == 2 and "host far, job 7" in errors
    assert run("gram", "small", "-o", "out.h5")["n"] == 500
    assert not lock.exists()
