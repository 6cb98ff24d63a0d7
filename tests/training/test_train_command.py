import resource
from pathlib import Path

import numpy as np
import pytest
from support import DEMO, FIXTURES, ROOT

TOY = ROOT / "corpora" / "toy.txt"


def test_the_toy_needs_no_flags(w2v):
    trained = w2v("train", TOY)
    assert float(trained.rows[-1][1]) < float(trained.rows[0][1])
    for part in (
        "Read 24 tokens and kept 24",
        "--epochs",
        "24 words are too few for good neighbours",
        "Wrote model.npz",
    ):
        assert part in trained.err
    assert "\x1b" not in trained.err
    assert "dog" in [row[0] for row in w2v("similar", "cat").rows]


def test_the_file_is_as_documented_and_flags_win(w2v):
    w2v("train", DEMO, "--dim=7", "--epochs=2", "--sample=1e-2", "--min-count=50", "--lr=0.01")
    with np.load("model.npz") as file:
        words = file["words"].tobytes().decode().split("\n")
        assert words[0] == "the"
        assert file["counts"].dtype == np.int64
        assert file["counts"].min() >= 50
        assert file["vectors"].shape == file["context_vectors"].shape == (len(words), 7)
        assert file["vectors"].mean(axis=0) == pytest.approx(0, abs=1e-6)
        assert file["mean"].any()
    assert {("epochs", "2"), ("sample", "0.01"), ("lr", "0.01")} <= set(
        map(tuple, w2v("info").rows)
    )


def test_without_numba_the_numpy_engine_trains(w2v):
    Path("numba.py").write_text("raise ImportError")
    result = w2v("train", TOY, env={"PYTHONPATH": "."})
    assert "Numba cannot be imported" in result.err
    assert "on the numpy engine" in result.err


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["absent.txt"], 1, "absent.txt"),
        (["empty.txt"], 1, "no words"),
        (["binary.txt"], 1, "binary.txt"),
        (["list.txt"], 1, "no pairs"),
        ([TOY, "--min-count", 99], 1, "--min-count 99 leaves no words"),
        ([TOY, "--dim", 0], 2, "--dim"),
        ([TOY, "--window", -1], 2, "--window"),
        ([TOY, "--lr", "nan"], 2, "--lr"),
        ([TOY, "--lr", 0.1, "--min-lr", 0.2], 2, "--min-lr"),
        ([TOY, "-o", "absent/model.npz"], 2, "does not exist"),
        (["list.txt", "-o", "list.txt"], 2, "also an input"),
        ([DEMO, "--lr", 100, "--checkpoint-every", 0], 1, "diverged at --lr 100"),
        ([DEMO, "--lr", 100, "--shards", 4], 1, "fewer --shards"),
        ([TOY, "--lr", 100], 1, "diverged at --lr 100"),
        ([DEMO, "--lr", 100, "--arch", "cbow"], 1, "diverged at --lr 100"),
        ([DEMO, "--lr", 100, "--engine", "numpy"], 1, "diverged at --lr 100"),
        ([DEMO, "--lr", 100, "--engine", "reference"], 1, "diverged at --lr 100"),
    ],
)
def test_bad_input_is_named_and_harms_no_model(w2v, arguments, status, words):
    files = {
        "empty.txt": b"",
        "binary.txt": bytes(range(256)),
        "list.txt": b"a\nb\n",
        "model.npz": (FIXTURES / "v1" / "word2vec.npz").read_bytes(),
    }
    for name, content in files.items():
        Path(name).write_bytes(content)
    assert words in w2v("train", *arguments, status=status).err
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == files


def test_a_failed_write_keeps_the_earlier_model(w2v):
    w2v("train", TOY)
    earlier = Path("model.npz").read_bytes()

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

    result = w2v("train", DEMO, "--dim", 2000, "--epochs", 1, status=1, preexec_fn=limit_file_size)
    assert "Cannot write model.npz" in result.err
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"model.npz": earlier}


def test_a_model_too_large_for_memory_is_refused_with_its_size(w2v):
    Path("ids.txt").write_text(" ".join(f"w{index}" for index in range(200_000)))

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2**33, 2**33))

    arguments = ("train", "ids.txt", "--min-count", 1, "--dim", 10_000)
    message = w2v(*arguments, status=1, preexec_fn=limit_memory).err
    assert "needs 16.0 GB" in message
    assert "--max-vocab" in message
    assert "--no-memory-check" in message


def test_a_flag_turns_off_what_a_config_turned_on(w2v):
    Path("c.yaml").write_text("fixed-window: true\n")
    w2v("train", TOY, "-c", "c.yaml", "--no-fixed-window")
    assert ["fixed_window", "false"] in w2v("info").rows


def test_the_projectors_second_file_may_not_be_an_input(w2v):
    Path("y_metadata.tsv").write_text("text\nthe cat sat\n")
    assert "also an input" in w2v("train", "y_metadata.tsv", "-o", "y.tsv", status=2).err


def test_shards_that_cannot_be_had_are_told(w2v):
    assert "--shards is 1" in w2v("train", TOY, "--engine=numpy", "--shards=4", "-q").err
