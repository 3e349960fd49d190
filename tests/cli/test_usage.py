import os
from pathlib import Path

import pytest
from program import generate, refusal, run


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "no command"),
        ("grem data", "the nearest is 'gram'"),
        ("gram data", "--output is required"),
        ("gram data -o out --colour", "--colour"),
        ("gram data -o out -k wl_ao", "the nearest name is 'wl_oa'"),
        ("gram data -o out -k 1e200*wl*1e200", "too large"),
        ("gram data -o out -k 1e60*wl --dtype float32", "float32 cannot hold"),
        ("gram data -o out --dtype half", "float64 or float32"),
        ("gram data -o out --grid 2x2", "does not arrange 2 ranks"),
        ("gram data -o out --block-size 0", "at least 1"),
        ("gram data -o out --threads 0", "--threads"),
        ("gram data -o out --memory lots", "900M"),
        ("gram data -o out --head -3", "--head"),
        ("gram data -o out --head 3 --sample 3", "not both"),
        ("gram data -o out -k spectrum", "needs strings"),
        ("gram data -o out -k wl*gaussian", "needs vectors"),
        ("gram data -o out --format xls", "no format 'xls'"),
        ("gram data -o out --vertex-labels colour", "not 'colour'"),
        ("gram data/data_A.txt -o out", "give its folder"),
        ("convert data -o out.csv", "and not .csv"),
        ("fit data -o out --alpha -1", "not negative"),
        ("fit data -o out --alpha nan", "finite"),
        ("fit data -o out --alpha 1 --lambda 1", "not both"),
        ("fit data -o out --learner forest", "no learner 'forest'"),
        ("fit data -o out --class-weight balanced", "need classes"),
        ("pca data -o out --components 0", "at least 1"),
        ("predict data data -o out", "give the model first"),
        ("generate proteins -o out", "molecules"),
    ],
)
def test_wrong_usage_gets_one_error(line, words):
    generate("data", 5)
    assert words in refusal(*line.split(), ranks=2)


def test_every_listed_kernel_runs_with_its_listed_defaults():
    Path("data.jsonl").write_text(
        '{"nodes": [{"id": 0, "attributes": [1]}], "links": [], "graph": {"a": 2, "text": "abcd"}}'
    )
    options = ["--vector-columns", "a", "--string-column", "text"]
    listed = {entry["name"]: entry["signature"] for entry in run("kernels")["kernels"]}
    assert listed.pop("precomputed") and {"wl", "wl_oa", "normalize"} <= set(listed)
    for name, signature in listed.items():
        kernels = [name + ("(wl)" if "(K" in signature else ""), signature.replace("(K", "(wl")]
        summaries = [
            run("gram", "data.jsonl", "-k", k, *options, "-o", "K.h5", "--force") for k in kernels
        ]
        assert summaries[0]["kernel"] == summaries[1]["kernel"]


def test_threads_follow_the_cores_that_a_rank_is_given():
    data = generate("data", 5)
    cores = os.sched_getaffinity(0)

    def threads(**how):
        return run("gram", data, "-o", "K.h5", "--force", **how)["threads"]

    assert threads(env={"OMP_NUM_THREADS": ""}) == len(cores)
    assert threads(before=["taskset", "-c", min(cores)]) == 1
    unbound = {"OMPI_MCA_hwloc_base_binding_policy": "none", "OMP_NUM_THREADS": ""}
    assert threads(ranks=2, env=unbound) == max(1, len(cores) // 2)
