import logging
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from support import DEMO, FIXTURES, PROGRAM

import w2v_cli
from w2v_cli.training import checkpoint, loop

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
    OUTPUT.write_bytes(earlier := (FIXTURES / "v1" / "word2vec.npz").read_bytes())
    process = start(*LONG, "--epochs", 10_000)
    process.send_signal(number)
    message = process.communicate()[1].decode()
    assert process.returncode == 130
    assert "Add --resume" in message
    assert "Traceback" not in message
    assert OUTPUT.read_bytes() == earlier


def test_a_terminal_that_closes_leaves_a_checkpoint():
    terminal, child_end = pty.openpty()
    take_terminal = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    arguments = [*PROGRAM, "train", DEMO, "--epochs", "100000"]
    process = subprocess.Popen([sys.executable, "-c", take_terminal, *arguments], stdin=child_end)
    os.close(child_end)
    try:
        shown = b""
        while b"loss" not in shown:
            shown += os.read(terminal, 4096)
        os.close(terminal)
        process.send_signal(signal.SIGHUP)  # a shell passes on its own hang-up too
        process.wait(60)
    finally:
        process.kill()
    assert list(Path().iterdir()) == [CHECKPOINT]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_script_without_handlers_saves_a_checkpoint_and_dies_of_the_signal(name):
    stop = f"lambda p: p.detail.startswith('epoch') and signal.raise_signal(signal.{name})"
    call = f"w2v_cli.train({str(DEMO)!r}, output='model.npz', engine='numpy', progress={stop})"
    done = subprocess.run([sys.executable, "-c", f"import signal, w2v_cli; {call}"])
    assert done.returncode == -getattr(signal, name)
    assert list(Path().iterdir()) == [CHECKPOINT]


def test_signals_during_the_final_save_wait_for_the_model(monkeypatch):
    def save_model(*arguments, save=checkpoint.save_model):
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
        save(*arguments)

    monkeypatch.setattr("w2v_cli.training.interrupts._ECHO_SECONDS", -1)
    monkeypatch.setattr(checkpoint, "save_model", save_model)
    with pytest.raises(KeyboardInterrupt):
        w2v_cli.train(DEMO, output=OUTPUT, **OPTIONS)
    assert list(Path().iterdir()) == [OUTPUT]


@pytest.mark.parametrize("phase", ["Training", "Saving"])
@pytest.mark.parametrize("stop", [lambda: 1 / 0, lambda: signal.raise_signal(signal.SIGINT)])
def test_a_callback_that_stops_the_run_leaves_a_checkpoint(phase, stop):
    with pytest.raises((ZeroDivisionError, KeyboardInterrupt)):
        w2v_cli.train(
            DEMO, output=OUTPUT, progress=lambda p: p.phase == phase and stop(), **OPTIONS
        )
    assert list(Path().iterdir()) == [CHECKPOINT]
    w2v_cli.train(DEMO, output=OUTPUT, resume=True, **OPTIONS)
    w2v_cli.train(DEMO, output="unbroken.npz", **OPTIONS)
    assert OUTPUT.read_bytes() == Path("unbroken.npz").read_bytes()


def test_a_log_handler_that_fails_leaves_a_checkpoint(monkeypatch):
    handler = logging.Handler(logging.WARNING)
    handler.emit = lambda record: 1 / 0
    monkeypatch.setattr(logging.getLogger("w2v_cli"), "handlers", [handler])
    with pytest.raises(ZeroDivisionError):
        w2v_cli.train([["a", "b"], ["alone"]], output=OUTPUT)
    assert CHECKPOINT.exists()


def test_a_second_run_on_one_output_is_refused(w2v):
    process = start(*LONG, "--epochs", 100_000)
    try:
        for _ in range(2):
            with pytest.raises(w2v_cli.DataError, match="Another run is training"):
                w2v_cli.train(DEMO, output=OUTPUT.resolve(), **OPTIONS)
    finally:
        process.kill()
        process.communicate()
    w2v_cli.train(DEMO, output=OUTPUT, **OPTIONS)
    assert list(Path().iterdir()) == [OUTPUT]


def test_no_file_is_mapped_when_the_model_is_saved(monkeypatch):
    """Windows cannot replace or delete a mapped file."""

    def save_model(*arguments, save=checkpoint.save_model):
        maps = psutil.Process().memory_maps()
        assert [each.path for each in maps if Path(each.path).parent == Path.cwd()] == []
        save(*arguments)

    w2v_cli.train(DEMO, output="old.npz", **OPTIONS)
    train_until(0.5, init="old.npz")
    monkeypatch.setattr(checkpoint, "save_model", save_model)
    w2v_cli.train(DEMO, output=OUTPUT, resume=True, init="old.npz", **OPTIONS)


@pytest.mark.parametrize("sample", [None, 0])
def test_too_many_shards_train_with_fewer_and_resume(sample, caplog):
    options = {"shards": 256, "sample": sample, "dim": 100, "epochs": 5}
    model = w2v_cli.train(DEMO, output="unbroken.npz", **OPTIONS | options)
    assert f"Starting again with shards={model.info()['shards']}." in caplog.text
    assert model.info()["loss"][-1] < 2
    train_until(0.7, **options)
    w2v_cli.train(DEMO, output=OUTPUT, resume=True, **OPTIONS | options)
    assert OUTPUT.read_bytes() == Path("unbroken.npz").read_bytes()


def test_resuming_another_run_names_what_differs():
    train_until(0.5)
    with pytest.raises(w2v_cli.OptionError, match=r"in `neg` \(5 then, 6 now\)\."):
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
    def diverge_late(tally, words, recipe):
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
    with pytest.raises(w2v_cli.OptionError, match=r"differs in `min_count` \(2 then, 90 now\)"):
        w2v_cli.train(DEMO, output=OUTPUT, resume=True, min_count=90, sample=0.005, **OPTIONS)
