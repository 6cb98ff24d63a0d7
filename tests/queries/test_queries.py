"""`similar`, `analogy` and `info`, as a script or a person at a terminal meets them."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

import pytest
from support import PROGRAM, make_model

from w2v_cli.cli.output import emit
from w2v_cli.jobs.results import Rows
from w2v_cli.model.formats.models import save_model

VECTORS = {"king": [4, 3], "queen": [-4, 3], "man": [1, 0], "woman": [-1, 0], "été": [0, -2]}
COLUMNS = ("word", "score")
AWKWARD = ["=1+1", "+a", "-a", "@a", " =a", "\t=a", "a\tb", "a\nb", "\x1b[2J", "\x9b2J", "\u202ea"]


@pytest.fixture(autouse=True)
def model(w2v):
    save_model(make_model(VECTORS, options={"sample": 1e-5}), Path("model.npz"))


def test_similar_gives_tsv_without_a_header_and_without_the_query(w2v):
    result = w2v("similar", "King")
    assert not result.err
    assert result.rows == [
        ["man", "0.800000", "King"],
        ["queen", "-0.280000", "King"],
        ["été", "-0.600000", "King"],
        ["woman", "-0.800000", "King"],
    ]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("similar king --to queen --format csv", "word,score,query\nqueen,-0.280000,king\n"),
        ("similar king -n 0 --format json", "[]\n"),
        ("similar été -n 2", "man\t0.000000\tété\nwoman\t0.000000\tété\n"),
        # (0.8, 0.6) − (1, 0) + (−1, 0) points along (−2, 1): its cosine with queen is 2.2 / √5.
        ("similar king --minus man --plus woman -n 1", "queen\t0.983870\tking + woman - man\n"),
        ("analogy king man woman -n 1", "queen\t0.983870\tking man woman\n"),
        # 0.36 × 0.9 / (0.1 + 1e-6)
        ("analogy king man woman -n 1 --method mul --format json", [("queen", 3.23997)]),
    ],
)
def test_answers(w2v, arguments, expected):
    out = w2v(*arguments.split()).out
    if isinstance(expected, list):
        out = [(row["word"], round(row["score"], 5)) for row in json.loads(out)]
    assert out == expected


def test_all_queries_every_word(w2v):
    rows = w2v("similar", "--all", "-n", "all").rows
    assert [row[2] for row in rows] == [word for word in VECTORS for _ in range(4)]


def test_a_batch_goes_on_past_unknown_words(w2v):
    typed = "\ufeffking\r\n\r\n" + "quen\r\n" * 12 + "E\u0301te\u0301 \r\n" + "man\n" * 1500
    result = w2v("similar", "-", "-n", 1, "--format", "json", stdin=typed, status=1)
    assert [row["word"] for row in json.loads(result.out)] == ["man", "man"] + ["king"] * 1500
    assert result.err.count("'quen' is not in the model.") == 12
    assert result.err.count("Did you mean 'queen'?") == 10


def test_a_batch_of_triples(w2v):
    typed = "king man woman\nking man\nqueen\twoman\tman\n"
    result = w2v("analogy", "-", "-n", 1, stdin=typed, status=1)
    assert [row[0] for row in result.rows] == ["queen", "king"]
    assert "'king man' is not three words" in result.err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("similar", 2, "WORD or --all"),
        ("similar king -n -1", 2, "--top must be at least 0"),
        ("analogy king man", 2, "three words"),
        ("similar king --contexts", 1, "output vectors"),
        ("similar -", 1, "not UTF-8"),
        ("info -m none.npz", 1, "no model none.npz"),
    ],
)
def test_a_mistake_gets_one_line_and_its_status(w2v, arguments, status, message):
    result = w2v(*arguments.split(), stdin="été".encode("cp1252"), status=status)
    assert message in result.err and result.err.count("\n") == 1 and not result.out


@pytest.mark.parametrize(("known", "errors"), [(5000, 0), (1, 1)])
def test_a_closed_pipe_is_silent(known, errors):
    typed = "king\n" * known + "xyzzy\n" * errors
    reader, writer = os.pipe()
    os.close(reader)
    command = [*PROGRAM, "similar", "-"]
    done = subprocess.run(command, input=typed, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert [line[:14] for line in done.stderr.splitlines()] == ["Error: 'xyzzy'"] * errors


def test_an_endless_line_is_refused(w2v):
    assert "limit of 100,000" in w2v("similar", "-", stdin="a" * 200_000, status=1).err


def test_a_drawing_stays_out_of_a_machine_format(w2v):
    result = w2v("pca", "--draw", "--format", "json")
    assert len(json.loads(result.out)) == 5 and "x across" in result.err


def test_the_environment_may_name_a_path_with_a_space(w2v):
    Path("model.npz").rename("my model.npz")
    assert w2v("eval", "synonyms", env={"W2V_MODEL": "my model.npz"}).rows


def test_info(w2v):
    facts = dict(w2v("info").rows)
    assert (facts["kind"], facts["words"], facts["dim"]) == ("imported", "5", "2")
    assert float(facts["sample"]) == 1e-5


def test_a_terminal_gets_a_table_that_a_word_cannot_steer():
    save_model(make_model({"a": [1, 0], "\x1b[2J": [1, 0], "日本": [0, 1]}), Path("model.npz"))
    screen, terminal = os.openpty()
    environment = {**os.environ, "TERM": "dumb", "PYTHONUTF8": "1"}
    subprocess.run([*PROGRAM, "similar", "a"], stdout=terminal, env=environment, check=True)
    shown = os.read(screen, 1000).decode()
    os.close(screen), os.close(terminal)
    assert shown.splitlines() == [
        "word      score  query",
        "\\x1b[2J  1.0000  a",
        "日本     0.0000  a",
    ]


@pytest.mark.parametrize("format", ["table", "tsv", "csv", "json"])
def test_no_name_breaks_a_row(capsys, format):
    emit(Rows(COLUMNS, [(word, -0.5) for word in AWKWARD]), format)
    lines = capsys.readouterr().out.removesuffix("\n").split("\n")
    assert sum("-0.5000" in line for line in lines) == len(AWKWARD) >= len(lines) - 2
    assert all(line.replace("\t", " ", format == "tsv").isprintable() for line in lines)


def test_json_keeps_names_exactly(capsys):
    emit(Rows(COLUMNS, [(word, 1.0) for word in AWKWARD]), "json")
    assert json.loads(capsys.readouterr().out) == [{"word": w, "score": 1} for w in AWKWARD]


def test_a_spreadsheet_finds_no_formula_and_keeps_its_numbers(capsys):
    emit(Rows(COLUMNS, [(word, -0.5) for word in [*AWKWARD, 'a,"b"']]), "csv")
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert not any(row["word"].lstrip().startswith(tuple("=+-@")) for row in rows)
    assert (rows[0]["word"], rows[-1]["word"]) == ("'=1+1", 'a,"b"')
    assert {float(row["score"]) for row in rows} == {-0.5}
