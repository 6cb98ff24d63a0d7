"""Where a word is used, and which words stand around each use."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import did_you_mean, log
from w2v_cli.embedding.annotated import AnnotatedCorpus
from w2v_cli.embedding.means import UNKNOWN
from w2v_cli.matching.operators import warn_of_operators
from w2v_cli.matching.patterns import BREAK_MARK, MAX_WORDS, Pattern, refuse_lost_signs
from w2v_cli.model.ranking import best
from w2v_cli.reading.corpus.chunks import BREAK
from w2v_cli.reading.corpus.spill import Spill

WINDOW = 6
MOST_USES = 200_000
_BLOCK = 1 << 20


@dataclass(frozen=True, eq=False)
class Uses:
    """In the corpus's order."""

    query: str
    pattern: Pattern
    own_words: Ints
    """The places, among the known words, of those that the query itself matches."""
    matches: Ints
    """How many each document has, whether or not they are kept here."""
    documents: Ints
    ordinals: Ints
    """How many matches come before each in its document."""
    around: Ints
    """uses × neighbours: places among the known words, or `UNKNOWN`."""

    def best(self, members: Ints, scores: Floats, top: int | None) -> Ints:
        """Each document's best come first. Unless all are wanted, copies of a use count as one."""
        firsts = np.unique(self.around[members], axis=0, return_index=True)[1]
        kept = np.arange(len(members)) if top is None else np.sort(firsts)
        ranked = members[kept[best(scores[kept], None)]]
        is_repeat = np.ones(len(ranked), bool)
        is_repeat[np.unique(self.documents[ranked], return_index=True)[1]] = False
        return ranked[np.argsort(is_repeat, kind="stable")[:top]]

    def only(self, chosen: Array) -> "Uses":
        parts = {name: getattr(self, name)[chosen] for name in ("documents", "ordinals", "around")}
        return replace(self, **parts)


def find_uses(read: AnnotatedCorpus, query: str, seed: int, window: int = WINDOW) -> Uses:
    """Those that have a known word near them. Of very many, a random sample."""
    corpus, places = read.corpus, read.words.places
    refuse_lost_signs([query], corpus.rules)
    warn_of_operators(
        [query], corpus.rules, "A query is one word or phrase; only * and ? are special."
    )
    pattern, terms = Pattern(query, corpus.rules), corpus.vocabulary.words
    if read.model.foreign and not pattern.rules.of_items:  # it is read with its capitals
        pattern = Pattern(query, replace(corpus.rules, keep_case=False))
        terms = pattern.rules.before_lemmas.normalise("\n".join(terms)).split("\n")
    marks = np.array([*pattern.marks_of(terms), BREAK_MARK], np.int64).clip(0)
    random, counts = np.random.default_rng(seed), np.zeros(len(corpus.document_ends), np.int64)
    kept: list[Array] = [
        np.empty(0),
        *np.empty((2, 0), np.int64),
        np.empty((0, 2 * window), np.int32),
    ]
    for first, ids in padded_blocks(corpus.ids, margin := window + MAX_WORDS):
        starts = pattern.find(marks[ids])[0]
        starts = starts[(starts >= margin) & (starts < len(ids) - margin)]
        documents = np.searchsorted(corpus.document_ends, first + starts, side="right")
        ordinals = counts[documents] + np.arange(len(starts)) - documents.searchsorted(documents)
        np.add.at(counts, documents, 1)
        around = places[neighbours(ids, starts, pattern.length, window)]
        found = (random.random(len(starts)), documents, ordinals, around)
        usable = (around != UNKNOWN).any(axis=1)
        kept = [np.concatenate([old, new[usable]]) for old, new in zip(kept, found, strict=True)]
        if len(kept[0]) > MOST_USES:
            sample = np.sort(np.argpartition(kept[0], MOST_USES)[:MOST_USES])
            kept = [part[sample] for part in kept]
    total, usable_uses = int(counts.sum()), len(kept[0])
    if not total:
        hint = did_you_mean(query.lower(), terms[:20_000], most=3)
        raise DataError(f"{query[:80]!r} is not in the corpus.{hint}")
    if not usable_uses:
        raise DataError(f"No use of {query[:80]!r} has a word near it that the model knows.")
    left_out = (
        f" {total - usable_uses:,} have no known word near them." if total > usable_uses else ""
    )
    note = f" A random {MOST_USES:,} are used." if usable_uses == MOST_USES else left_out
    log.info(f"Found {query[:80]!r} {total:,} times, in {(counts > 0).sum():,} documents.{note}")
    own = places[np.flatnonzero(marks[:-1])]
    return Uses(query, pattern, own[own != UNKNOWN], counts, *kept[1:])


def padded_blocks(ids: Spill, margin: int) -> Iterator[tuple[int, Ints]]:
    """Each block with `margin` more ids on each side, and the place of the first of them all."""
    for start in range(0, ids.size, _BLOCK):
        stop = min(start + _BLOCK, ids.size)
        block = ids.read(max(0, start - margin), stop + margin)
        missing = max(0, margin - start), max(0, stop + margin - ids.size)
        yield start - margin, np.pad(block, missing, constant_values=BREAK)


def neighbours(ids: Ints, starts: Ints, length: int, window: int) -> Ints:
    """matches × 2·window: the ids on the left and then the right, nearest first, up to a break."""
    steps = np.arange(window)
    sides: Ints = ids[starts[:, None, None] + np.array([-1 - steps, length + steps])]
    sides[np.minimum.accumulate(sides, axis=2) < 0] = BREAK
    return sides.reshape(len(starts), 2 * window)
