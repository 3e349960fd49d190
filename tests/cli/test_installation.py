import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from program import MPIRUN, PROGRAM, ROOT, SANITIZED, generate, refusal, run, write

BUILD = Path(PROGRAM).parents[1]


def shell(*words, **how):
    result = subprocess.run(
        list(map(str, words)), capture_output=True, text=True, stdin=subprocess.DEVNULL, **how
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def blocks(page, *languages):
    """The code blocks in these languages, in order. A comment before one may exempt it."""
    found = re.findall(
        r"(<!-- not run[^>]*-->\n)?```(\w*)\n(.*?)```", (ROOT / page).read_text(), re.S
    )
    return [
        (language, code) for exempt, language, code in found if language in languages and not exempt
    ]


def test_an_installation_can_be_moved_and_linked_to():
    shell("cmake", "--install", BUILD, "--prefix", "first")
    prefix = Path("first").rename("moved").resolve()
    program = prefix / "bin/gramtile"
    assert str(BUILD) not in shell("ldd", program)
    shell(*MPIRUN, "-np", 2, program, "generate", "molecules", "--count", 30, "-o", "train")
    for path in (
        "share/man/man1/gramtile.1",
        "share/gramtile/jobs/fit.slurm",
        "share/gramtile/jobs/launch.sh",
    ):
        assert (prefix / path).is_file()

    Path("CMakeLists.txt").write_text(blocks("docs/library.md", "cmake")[0][1])
    Path("main.cpp").write_text(blocks("docs/library.md", "cpp")[0][1])
    flags = ["-DCMAKE_CXX_FLAGS=-fsanitize=address,undefined"] if SANITIZED else []
    shell("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", *flags)
    shell("cmake", "--build", "build")
    shell(*MPIRUN, "-np", 2, "build/my_program")
    assert run("info", "model.h5")["n"] == 30


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pre", ["predict"]),
        ("cv --nes", ["--nested"]),
        ("fit --learner s", ["svm"]),
        ("gram --ou", ["--output"]),
    ],
)
def test_completion(line, expected):
    script = f"""source {ROOT}/cmake/completion.sh
        COMP_WORDS=(gramtile {line}) COMP_CWORD={len(line.split())}
        _gramtile {PROGRAM} "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}" """
    assert shell("bash", "-c", script).split() == expected


def test_the_manual_has_every_command_and_flag():
    commands = re.findall(r"^  ([a-z]+) ", shell(PROGRAM, "--help"), re.M)
    reference, man_page = (
        (ROOT / "docs" / name).read_text() for name in ("commands.md", "gramtile.1")
    )
    assert len(commands) == 14
    for command in commands:
        described = shell(PROGRAM, command, "--help")
        assert f"Example:\n  gramtile {command} " in described
        assert f"`{command}" in reference and re.search(rf"^\.BI? {command}\b", man_page, re.M)
        assert not {
            flag for flag in re.findall(r"--[A-Za-z-]+", described) if flag not in reference
        }


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_manuals_examples_run_as_written(page):
    shutil.copytree(ROOT / "docs/examples", "docs/examples")
    path = f"{Path(PROGRAM).parent}:/usr/bin:{os.environ['PATH']}"
    examples = blocks(page, "sh", "python")
    assert len(examples) >= 2
    for language, code in examples:
        shell(
            *(["bash", "-e"] if language == "sh" else ["python3"]),
            "-c",
            code,
            env={**os.environ, "PATH": path},
        )
    assert list(Path().glob("*.html"))


def test_the_manuals_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
            ], (page, anchor)


def test_a_configuration_file_gives_way_to_the_command_line():
    data = generate("data", 20)
    write(
        "job.toml",
        "# all / kernel = 'wl(h=1, edge_labels=false)' # why / output = out.h5 / force = true / "
        "[cv] / alpha = [0.5, 7] / folds = 4 / [fit] / alpha = 3 / no_intercept = false",
    )
    summary = run("fit", data, "--config", "job.toml", ranks=2)
    assert (summary["kernel"], summary["alpha"]) == ("wl(h=1, edge_labels=false)", 3)
    assert "--alpha 3" in run("info", "out.h5")["command"]
    summary = run("cv", data, "--folds", 2, "-k", "wl(h=2)", "--config=job.toml")
    assert summary["folds"] == 2 and summary["alpha"] in (0.5, 7) and "h=2" in summary["kernel"]
    for text, words in [
        ("alfa = 1", "line 1: fit has no option 'alfa'; the nearest is 'alpha'"),
        ("alpha", "name = value"),
        ("[fitt]", "no command"),
        ("force = maybe", "true or false"),
        ("kernel = 'wl", "name = value"),
    ]:
        assert words in refusal("fit", data, "--config", write("bad.toml", text))
