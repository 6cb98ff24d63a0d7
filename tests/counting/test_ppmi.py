import tracemalloc

import numpy as np
import pytest

from w2v_cli.api.counting import ppmi
from w2v_cli.corpus.reading import read_corpus
from w2v_cli.counting import counts
from w2v_cli.counting.ppmi import default_min_pair_count
from w2v_cli.errors import DataError
from w2v_cli.progress import ignore_progress
from w2v_cli.text.options import TextOptions

TABLE = """word,computer,data,pinch,result,sugar
apricot,0,0,1,0,1
pineapple,0,0,1,0,1
digital,2,1,0,1,0
information,1,6,0,4,0
"""


@pytest.fixture(scope="module")
def lines():
    random = np.random.default_rng(1)
    return [[f"w{n % 25}" for n in random.zipf(1.3, size)] for size in random.integers(0, 15, 30)]


def dense_ppmi(lines, words, window=4, alpha=0.75, add_k=0, shift=1):
    seen = np.zeros((len(words), len(words)))
    for line in lines:
        ids = [words.index(word) for word in line if word in words]
        for i, word in enumerate(ids):
            for context in ids[max(0, i - window) : i] + ids[i + 1 : i + 1 + window]:
                seen[word, context] += 1
    joint = (seen + add_k) / (seen + add_k).sum()
    contexts = joint.sum(axis=0) ** alpha
    with np.errstate(all="ignore"):
        pmi = np.log2(joint / np.outer(joint.sum(axis=1), contexts / contexts.sum()))
    return np.where(seen + add_k > 0, np.maximum(0, pmi - np.log2(shift)), 0)


@pytest.mark.parametrize(
    ("add_k", "expected"), [(0, [2.25, 1.66, 0.57, 0.47]), (2, [0.56, 0.62, 0.58, 0.37])]
)
def test_jurafsky_and_martins_table(tmp_path, add_k, expected):
    (tmp_path / "t.csv").write_text(TABLE)
    model = ppmi(counts=tmp_path / "t.csv", alpha=1, add_k=add_k)
    cells = [("apricot", 2), ("digital", 0), ("information", 1), ("information", 3)]
    assert [model[word][column] for word, column in cells] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    "options",
    [{}, {"window": 1}, {"window": 50}, {"alpha": 1}, {"alpha": 0}, {"add_k": 0.5}, {"shift": 2}],
)
def test_follows_the_formula(lines, options):
    model = ppmi(lines, **options)
    expected = dense_ppmi(lines, model.words, **options)
    np.testing.assert_allclose(model.vectors.toarray(), expected, atol=1e-6)
    assert model.vectors.data.min() > 0


@pytest.mark.parametrize("block", [4, 9, 50])
def test_windows_reach_across_blocks_and_dropped_words(lines, monkeypatch, block):
    monkeypatch.setattr(counts, "_CELLS_PER_BLOCK", block)
    model = ppmi(lines, min_count=4)
    assert len(model) < len({word for line in lines for word in line})
    np.testing.assert_allclose(model.vectors.toarray(), dense_ppmi(lines, model.words), atol=1e-6)


def test_a_word_a_line_has_nothing_to_count():
    with pytest.raises(DataError, match="--context paragraphs"):
        ppmi([["a"], ["b"]])


def test_memory_follows_the_distinct_pairs_and_not_the_length(tmp_path, monkeypatch):
    monkeypatch.setattr(counts, "_CELLS_PER_BLOCK", 1 << 14)
    monkeypatch.setattr(counts, "usable_cores", lambda: 1)
    line = " ".join(f"w{n}" for n in np.random.default_rng(0).integers(0, 1000, 10_000)) + "\n"

    def peak(repeats):
        (tmp_path / "a.txt").write_text(line * repeats)
        with read_corpus([tmp_path / "a.txt"], TextOptions()) as corpus:
            tracemalloc.start()
            try:
                counts.count_in_windows(corpus, TextOptions(), 4, ignore_progress)
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

    peak(1)  # imports SciPy
    assert peak(40) < 1.5 * peak(4)


def test_a_rare_word_asked_for_by_name_keeps_its_collocates(tmp_path):
    (tmp_path / "a.txt").write_text("a b " * 20_000 + "\nrare friend\n")
    with read_corpus([tmp_path / "a.txt"], TextOptions(min_count=1)) as corpus:
        seen = counts.count_in_windows(corpus, TextOptions(), 1, ignore_progress)
    assert default_min_pair_count(seen) == default_min_pair_count(seen, [0]) == 5
    assert default_min_pair_count(seen, [0, seen.vocabulary.index["rare"]]) == 1


@pytest.mark.parametrize("options", [{"svd": 5}, {"add_k": 1}])
def test_work_that_memory_cannot_hold_is_refused(lines, monkeypatch, options):
    monkeypatch.setattr("w2v_cli.memory.free_memory", lambda: 100)
    with pytest.raises(DataError, match="of memory"):
        ppmi(lines, **options)
    assert ppmi(lines, memory_check=False, **options).words
