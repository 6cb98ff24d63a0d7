"""What the teacher is asked: frequent words alone, and passages of the corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.training.rounds import Draw

_PER_TEXT = 2
"""A sentence model adds a start and an end to each text, which cost as much as words."""
_LENGTHS, _LENGTH_BESIDE_LINES = (16, 5), 8
_COST_OF_A_BATCH = 1500


@dataclass(frozen=True, eq=False)
class Questions:
    words: int
    """So many of the most frequent are asked alone."""
    passages: list[Ints]
    texts: list[str]
    """The words, and then the passages."""
    has_lines: bool
    """Whether the passages hold every line of the corpus."""

    def batches(self, start: int) -> Iterator[list[str]]:
        """Those from this text on. They do not depend on `start`, as rounding follows the batch."""
        costs = np.array([cost_of([text]) for text in self.texts])
        _, firsts = np.unique(costs.cumsum() // _COST_OF_A_BATCH, return_index=True)
        for first, stop in zip(firsts, [*firsts[1:], len(costs)], strict=True):
            if stop > start:
                yield self.texts[first:stop]


def cost_of(texts: list[str]) -> int:
    return sum(text.count(" ") + 1 + _PER_TEXT for text in texts)


def choose(corpus: Corpus, budget: int, longest: int, seed: int) -> Questions:
    """At most a third of the budget goes on single words.

    Whole lines teach search the most, but only those that are asked. So they are asked if all of
    them fit. Otherwise short passages say more about each word.
    """
    words = min(len(corpus.vocabulary), budget // 3 // (1 + _PER_TEXT))
    left = budget - words * (1 + _PER_TEXT)
    has_lines = corpus.ids.size < left * 2 / 3
    lengths = (longest, _LENGTH_BESIDE_LINES) if has_lines else _LENGTHS
    passages: dict[bytes, Ints] = {}
    for number, length in enumerate(lengths):
        share = left * 3 // 4 if has_lines and not number else left // (len(lengths) - number)
        for ids in _sample(corpus, length, share, np.random.default_rng((seed, Draw.TEACHER))):
            if passages.setdefault(ids.tobytes(), ids) is ids:
                left -= len(ids) + _PER_TEXT
    spelt = [word.replace("_", " ") for word in corpus.vocabulary.words]  # phrases are split again

    def text_of(ids: Sequence[int]) -> str:
        return " ".join(map(spelt.__getitem__, ids))

    # Texts of one length need the least padding.
    ordered = sorted(passages.values(), key=lambda ids: len(text_of(ids.tolist())))
    texts = spelt[:words] + [text_of(ids.tolist()) for ids in ordered]
    return Questions(words, ordered, texts, has_lines)


def _sample(corpus: Corpus, length: int, budget: int, random: np.random.Generator) -> list[Ints]:
    """Passages of up to `length` words. One with rare words is likelier, so that more are heard.

    This is weighted reservoir sampling (Efraimidis and Spirakis 2006), in one pass.
    """
    rarity = corpus.vocabulary.counts.astype(np.float64) ** -0.5
    keys, spans, offset = np.empty(0), np.empty((0, 2), np.int64), 0
    for ids in corpus.ids.blocks():
        starts, stops = _cut(ids, length)
        sums = np.append(0, rarity[ids.clip(0)].cumsum())
        weights = (sums[stops] - sums[starts]) / (stops - starts)
        keys = np.append(keys, random.exponential(size=len(starts)) / weights)
        spans = np.vstack([spans, offset + np.column_stack([starts, stops])])
        order = np.argsort(keys, kind="stable")
        kept = order[np.cumsum(np.diff(spans[order]) + _PER_TEXT) <= budget]
        keys, spans, offset = keys[kept], spans[kept], offset + len(ids)
    return [corpus.ids.read(start, stop) for start, stop in spans.tolist()]


def _cut(ids: Ints, length: int) -> tuple[Ints, Ints]:
    """The starts and stops that cut each line of two words or more into equal parts."""
    ends = np.append(np.flatnonzero(ids < 0), len(ids))
    sizes = np.diff(ends, prepend=-1) - 1
    firsts, sizes = (ends - sizes)[sizes > 1], sizes[sizes > 1]
    parts = -(-sizes // length)
    line = np.repeat(np.arange(len(parts)), parts)
    part = np.arange(len(line)) - (parts.cumsum() - parts)[line]
    starts, stops = (firsts[line] + sizes[line] * (part + end) // parts[line] for end in (0, 1))
    return starts, stops
