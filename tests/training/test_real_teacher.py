"""With PyTorch and a real model from the Hub. `make test-teacher` runs these."""

import json
import socket

import pytest
from support import ROOT

import w2v_cli
from w2v_cli.training.teacher import loading

pytestmark = pytest.mark.teacher
NAME = "sentence-transformers/all-MiniLM-L6-v2"
TEXT = "my kitten and your car\nyour cat and my automobile\nmy violin and your cello\n"


def test_the_model_knows_what_the_corpus_cannot_teach(w2v, tmp_path):
    (tmp_path / "text.txt").write_text(TEXT)
    corpus = ("text.txt", ROOT / "corpora" / "demo.txt", "--min-count", 1, "--epochs", 2)
    for threads in (1, 2):
        asking = ("--teacher", NAME, "--teacher-budget", 9000, "--threads", threads)
        assert not w2v("train", *corpus, *asking, "-o", f"{threads}.npz", "-q").err
    assert (tmp_path / "1.npz").read_bytes() == (tmp_path / "2.npz").read_bytes()
    model = w2v_cli.load(tmp_path / "1.npz")
    assert [model.similar(word, 1)[0].word for word in ("automobile", "cello")] == ["car", "violin"]
    facts = model.info()
    assert (facts["teacher"], len(facts["teacher_revision"]), model.dim) == (NAME, 40, 256)


def test_a_cached_teacher_needs_no_network(w2v, tmp_path):
    (tmp_path / "text.txt").write_text(TEXT)
    training = ("train", "text.txt", "--teacher", NAME, "--engine", "numpy", "-q", "-o")
    w2v(*training, "online.npz")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        assert not w2v(*training, "cut-off.npz", env=env).err
    assert (tmp_path / "online.npz").read_bytes() == (tmp_path / "cut-off.npz").read_bytes()


def test_a_folder_teaches_but_its_code_is_never_run(tmp_path):
    from sentence_transformers import SentenceTransformer

    revision = w2v_cli.train([["a", "b"]], teacher=NAME, engine="numpy").info()["teacher_revision"]
    SentenceTransformer(NAME, revision=revision).save(str(folder := tmp_path / "teacher"))
    corpus = [line.split() for line in TEXT.splitlines()]
    model = w2v_cli.train(corpus, teacher=folder, engine="numpy")
    assert model.similar("kitten", 1)[0].word == "cat"

    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nclass Own: ...\n")
    module = {"idx": 0, "name": "0", "path": "", "type": "own.Own"}
    (folder / "modules.json").write_text(json.dumps([module]))
    with pytest.raises(w2v_cli.DataError, match="never runs"):
        w2v_cli.train(corpus, teacher=folder)
    assert not (tmp_path / "ran").exists()


def test_a_folder_causes_no_request(w2v):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(NAME).save("owner/teacher")
    with socket.create_server(("127.0.0.1", 0)) as hub:
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}"}
        w2v("train", "-", "--teacher", "owner/teacher", "--engine", "numpy", stdin=TEXT, env=env)
        hub.setblocking(False)
        with pytest.raises(BlockingIOError):
            hub.accept()


def test_e5_gets_the_prompt_on_its_card():
    from sentence_transformers import SentenceTransformer

    with loading.open_teacher("intfloat/e5-small-v2", 1) as teacher:
        (answer,) = teacher.ask(["kitten"])
    asked, bare = SentenceTransformer("intfloat/e5-small-v2").encode(["query: kitten", "kitten"])
    assert answer @ asked > 0.999 > 0.99 > answer @ bare


def test_bfloat16_gives_the_answers_of_float32(monkeypatch):
    answers = []
    for is_quick in (False, True):
        monkeypatch.setattr(loading, "_is_quick_at_bfloat16", lambda _, so=is_quick: so)
        with loading.open_teacher(NAME, 1) as teacher:
            answers.append(teacher.ask(TEXT.splitlines()).astype(float))
    assert (answers[0] != answers[1]).any() and (answers[0] * answers[1]).sum(axis=1).min() > 0.995
