"""What a release pickled must open for ever. Never make the fixtures again."""

import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
import yaml
from support import FIXTURES, assert_holds_all_of

import w2v_cli

WEAT = {"x": ["cat", "dog"], "y": ["mat", "rug"], "a": ["sat", "the"], "b": ["on", "a"]}
QUESTIONS = {
    "similar": lambda model, word: model.similar(word, top=3),
    "search": lambda model, _: w2v_cli.search(model, "cat mat", 3),
    "guess": lambda model, _: model["catt"],
    "next": lambda model, word: next_in_subsampled_text(model, word)[:3],
    "agreement": lambda model, word: [row[3:] for row in w2v_cli.similar(model, word, top=3)],
    "weat": lambda model, _: w2v_cli.weat(model, WEAT)[0][1:],
    "listing": lambda model, _: [model.listing().columns, *model.listing().rows],
    "transform": lambda pipeline, _: pipeline.transform(["the cat ran", "a rug"]),
}
ANSWERS = {
    f"{version}/pickles/{name}.pickle": answers
    for version in ("v1", "v2", "v3")
    for name, answers in yaml.safe_load(
        (FIXTURES / version / "pickles" / "answers.yaml").read_text(encoding="utf-8")
    ).items()
}


def next_in_subsampled_text(model, word):
    """The recorded answers are of the text as training saw it."""
    ratios = model.info()["sample"] * model.counts.sum() / model.counts
    kept = dict(zip(model.words, np.minimum(1, ratios**0.5 + ratios), strict=True))
    rows = w2v_cli.similar(model, word, next=True, to=model.words, top=None)
    shares = {row.word: row.score * kept[row.word] for row in rows}
    others = sorted(shares.keys() - {word}, key=shares.get, reverse=True)
    return [(other, shares[other] / sum(shares.values())) for other in others]


def cells(rows):
    return np.array(rows, object).ravel().tolist()


def check_answers(opened, answers):
    for name in filter(answers.get, QUESTIONS):
        found = QUESTIONS[name](opened, answers.get("word"))
        if name == "similar":  # among equal scores, rounding decided the recorded order
            recorded = [word for word, *_ in answers[name]]
            assert [row.score for row in found] == pytest.approx(
                [opened.similarity(answers["word"], word) for word in recorded], abs=1e-5
            )
            found = [(word, *row[1:]) for word, row in zip(recorded, found, strict=True)]
        assert cells(found) == pytest.approx(cells(answers[name]), abs=1e-5), name
    if "info" in answers:
        assert answers["info"].items() <= opened.info().items()


@pytest.mark.parametrize("name", ANSWERS)
def test_an_old_pickle_gives_its_old_answers(name):
    opened = pickle.loads((FIXTURES / name).read_bytes())
    check_answers(opened, ANSWERS[name])
    again = pickle.dumps(opened)
    assert set(re.findall(rb"w2v_cli[a-z_.]*", again)) <= {b"w2v_cli", b"w2v_cli.sklearn"}
    check_answers(pickle.loads(again), ANSWERS[name])


@pytest.mark.parametrize("name", [name for name in ANSWERS if re.match("v3/.*/(?!pipeline)", name)])
def test_a_file_of_format_3_gives_its_old_answers(name, tmp_path):
    path = FIXTURES / name.replace("pickles/", "").replace(".pickle", ".npz")
    check_answers(model := w2v_cli.load(path), ANSWERS[name] | {"listing": None})
    model.save(tmp_path / "again.npz")
    assert_holds_all_of(tmp_path / "again.npz", path)


def test_an_old_pickle_opens_before_anything_is_imported():
    code = "import pickle, sys; print(type(pickle.load(sys.stdin.buffer)))"
    pickled = (FIXTURES / "v2" / "pickles" / "runs.pickle").read_bytes()
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickled)
    assert printed.strip() == b"<class 'w2v_cli.WordVectors'>"
