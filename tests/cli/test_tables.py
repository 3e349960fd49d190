"""Tables as people, Windows and spreadsheets save them."""

import csv
import gzip
import io
import random
from pathlib import Path

import numpy as np
import pytest
from program import SANITIZED, csv_rows, gram, read, refusal, run, succeed, write

ROWS = [
    ["name", "smiles", "y"],
    ["éthanol", "CCO", "1.5"],
    ['2,2\'-"bi"; pyridine', "c1ccnc(c1)-c1ccccn1", "-0.125"],
    ["two\nlines", "CC(=O)[O-]", "1234.5"],
    ["gap", "N#N", ""],
]


def table(rows=ROWS, delimiter=",", end="\n", cell=lambda text: text, **dialect):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=end, **dialect)
    writer.writerows([[*row[:-1], cell(row[-1])] for row in rows])
    return text.getvalue()


def with_comma(text):
    return text.replace(".", ",")


SAVED_AGAIN = {
    "semicolons": table(delimiter=";").encode(),
    "tabs": table(delimiter="\t").encode(),
    "crlf": table(end="\r\n").encode(),
    "cr": table().replace("\n", "\r").encode(),
    "all quoted": table(quoting=csv.QUOTE_ALL).encode(),
    "byte-order mark": table().encode("utf-8-sig"),
    "utf-16": table(delimiter="\t", end="\r\n").encode("utf-16"),
    "utf-16 without a mark": table().encode("utf-16-be"),
    "windows-1252": table().encode("cp1252"),
    "gzip": gzip.compress(table().encode()),
    "decimal commas": table(delimiter=";", cell=with_comma).encode(),
    "quoted decimal commas": table(cell=with_comma).encode(),
    "grouped digits": table(cell=lambda text: text.replace("1234", "1,234")).encode(),
    "typographic minus": table(cell=lambda text: text.replace("-", "\u2212")).encode(),
    "missing as a word": table(cell=lambda text: text or "N/A").encode(),
    "stray spaces": table([[f" {cell}\u00a0" for cell in row] for row in ROWS]).encode(),
    "upper-case header": table([[name.upper() for name in ROWS[0]], *ROWS[1:]]).encode(),
    "title rows": ("Assay results, 2024\nSMILES\n\n" + table()).encode(),
    "padded title rows": ("Assay results;;\n;;\n" + table(delimiter=";")).encode(),
    "separator hint": ("sep=;\n" + table(delimiter=";")).encode(),
    "blank rows": (table(ROWS[:2]) + "\n,,\n  \n" + table(ROWS[2:]) + ",,\n\n").encode(),
    "trailing separators": table([[*row, ""] for row in ROWS]).encode(),
    "row numbers": table([[str(i or ""), *row] for i, row in enumerate(ROWS)]).encode(),
    "other order": table([row[::-1] for row in ROWS]).encode(),
}


@pytest.mark.parametrize("content", SAVED_AGAIN.values(), ids=SAVED_AGAIN)
def test_saved_again_gives_the_same_result(content):
    Path("data.csv").write_bytes(content)
    options = ["--target", "y", "--id-column", "name", "-k", "vertex_histogram"]
    run("gram", "data.csv", *options, "-o", "K.h5", ranks=2)
    assert read("K.h5", "K").tolist() == [
        [5, 20, 5, 0],
        [20, 104, 20, 4],
        [5, 20, 6, 0],
        [0, 4, 0, 4],
    ]
    assert read("K.h5", "row_ids") == [row[0] for row in ROWS[1:]]
    np.testing.assert_array_equal(read("K.h5", "targets")[:, 0], [1.5, -0.125, 1234.5, np.nan])


@pytest.mark.parametrize("seed", range(8))
def test_any_cells_that_a_csv_writer_writes_read_back(seed):
    draw = random.Random(seed)
    ids = [
        "x" + "".join(draw.choices(",;\t\"\n é|'#", k=draw.randrange(6))) + "x" for _ in range(40)
    ]
    vectors = [[draw.uniform(-1, 1) * 10 ** draw.randrange(-3, 4) for _ in range(3)] for _ in ids]
    rows = [["id", "a", "b", "c"]] + [[i, *map(repr, v)] for i, v in zip(ids, vectors, strict=True)]
    text = table(rows, delimiter=draw.choice(",;\t"), quoting=draw.choice([0, 1]))
    Path("data.txt").write_text(text, encoding=draw.choice(["utf-8", "utf-16", "cp1252"]))
    run("gram", "data.txt", "--id-column", "id", "-k", "linear", "-o", "K.h5", ranks=1 + seed % 3)
    assert read("K.h5", "row_ids") == ids
    np.testing.assert_allclose(read("K.h5", "K"), np.inner(vectors, vectors), rtol=1e-9)


@pytest.mark.parametrize(
    ("name", "lines", "options", "expected"),
    [
        ("a.smi", "CCO ethanol / CCN amine / CCC propane", [], {"n": 3, "vertices": 9}),
        ("a.smi", "CCO ethyl alcohol / CCN / CCC 1,2-x", ["--id-column", 2], {"n": 3}),
        ("a.smi", "SMILES name y / CCO an alcohol 1 / CCN amine 2.5", ["--target", "y"], {"n": 2}),
        ("a.smi", "C1CC bad / CCO good", [], {"n": 1, "skipped": 1}),
        ("a.csv", "C1CC / CCO / CCN", [], {"n": 2, "skipped": 1}),
        ("a.csv", "CCO,2 / CCN,1.5", ["--target", 2], {"n": 2, "column_names": ["1", "2"]}),
        ("a.csv", "structure,pKa / CCO,16 / CC(=O)O,4.8", [], {"vertices": 7, "targets": ["pKa"]}),
        ("a.csv", "Sex,C,N / F,1,2 / I,3,4", [], {"n": 2, "vector_columns": ["C", "N"]}),
        ("a.csv", ",a,b / 0,1,2 / 1,3,4", [], {"vector_columns": ["a", "b"]}),
        (
            "a.csv",
            "a,b,c,d / 1,2,3,4",
            ["--vector-columns", "d,A:b"],
            {"vector_columns": list("dab")},
        ),
        ("a.csv", "Report / CCO,2 / CCN,1.5 / CCC,3", [], {"n": 3, "targets": ["2"]}),
        ("a.csv", "a,b / \u22122.125,\uff11 / 3,4", [], {"n": 2, "dimension": 2}),
        ("a.dat", "1.5  2\t3 / 4 5 6", [], {"n": 2, "dimension": 3}),
        ("a.csv", "smiles,y / C,0 / N,1.0 / O,", [], {"task": "classification", "missing": [1]}),
        ("a.csv", "smiles,y / C,0.5 / N,1", [], {"task": "regression"}),
        ("a.csv", "smiles,y / C,Na / N,K / O,NA", [], {"classes": ["K", "Na"], "missing": [1]}),
        ("a.csv", "smiles,y / CC O,1 / CCé,1 / ,1 / CCO |$;;$|,1", [], {"n": 1, "skipped": 3}),
    ],
)
def test_what_the_columns_are_for(name, lines, options, expected):
    summary = run("info", write(name, lines), *options)
    assert {key: summary[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("lines", "options", "words"),
    [
        ("smiles,a,b / C,1,2", [], "with --target; it has 'smiles', 'a', 'b'"),
        ("smiles,a / C,1", ["--target", "b"], "no column 'b' for --target"),
        ("smiles,y,y / C,1,2", ["--target", "y"], "2 columns called 'y'"),
        ("from,to,y / CCO,CC=O,1 / CCN,CC#N,2", ["--target", "y"], "--smiles-column"),
        ("smiles,y / C,1 /  / N,>10 / O,3", [], "line 4: the target 'y' is '>10'"),
        ("smiles,y / C,1 / N,n.d. / O,3", [], "line 3: the target 'y' is 'n.d.'"),
        ("smiles,y / C,12% / N,15% / O,3%", [], "line 2: the target 'y' is '12%'"),
        ('smiles,y / C,"1,234" / N,"2,500"', [], "line 2: '1,234' could be 1234 or 1.234"),
        ("smiles;y / C;1,5 / N;1.234", [], "line 3: '1.234' could be"),
        ("smiles,y / C,1,5 / N,2,5", [], "line 2: this row has 3 cells, but the table has 2"),
        ("smiles,a,y / C,1,5 / N,2", ["--target", "y"], "line 3: this row has 2 cells"),
        ('smiles,y / C,1 / "N,2 / O,3', [], "line 3: a quote opens here and is never closed"),
        (
            "a,b,y / 1,2,3 / 4,,6 / 7,8,9",
            ["--target", "y"],
            "line 3: the vector's column 'b' is empty",
        ),
        ("a,y / 1,2 / 3,4", ["--target", "y", "--vector-columns", "a:y"], "also in the vector"),
        ("width / 1,5 / 2,5 / 3,5", [], "line 1: this row has 1 cell"),
        ("who,what / me,this / you,that", [], "no column of SMILES or of numbers"),
        ("smiles,y", [], "holds no samples"),
        ("", [], "is empty"),
    ],
)
def test_what_is_in_doubt_is_named(lines, options, words):
    assert words in refusal("fit", write("a.csv", lines), *options, "-o", "model.h5", ranks=2)


def test_lines_are_right_across_ranks_and_batches():
    rows = ['"a\nb",C'] + [f"m{i},CC" for i in range(40_000)]
    for position in 5, 20_000, 39_999:
        rows[position] = "bad,C("
    data = write("a.csv", "name,smiles\n" + "\n".join(rows))
    error = refusal("gram", data, "-o", "K.h5", ranks=3)
    assert "3 invalid samples" in error
    assert all(f"a.csv, line {line}: 'C('" in error for line in (8, 20_003, 40_002))
    run("convert", data, "--skip-invalid", "-o", "a.h5", ranks=3)
    assert read("a.h5", "skipped") == ["6", "20001", "40000"]
    assert read("a.h5", "ids") == [str(i + 1) for i, row in enumerate(rows) if row != "bad,C("]
    assert run("info", data, "--head", 10, ranks=2)["n"] == 10
    assert run("gram", data, "--head", 5, "-o", "K.h5")["skipped"] == 0


def test_molecule_cases():
    assert gram(write("a.smi", "CO / NS"), "vertex_histogram").tolist() == [[2, 0], [0, 2]]
    ions = write("b.csv", "O / [Na+].[Cl-] / N")
    for kernel in "wl", "wl_oa", "tanimoto(edge_histogram)", "gaussian(wl)":
        matrix = gram(ions, kernel, ranks=4)
        assert matrix.shape == (3, 3)
        assert np.isfinite(matrix).all()


def test_atom_labels():
    data = write("a.smi", "C[NH3+] / CN / c1ccncc1")
    for labels, expected in [
        ("element", [2, 2, 6]),
        ("element,charge", [2, 1, 5]),
        ("element,hydrogens", [2, 1, 0]),
        ("aromatic", [4, 4, 0]),
        ("ring,element", [2, 2, 0]),
    ]:
        assert gram(data, "vertex_histogram", "--atom-labels", labels)[0].tolist() == expected
    assert "not 'mass'" in refusal("info", data, "--atom-labels", "mass")


def test_a_blank_target_is_never_zero():
    data = write("a.csv", "smiles,a,b / CCO,1.5, / CCN,,2 / CCC,nan,3 / CCS,0.5,4")
    assert "left out 2 samples" in succeed("fit", data, "--target", "a", "-o", "model.h5").stdout
    assert read("model.h5", "ids") == ["1", "4"]
    assert run("fit", data, "--target", "a,b", "-o", "both.h5", ranks=3)["n"] == 4
    assert (read("both.h5", "dual_coef") == 0).tolist() == [[0, 1], [1, 0], [1, 0], [0, 0]]


def test_repeated_ids_get_a_warning():
    data = write("a.csv", "id,smiles,y / a,C,1 / b,N,2 / a,O,3")
    assert "such as 'a'" in succeed("fit", data, "--id-column", "id", "-o", "m.h5", ranks=3).stderr


def test_predictions_line_up_with_their_input():
    run("fit", write("train.csv", "CC,1001 / CCC,1002 / CCCC,1003"), "-o", "model.h5")
    new = write("new.csv", "CCO / C1CC / CC(C / CCN")
    error = refusal("predict", "model.h5", new, "-o", "p.csv", ranks=3)
    assert "line 2" in error
    assert "line 3" in error
    for output in "p.csv", "p.h5":
        assert (
            run("predict", "model.h5", new, "--skip-invalid", "-o", output, ranks=3)["skipped"] == 2
        )
    assert [(row[0], row[1] == "") for row in csv_rows("p.csv")[1:]] == list(
        zip("1234", [0, 1, 1, 0], strict=True)
    )
    assert np.isnan(read("p.h5", "prediction")).ravel().tolist() == [0, 1, 1, 0]
    assert read("p.h5", "skipped") == ["2", "3"]
    assert read("p.h5", "prediction")[0, 0] == pytest.approx(1002, abs=1)


def test_a_model_finds_its_columns_by_name():
    train = write("train.csv", "id,mol,u,v,y / a,CCO,1,5,0 / b,CCN,2,3,1 / c,CCC,4,1,2.5")
    options = ["--id-column", "id", "--vector-columns", "u:v", "--atom-labels", "element,ring"]
    run("fit", train, *options, "-k", "wl * gaussian", "-o", "model.h5")
    run("predict", "model.h5", train, "-o", "same.csv")
    new = write("new.csv", 'V;note;U;SMILES / 5;"=a;b";1;OCC / 3;@x;2;NCC / 1;-1;4;CCC')
    run("predict", "model.h5", new, "--keep-columns", "Note,smiles", "-o", "new.out.csv", ranks=2)
    same, moved = csv_rows("same.csv"), csv_rows("new.out.csv")
    assert [row[0] for row in same] == ["id", "a", "b", "c"]
    assert [row[0] for row in moved] == ["id", "1", "2", "3"]
    assert [float(row[1]) for row in moved[1:]] == pytest.approx(
        [float(row[1]) for row in same[1:]]
    )
    assert [row[2] for row in moved] == ["note", "'=a;b", "'@x", "-1"]
    assert "no column 'v'" in refusal(
        "predict", "model.h5", write("few.csv", "smiles,u / C,1"), "-o", "p"
    )


def test_a_target_that_cannot_be_read_costs_a_prediction_only_its_metrics():
    run("fit", write("train.csv", "smiles,y / C,1.5 / N,2"), "-o", "model.h5")
    for cell in ">10", '"1,234"':
        new = write("new.csv", f"smiles,y / CC,1 / CN,{cell}")
        result = succeed("predict", "model.h5", new, "-o", "p.csv", "--force", ranks=2)
        assert "no metrics, because new.csv, line 3" in result.stderr
        assert all(row[1] for row in csv_rows("p.csv"))
        assert "line 3" in refusal("predict", "model.h5", new, "--target", "y", "-o", "q.csv")


def test_prediction_streams():
    run(
        "fit",
        write("train.csv", "text,y / abcd,1 / bcde,2.5"),
        "--string-column",
        "text",
        "-o",
        "m.h5",
    )

    def peak(count):
        write("new.csv", "text\n" + "\n".join(f"abc{i:060}" for i in range(count)))
        summary = run("predict", "m.h5", "new.csv", "-o", "p.csv", "--force", ranks=2)
        assert csv_rows("p.csv")[-1][0] == str(count)
        return summary["peak_memory_bytes"]

    assert peak(500_000) < 1.2 * peak(50_000) or SANITIZED
