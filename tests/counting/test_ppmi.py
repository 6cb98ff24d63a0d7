import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from w2v_cli.base.errors import DataError
from w2v_cli.counting import counts
from w2v_cli.counting.vectors import ppmi, tfidf
from w2v_cli.reading.corpus import tallies
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.text.options import TextOptions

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
    monkeypatch.setattr("w2v_cli.reading.corpus.tallies._CELLS_PER_BLOCK", block)
    model = ppmi(lines, min_count=4)
    assert len(model) < len({word for line in lines for word in line})
    np.testing.assert_allclose(model.vectors.toarray(), dense_ppmi(lines, model.words), atol=1e-6)


def test_a_word_a_line_has_nothing_to_count():
    with pytest.raises(DataError, match="context='paragraphs'"):
        ppmi([["a"], ["b"]])


def test_memory_follows_the_distinct_pairs_and_not_the_length(tmp_path, monkeypatch):
    monkeypatch.setattr("w2v_cli.reading.corpus.tallies._CELLS_PER_BLOCK", 1 << 14)
    monkeypatch.setattr(tallies, "usable_cores", lambda: 1)
    line = " ".join(f"w{n}" for n in np.random.default_rng(0).integers(0, 1000, 10_000)) + "\n"

    def peak(repeats):
        (tmp_path / "a.txt").write_text(line * repeats)
        with read_corpus([tmp_path / "a.txt"], TextOptions()) as corpus:
            tracemalloc.start()
            try:
                counts.count_in_windows(corpus, TextOptions(), 4)
                return tracemalloc.get_traced_memory()[1]
            finally:
                tracemalloc.stop()

    peak(1)  # imports SciPy
    assert peak(40) < 1.5 * peak(4)


@pytest.fixture(scope="module")
def long_text():
    """40,000 tokens make the corpus's minimum 5. `common` has one chance neighbour, seen once."""
    fillers = [["a", "b"]] * 10_000 + [["common", "usual"]] * 10_000
    scattered = [["loner", f"w{n}"] for n in range(20)]
    return [*fillers, ["common", "chance"], ["rare", "friend"], ["rare", "rare"], *scattered]


def pairs(text, **options):
    return [row[:2] for row in ppmi(text, min_count=1, alpha=1, **options).listing().rows]


def test_each_named_word_has_its_own_minimum_and_its_own_rows(long_text):
    expected = [("rare", "friend"), ("common", "usual")]
    assert pairs(long_text, words="rare,common") == expected
    assert pairs(long_text, words="rare,common", top=1) == expected
    assert pairs(long_text, words="rare,common", min_pair_count=2) == expected[1:]


def test_an_automatic_minimum_never_hides_all_of_a_words_pairs(long_text):
    assert len(pairs(long_text, words="loner", top=None)) == 20


@pytest.mark.parametrize(
    ("words", "notes"),
    [
        ((), ["Listing the pairs that reach min_pair_count=5."]),
        ("common", ["Listing the pairs that reach min_pair_count=5."]),
        ("rare", []),
        ("rare,common", ["Listing the pairs of 'common' that reach min_pair_count=5."]),
    ],
)
def test_a_minimum_above_1_is_told_once(long_text, caplog, monkeypatch, words, notes):
    caplog.set_level("INFO", "w2v_cli")
    pairs(long_text, words=words)
    assert [note for note in caplog.messages if note.startswith("Listing")] == notes


def test_add_k_gives_unseen_pairs_a_value_in_the_printed_matrix(w2v):
    """With 2 added, the table sums to 59, apricot's row to 12 and the column `pinch` to 10."""
    Path("t.csv").write_text(TABLE)
    command = ("ppmi", "--counts", "t.csv", "--add-k", 2, "--alpha", 1, "--matrix")
    printed = [[float(cell) for cell in row[1:]] for row in w2v(*command).rows[1:]]
    apricot = [0, 0, np.log2(3 * 59 / (12 * 10)), 0, np.log2(3 * 59 / (12 * 10))]
    rest = [[0.62, 0, 0, 0, 0], [0, 0.58, 0, 0.37, 0]]
    np.testing.assert_allclose(printed, [apricot, apricot, *rest], atol=0.005)
    # Here `a, y` was never seen, and still scores log2(2 * 28 / (5 * 5)).
    Path("t.csv").write_text("word,x,y\na,1,0\nb,18,1\n")
    assert float(w2v(*command).rows[1][2]) == pytest.approx(np.log2(2 * 28 / 25), abs=1e-5)


@pytest.mark.parametrize(
    "option",
    [
        {"context": "paragraphs"},
        *({"phrases": "p.txt"}, {"tokenizer": "whitespace"}),
    ],
    ids=str,
)
def test_an_option_that_cannot_shape_a_table_is_named(tmp_path, monkeypatch, caplog, option):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(TABLE)
    Path("p.txt").write_text("new_york\n")
    for count in ppmi, tfidf:
        caplog.clear()
        count(counts="t.csv", **option)
        (warning,) = [record.message for record in caplog.records if record.levelname == "WARNING"]
        assert warning.startswith(f"`{next(iter(option))}` changes nothing")


def test_the_options_that_shape_a_table_bring_no_warning(tmp_path, caplog):
    (tmp_path / "t.csv").write_text(TABLE.replace("digital", "Digital") + "the,9,9,9,9,9\n")
    options = {"keep_case": True, "stopwords": "english", "min_count": 2, "max_vocab": 2}
    caplog.set_level("WARNING", "w2v_cli")
    model = ppmi(counts=tmp_path / "t.csv", encoding="cp1252", **options)
    assert model.words == ["information", "Digital"] and not caplog.records


@pytest.mark.parametrize("options", [{"svd": 5}, {"add_k": 1}])
def test_work_that_memory_cannot_hold_is_refused(lines, monkeypatch, options):
    monkeypatch.setattr("w2v_cli.base.memory.free_memory", lambda: 100)
    with pytest.raises(DataError, match="of memory"):
        ppmi(lines, **options)
    assert ppmi(lines, memory_check=False, **options).words


def test_add_k_gives_no_vector_to_a_word_without_neighbours():
    model = ppmi([["a", "b", "c"]] * 5 + [["alone"], ["apart"]], add_k=2)
    assert not model["alone"].any() and not model["apart"].any()
    assert model["a"].any()
