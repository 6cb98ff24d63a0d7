"""Collocations: neighbouring words that occur together far more often than chance would have it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.corpus.reading import Corpus
from w2v_cli.options import Option, Options
from w2v_cli.progress import OnProgress, Progress, ignore_progress
from w2v_cli.text.phrase_file import MAX_PHRASE_WORDS, Phrase

_BLOCK = 1 << 20
_PAIRS_PER_PASS = 1 << 23
_MAX_PASSES = 16


@dataclass(frozen=True, kw_only=True)
class PhraseOptions(Options):
    threshold: Annotated[
        float,
        Option("The lowest normalised PMI: 0 is chance, and 1 is never apart.", low=-1, high=1),
    ] = 0.5


def default_min_count(tokens: int) -> int:
    """3 for a short text, 5 at a million, 11 at 17 million and 30 at a billion.

    PMI flatters rare pairs, and a larger corpus repeats more of them by accident.
    """
    return max(3, round(float(tokens**0.25) / 6))


def normalised_pmi(together: Ints, first: Ints, second: Ints, tokens: int) -> Floats:
    """ln(p(a, b) / (p(a) p(b))) / −ln p(a, b), where each p is a count over `tokens`."""
    surprise = np.log(tokens / together)
    scores: Floats = (np.log(tokens / first) + np.log(tokens / second)) / surprise - 1
    return scores


def find_collocations(
    corpus: Corpus, options: PhraseOptions, progress: OnProgress = ignore_progress
) -> Iterator[Phrase]:
    """The pairs that reach the threshold and the corpus's minimum count, in no useful order.

    Read the corpus with `mark_gaps`, or words on either side of a dropped one would be a pair.
    """
    words, counts = corpus.vocabulary.words, corpus.vocabulary.counts
    progress(Progress("Counting pairs", 0, corpus.tokens_kept))
    for low, high in pairwise(_pass_bounds(counts)):
        pairs, together = _frequent(_sorted_pairs(corpus, low, high), corpus.min_count)
        first, second = pairs >> 32, pairs & 0xFFFFFFFF
        scores = normalised_pmi(together, counts[first], counts[second], corpus.tokens_read)
        scores = scores.round(6)  # as the file has them, so that what looks like a tie is one
        good = scores >= options.threshold
        columns = (column[good].tolist() for column in (first, second, scores, together))
        for a, b, score, count in zip(*columns, strict=True):
            if (phrase := f"{words[a]}_{words[b]}").count("_") < MAX_PHRASE_WORDS:
                yield Phrase(phrase, score, count)
        progress(Progress("Counting pairs", int(counts[:high].sum()), corpus.tokens_kept))


def _pass_bounds(counts: Ints) -> list[int]:
    """Ranges of first words. Taking one range a pass keeps the counts exact in little memory."""
    before = np.cumsum(counts) - counts
    size = max(_PAIRS_PER_PASS, int(counts.sum()) // _MAX_PASSES)
    return [*np.unique(before // size, return_index=True)[1].tolist(), len(counts)]


def _sorted_pairs(corpus: Corpus, low: int, high: int) -> Ints:
    """`first << 32 | second` for each pair of neighbours whose first word is in the range."""
    pairs, filled = np.empty(corpus.vocabulary.counts[low:high].sum(), np.int64), 0
    for start in range(0, corpus.ids.size, _BLOCK):
        ids = corpus.ids.read(start, start + _BLOCK + 1)
        first, second = ids[:-1], ids[1:]
        at = np.flatnonzero((first >= low) & (first < high) & (second >= 0))
        pairs[filled : filled + len(at)] = first.take(at).astype(np.int64) << 32 | second.take(at)
        filled += len(at)
    pairs[:filled].sort()
    return pairs[:filled]


def _frequent(ordered: Ints, min_count: int) -> tuple[Ints, Ints]:
    """The values that occur `min_count` times or more, and their counts."""
    ahead = ordered[min_count - 1 :]
    wanted = ordered[: len(ahead)] == ahead
    wanted[1:] &= ordered[1 : len(ahead)] != ordered[: max(0, len(ahead) - 1)]
    starts = np.flatnonzero(wanted)
    return ordered[starts], np.searchsorted(ordered, ordered[starts], side="right") - starts
