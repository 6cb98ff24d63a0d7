"""Scaling a model changes no angle, so it must change no analysis."""

import numpy as np
import pytest

import w2v_cli as w2v

WORDS = [f"w{number}" for number in range(60)]
GROUPS = {"a": WORDS[:4], "b": WORDS[4:8]}


@pytest.fixture(params=[1e-30, 1e-42])
def scale(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["dense", "sparse"])
def twins(request, numbered, units, scale):
    """A tiny model and one of ordinary size. Both hold only the digits that float32 keeps."""
    tiny = (units[:60] * scale).astype(np.float32).astype(np.float64)
    return [numbered(rows, sparse=request.param) for rows in (tiny, tiny / scale)]


def assert_same(found, expected):
    assert len(found) == len(expected) > 0
    for ours, theirs in zip(found, expected, strict=True):
        for cell, other in zip(ours, theirs, strict=True):
            assert cell == pytest.approx(other, abs=1e-5)


@pytest.mark.parametrize("unit", [False, True])
def test_pca(twins, scale, unit):
    (tiny, tiny_shares), (points, shares) = (
        w2v.pca(model, WORDS[:3], neighbors=5, unit=unit) for model in twins
    )
    assert list(tiny) == list(points) and tiny_shares == pytest.approx(shares, abs=1e-6)
    assert_same(np.array([*tiny.values()]) / (1 if unit else scale), list(points.values()))


def test_drift(twins, numbered, units):
    other = numbered(units[60:120])
    assert_same(*(w2v.drift([model, other], None) for model in twins))
    assert_same(*(w2v.trajectory([model, other], "w9", toward=GROUPS) for model in twins))


def test_weat_and_scores(twins):
    assert_same(*(w2v.weat(m, GROUPS | {"x": WORDS[8:12], "y": WORDS[12:16]}) for m in twins))
    assert_same(*(w2v.bias_score(m, GROUPS | {"words": WORDS[8:]}).words for m in twins))


@pytest.mark.parametrize("twins", [False], indirect=True)
def test_debias(twins):
    spec = {"definitional": [WORDS[:2], WORDS[2:4]], "equalize": [WORDS[4:6]]}
    assert_same(*(w2v.debias(model, spec).vectors for model in twins))


@pytest.mark.parametrize(
    "line",
    [
        "{0},{1},{n}",
        "{0} {1} {2} {best}",
        "{0} {1} {2} {3} {4}",
        "1\t{0}\tn\t{1}\tn\t{2} <b> {0} </b> {3}\t{4} <b> {1} </b>\t{n}",
    ],
    ids=["pairs", "analogies", "synonyms", "contexts"],
)
def test_eval(twins, line, tmp_path):
    lines = []
    for n in range(20):
        a, b, c = WORDS[n : n + 3]
        lines.append(line.format(*WORDS[n:], n=n, best=twins[1].analogy(b, a, c)[0][0]))
    (tmp_path / "set.txt").write_text("\n".join(lines))
    assert_same(*(w2v.evaluate(model, tmp_path / "set.txt") for model in twins))
