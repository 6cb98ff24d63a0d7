"""Each of the lesson's commands prints what the text around it says."""

import math
import re
import shutil

import pytest
from support import ROOT
from test_docs import blocks, run_in


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """The rows of the first command that starts so."""
    folder, found = tmp_path_factory.mktemp("lesson"), {}
    shutil.copytree(ROOT / "corpora", folder / "corpora")
    for line in "".join(blocks(ROOT / "docs" / "word2vec.md", "sh")).splitlines():
        found[line] = [row.split("\t") for row in run_in(folder, "bash", "-c", line).splitlines()]
    return lambda start: next(rows for line, rows in found.items() if re.match(start, line))


def test_counting_prints_counts_and_their_cosine(printed):
    assert printed("w2v ppmi.*--axes")[1:] == [["digital", *"21010"], ["information", *"16040"]]
    dot, first, second, cosine, _ = map(float, printed("w2v explain cosine")[0])
    assert [dot, first**2, second**2, cosine] == pytest.approx([12, 6, 53, 12 / 318**0.5], abs=1e-4)


def test_pmi_is_the_formula_and_an_unseen_pair_is_empty(printed):
    word, _, data, pinch, *_ = printed("w2v ppmi.*--show pmi")[-1]
    assert (word, pinch) == ("information", "")
    assert float(data) == pytest.approx(math.log2(6 * 19 / (11 * 7)), abs=1e-6)


def test_each_context_has_two_negatives_drawn_by_a_power_of_the_count(printed):
    pairs = printed("w2v explain pairs")
    assert [row[2] for row in pairs] == [*"100" * 4]
    assert [row[1] for row in pairs[::3]] == ["tablespoon", "of", "jam", "a"]
    (count, _, drawn, _), (fewer, _, less, _) = (
        map(float, row[1:]) for row in printed("w2v explain noise")[:2]
    )
    assert drawn / less == pytest.approx((count / fewer) ** 0.75, rel=1e-4)


def test_a_step_has_the_slope_s_less_t_and_pulls_the_context_near(printed):
    rows = [[*map(float, row[1:])] for row in printed("w2v explain step")]
    for label, dot, belief, _, slope, _ in rows:
        assert belief == pytest.approx(1 / (1 + math.exp(-dot)), abs=1e-5)
        assert slope == pytest.approx(belief - label, abs=1e-5)
    assert rows[0][-1] > rows[0][1]


def test_training_makes_neighbours_and_nearly_parallel_arrows(printed):
    assert {row[0] for row in printed("w2v similar")[:2]} == {"dog", "kitten"}
    points = [complex(float(x), float(y)) for _, x, y in printed("w2v pca")]
    first, *others = (end - start for start, end in zip(points[::2], points[1::2], strict=True))
    assert all((ratio := other / first).real > 0.98 * abs(ratio) for other in others)
