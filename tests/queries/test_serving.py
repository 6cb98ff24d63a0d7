"""`similar` and `analogy` as a program uses them: over a pipe, and with chosen candidates."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import PROGRAM

import w2v_cli

WORDS = ["king", "queen", "man", "woman", "new york"]
MODEL = w2v_cli.from_arrays(WORDS, [[4, 3], [-4, 3], [1, 0], [-1, 0], [0, -1]])


@pytest.fixture(autouse=True)
def saved(w2v):
    MODEL.save("model.npz")


@pytest.mark.parametrize(
    ("command", "format", "header", "talk"),
    [
        ("similar", "tsv", 0, {"king": "man\t", "xyzzy\nqueen\r": "woman\t"}),
        ("similar", "csv", 1, {"king": "man,", "queen": "woman,"}),
        ("similar", "json", 1, {"king": '"man"', "queen": '"woman"'}),
        ("similar", "table", 1, {"king": "man "}),
        ("analogy", "tsv", 0, {"king man woman": "queen\t", "queen woman man": "king\t"}),
    ],
)
def test_each_line_is_answered_while_the_pipe_stays_open(command, format, header, talk):
    arguments = [*PROGRAM, command, "-", "-n", "1", "--format", format]
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": env}
    with subprocess.Popen(arguments, **pipes) as process, ThreadPoolExecutor(1) as reader:
        try:
            for number, (question, answer) in enumerate(talk.items()):
                print(question, file=process.stdin, flush=True)
                for _ in range(1 if number else 1 + header):
                    line = reader.submit(process.stdout.readline).result(timeout=60)
                assert answer in line
        finally:
            process.kill()


def test_lines_that_span_two_reads_stay_whole_and_json_stays_valid(w2v):
    result = w2v("similar", "-", "-n", 1, "--format", "json", stdin="new york\r\n" * 9000 + "king")
    assert [row["query"] for row in json.loads(result.out)] == ["new york"] * 9000 + ["king"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"King\nqueen\n\nnew york\nqueen\nxyzzy"),
        ("a.txt", "# royal\r\nqueen \r\nnew york\r\n".encode("utf-16")),
        ("a.txt", b"queen, new york"),
        ("a.tsv", b"queen\t0.5\nnew york\t0.4\n"),
        ("a.csv", b'\xef\xbb\xbfrank,word\n1,queen\n2,"new york"\n'),
    ],
)
def test_among_reads_a_list_as_people_save_it(name, content):
    Path(name).write_bytes(content)
    rows = w2v_cli.similar(MODEL, "king", among=name)
    assert rows == w2v_cli.similar(MODEL, "king", among={"new york", "queen"})
    assert {row.word: row.score for row in rows} == pytest.approx(
        {"queen": -0.28, "new york": -0.6}
    )


def test_among_and_min_score_together(w2v):
    Path("a.txt").write_text("queen\nwoman\nxyzzy\n")
    result = w2v("similar", "king", "--among", "a.txt", "--min-score", -0.5)
    assert result.rows == [["queen", "-0.280000", "king"]] and "'xyzzy'" in result.err
    assert w2v_cli.similar(MODEL, "king", among=[]) == []
    with pytest.raises(w2v_cli.OptionError, match="Choose one"):
        w2v_cli.similar(MODEL, "king", among=["man"], to="man")


def test_min_score_1_finds_every_copy_however_its_cosine_is_rounded():
    vectors = np.random.default_rng(0).normal(size=(200, 300)).repeat(2, axis=0)
    model = w2v_cli.from_arrays(list(map(str, range(400))), vectors)
    found = w2v_cli.similar(model, all=True, min_score=1, once=True)
    assert [(int(row.query), int(row.word)) for row in found] == [
        (n, n + 1) for n in range(0, 400, 2)
    ]


def test_the_odd_one_out_has_the_lowest_mean_cosine(w2v):
    rows = w2v("similar", "king", "-", "--odd-one-out", stdin="man\nwoman\nKing\n").rows
    expected = [["woman", "-0.900000"], ["man", "-0.100000"], ["king", "0.000000"]]
    assert [row[:2] for row in rows] == expected
    with pytest.raises(w2v_cli.DataError, match="three different words"):
        w2v_cli.similar(MODEL, ["king", "man"], odd_one_out=True)
