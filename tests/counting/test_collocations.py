import gzip
import math
from collections import Counter
from itertools import chain, islice, pairwise

import numpy as np
import pytest

from w2v_cli.base.errors import OptionError
from w2v_cli.counting import phrases as collocations
from w2v_cli.counting.phrases import phrases


def zipf_lines():
    random = np.random.default_rng(0)
    return [[f"w{n}" for n in random.zipf(1.4, random.integers(12))] for _ in range(600)]


@pytest.mark.parametrize("min_count", [1, 2, 5])
def test_scores_follow_the_formula_across_blocks_and_passes(min_count, monkeypatch):
    monkeypatch.setattr(collocations, "_BLOCK", 97)
    monkeypatch.setattr(collocations, "_PAIRS_PER_PASS", 300)
    lines = zipf_lines()
    words = Counter(chain(*lines))
    size = words.total()
    expected = {
        f"{a}_{b}": (math.log(n * size / (words[a] * words[b])) / -math.log(n / size), n)
        for (a, b), n in Counter(chain(*map(pairwise, lines))).items()
        if n >= min_count
    }
    found = phrases(lines, min_count=min_count, threshold=-1)
    assert {row.phrase for row in found} == set(expected)
    for row in found:
        assert row[1:] == pytest.approx(expected[row.phrase], abs=1e-6)
    assert found == sorted(found, key=lambda row: (-row.score, -row.count, row.phrase))


def test_gensim_finds_the_same():
    from gensim.models.phrases import Phrases

    expected = Phrases(zipf_lines(), min_count=2, threshold=0.1, scoring="npmi").export_phrases()
    found = phrases(zipf_lines(), min_count=2, threshold=0.1)
    assert len(expected) > 20
    assert {row.phrase: row.score for row in found} == pytest.approx(expected, abs=1e-6)


def test_a_dropped_word_still_keeps_its_neighbours_apart(tmp_path, caplog):
    (tmp_path / "stop.txt").write_text("of")
    lines = [["bank", "of", "spain", f"rare{n}", "sun"] for n in range(5)]
    assert phrases(lines, stopwords=str(tmp_path / "stop.txt")) == []
    assert "Lower either" in caplog.text


def test_a_second_pass_gives_longer_phrases_and_keeps_the_first(tmp_path):
    lines = [[f"x{n}", "new", "york", "city", f"y{n}"] for n in range(4)]
    (tmp_path / "first.tsv").write_text("new york\n")
    found = phrases(lines, phrases=tmp_path / "first.tsv", output=tmp_path / "second.tsv")
    assert [row.phrase for row in found] == ["new_york_city", "new_york"]
    written = (tmp_path / "second.tsv").read_text()
    assert written == "phrase\tscore\tcount\nnew_york_city\t1.000000\t4\nnew_york\t\t\n"
    with pytest.raises(OptionError, match="also an input"):
        phrases(lines, phrases=tmp_path / "first.tsv", output=tmp_path / "first.tsv")


def test_the_default_minimum_count_grows_with_the_corpus():
    sizes = [10, 200_000, 10**6, 17 * 10**6, 10**9]
    assert list(map(collocations.default_min_count, sizes)) == [3, 4, 5, 11, 30]


def test_wikipedia(data, tmp_path):
    with gzip.open(data / "wikipedia-17m.txt.gz") as lines:
        (tmp_path / "slice.txt").write_bytes(b"".join(islice(lines, 13_000)))
    found = {row.phrase for row in phrases(tmp_path / "slice.txt")}
    assert {"new_york", "united_states"} <= found
    assert not {"of_the", "in_the", "it_is"} & found
