import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import DEMO, PROGRAM

import w2v_cli
from w2v_cli.training import loop

OUTPUT, CHECKPOINT = Path("model.npz"), Path("model.npz.checkpoint")
OPTIONS = {"epochs": 2, "dim": 8, "round_size": 2048, "shards": 4}
LONG = ["train", DEMO, "--epochs", 40, "--shards", 4, "--checkpoint-every", 0]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train_until(share, corpus=DEMO, **options):
    def interrupt(progress):
        if progress.phase == "Training" and progress.done >= share * progress.total:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        w2v_cli.train(corpus, output=OUTPUT, progress=interrupt, **OPTIONS | options)


def start(*arguments):
    """A real process, once it has written a new checkpoint."""
    before = CHECKPOINT.exists() and CHECKPOINT.stat().st_mtime_ns
    process = subprocess.Popen(
        [*PROGRAM, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    while (CHECKPOINT.exists() and CHECKPOINT.stat().st_mtime_ns) == before:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)
    return process


@pytest.mark.parametrize("arch", ["skipgram", "cbow"])
@pytest.mark.parametrize("engine", ["reference", "numpy", "numba"])
def test_a_resumed_run_ends_in_the_same_bytes(engine, arch):
    options = {"engine": engine, "arch": arch, "sample": 2e-5 if engine == "reference" else None}
    w2v_cli.train(DEMO, output="unbroken.npz", **OPTIONS | options)
    for threads, share in enumerate((0.1, 0.5, 0.8), 1):
        train_until(share, resume=True, threads=threads, **options)
        assert CHECKPOINT.exists()
        assert not OUTPUT.exists()
    seen = []
    w2v_cli.train(DEMO, output=OUTPUT, resume=True, progress=seen.append, **OPTIONS | options)
    assert min(p.done / p.total for p in seen if p.phase == "Training") > 0.8
    assert OUTPUT.read_bytes() == Path("unbroken.npz").read_bytes()
    assert not CHECKPOINT.exists()


def test_kills_at_many_points_change_nothing(w2v):
    w2v(*LONG[:-2], "-o", "unbroken.npz")
    for kill in range(6):
        process = start(*LONG, "--resume", "--threads", 1 + kill % 3)
        if kill % 2:  # while a checkpoint is being written
            while process.poll() is None and not any(Path().glob(".*.partial-*")):
                pass
        else:
            time.sleep(0.003 * kill)
        process.kill()
        process.communicate()
        assert not OUTPUT.exists()
    assert "Resuming at" in w2v(*LONG[:-2], "--resume").err
    assert OUTPUT.read_bytes() == Path("unbroken.npz").read_bytes()
    assert sorted(path.name for path in Path().iterdir()) == ["model.npz", "unbroken.npz"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_a_checkpoint_and_the_earlier_model(number):
    OUTPUT.write_bytes(b"earlier")
    process = start(*LONG, "--epochs", 10_000)
    process.send_signal(number)
    message = process.communicate()[1].decode()
    assert process.returncode == 130
    assert "Add --resume" in message
    assert "Traceback" not in message
    assert OUTPUT.read_bytes() == b"earlier"


def test_resuming_another_run_names_what_differs():
    train_until(0.5)
    with pytest.raises(w2v_cli.OptionError, match=r"in --neg \(5 then, 6 now\)\."):
        w2v_cli.train(DEMO, output=OUTPUT, resume=True, neg=6, **OPTIONS)
    Path("other.txt").write_text(DEMO.read_text().replace("king", "emperor"))
    with pytest.raises(w2v_cli.OptionError, match=r"differs in the text\."):
        w2v_cli.train("other.txt", output=OUTPUT, resume=True, **OPTIONS)
    assert CHECKPOINT.exists()


@pytest.mark.parametrize("damage", [lambda x: x[:-900], lambda x: x[:-900] + b"?" + x[-899:]])
def test_a_damaged_checkpoint_is_named(damage):
    train_until(0.5)
    CHECKPOINT.write_bytes(damage(CHECKPOINT.read_bytes()))
    with pytest.raises(w2v_cli.DataError, match="checkpoint is damaged"):
        w2v_cli.train(DEMO, output=OUTPUT, resume=True, **OPTIONS)


def test_resume_with_no_checkpoint_starts_and_says_so(w2v):
    assert "starts from the beginning" in w2v("train", DEMO, "--resume", "--epochs", 1, "-q").err
    assert OUTPUT.exists()


def test_a_run_that_diverges_leaves_no_checkpoint_to_resume(monkeypatch):
    def diverge_late(tally, recipe):
        if CHECKPOINT.exists():
            raise loop.DivergedError(recipe)

    monkeypatch.setattr(loop, "_check_divergence", diverge_late)
    with pytest.raises(w2v_cli.DataError, match="diverged"):
        w2v_cli.train(DEMO, output=OUTPUT, checkpoint_every=0, **OPTIONS)
    assert list(Path().iterdir()) == []


def test_forgetting_resume_costs_no_progress():
    train_until(0.8)
    far = CHECKPOINT.read_bytes()
    train_until(0.3, checkpoint_every=0)
    assert CHECKPOINT.read_bytes() == far
    train_until(0.3, neg=6)
    assert Path("model.npz.old.checkpoint").read_bytes() == far
    w2v_cli.train(DEMO, output=OUTPUT, resume=True, neg=6, **OPTIONS)
    assert list(Path().iterdir()) == [OUTPUT]


def test_a_run_may_write_into_its_corpus_folder():
    Path("demo.txt").write_bytes(DEMO.read_bytes())
    train_until(0.5, corpus=".")
    w2v_cli.train(".", output=OUTPUT, resume=True, **OPTIONS)
    resumed = OUTPUT.read_bytes()
    w2v_cli.train(".", output=OUTPUT, **OPTIONS)
    assert OUTPUT.read_bytes() == resumed


def test_a_vocabulary_option_is_not_blamed_on_the_text():
    train_until(0.5)
    with pytest.raises(w2v_cli.OptionError, match=r"differs in --min-count \(2 then, 90 now\)"):
        w2v_cli.train(DEMO, output=OUTPUT, resume=True, min_count=90, sample=0.005, **OPTIONS)
