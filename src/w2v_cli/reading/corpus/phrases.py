"""Joining phrases in a corpus's ids. The result is what `TextRules.tokens` gives each context."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.messages import flag, log
from w2v_cli.reading.corpus.chunks import BREAK, DOCUMENT_END
from w2v_cli.reading.corpus.spill import Spill
from w2v_cli.reading.text.tokens import TextRules


class PhraseTrie:
    """Finds phrases among token ids, at every position of a block at once.

    The phrases form a tree. A node is the beginning of a phrase, such as `new` or `new_york`, and
    has an id as a token does. An edge leads from a node, by the next token, to a longer node: from
    `new`, by `york`, to `new_york`. It is stored as one integer, `node << 32 | token`.

    A token may itself hold `_`. So `new_york_times` gets an edge for every way to cut it, and is
    found in `new york_times` as well as in `new york times`.
    """

    def __init__(self, rules: TextRules, tokens: Sequence[str]) -> None:
        ids = dict(zip(tokens, range(len(tokens)), strict=True))
        # With lemmas, `New` and `new` are still two tokens, and either starts `new_york`.
        folded = [ids.setdefault(form, len(ids)) for form in rules.folded(tokens)]
        self._folded = np.array([*folded, DOCUMENT_END, BREAK], np.int32)
        phrases, known, edges = rules.phrases, len(ids), {}
        for phrase in phrases:
            cuts = [index for index, letter in enumerate(phrase) if letter == "_"]
            for cut, end in combinations([*cuts, len(phrase)], 2):
                if (token := ids.get(phrase[cut + 1 : end], known)) < known:
                    node = ids.setdefault(phrase[:cut], len(ids))
                    edges[node << 32 | token] = ids.setdefault(phrase[:end], len(ids))
        self.tokens = list(ids)
        """The given tokens, and then the nodes that are not among them."""
        self._longest = max(phrase.count("_") for phrase in phrases) + 1
        self._edges = np.array(sorted(edges), np.int64)
        self._targets = np.array([edges[edge] for edge in self._edges.tolist()], np.int32)
        # Three flags for each id: it is a whole phrase; an edge starts at it; an edge reads it.
        # The markers -1 and -2 index the two spare places at the end, which stay False.
        self._is_phrase, self._leads_on, self._follows = np.zeros((3, len(ids) + 2), bool)
        self._is_phrase[[ids[phrase] for phrase in phrases if phrase in ids]] = True
        self._leads_on[self._edges >> 32] = self._follows[self._edges & 0xFFFFFFFF] = True

    def join(self, blocks: Iterable[Ints]) -> Iterator[Ints]:
        """A block's last tokens wait for the next block, since a phrase may run on into it."""
        held: Ints = np.empty(0, np.int32)
        for block in blocks:
            joined, held = self._join_settled(np.concatenate([held, block]))
            yield joined
        yield self._join_settled(np.append(held, np.full(self._longest, BREAK, np.int32)))[0]

    def _join_settled(self, ids: Ints) -> tuple[Ints, Ints]:
        """Returns the joined ids, and the last few ids, which must wait for the next block.

        A position is settled if even the longest phrase that starts there would end within `ids`.
        """
        settled = max(0, len(ids) - self._longest)
        starts, ends, phrases = self._longest_matches(self._folded[ids], settled)
        chosen = _leftmost(starts, ends)
        starts, ends = starts[chosen], ends[chosen]
        ids[starts] = phrases[chosen]
        stop = max(settled, ends.max(initial=0))
        # A phrase's id has replaced its first token. Drop its second token, then its third, ...
        kept = np.ones(stop, bool)
        while len(starts := starts + 1):
            kept[starts] = False
            starts, ends = starts[starts + 1 < ends], ends[starts + 1 < ends]
        return np.compress(kept, ids[:stop]), ids[stop:]

    def _longest_matches(self, ids: Ints, settled: int) -> tuple[Ints, Ints, Ints]:
        """The start, end and id of the longest phrase at each settled position that has one."""
        lengths, phrases = np.zeros(settled, np.int8), np.empty(settled, np.int32)
        starts, nodes = np.arange(settled), ids[:settled]
        # Each pass follows one more edge, from all the positions that still match.
        for length in range(2, self._longest + 1):
            following = ids.take(starts + (length - 1))
            hopeful = np.flatnonzero(self._leads_on[nodes] & self._follows[following])
            wanted = nodes[hopeful].astype(np.int64) << 32 | following[hopeful]
            edges = np.searchsorted(self._edges, wanted)
            found = self._edges.take(edges, mode="clip") == wanted
            starts, nodes = starts[hopeful[found]], self._targets[edges[found]]
            whole = self._is_phrase[nodes]
            lengths[starts[whole]], phrases[starts[whole]] = length, nodes[whole]
        starts = np.flatnonzero(lengths)
        return starts, starts + lengths[starts], phrases[starts]


def _leftmost(starts: Ints, ends: Ints) -> Ints:
    """Indices of the matches that a reader going from left to right would take."""
    taken = np.ones(len(starts), bool)
    taken[1:] = starts[1:] >= np.maximum.accumulate(ends)[:-1]
    # A match that overlaps no earlier one is always taken. The few others are decided one by one:
    # each is taken if it starts after the end of every match that was taken before it.
    doubtful = np.flatnonzero(~taken)
    reached = np.maximum.accumulate(ends * taken)[doubtful]
    free = 0
    columns = (column.tolist() for column in (doubtful, starts[doubtful], ends[doubtful], reached))
    for index, start, end, surely_used in zip(*columns, strict=True):
        if start >= free and start >= surely_used:
            taken[index], free = True, end
    return np.flatnonzero(taken)


def join_phrases(ids: Spill, tokens: list[str], rules: TextRules) -> tuple[list[str], Ints]:
    """Rewrite the ids in place. Returns the tokens by id, phrases included, and their counts."""
    trie = PhraseTrie(rules, tokens)
    counts, written = np.zeros(len(trie.tokens) + 2, np.int64), 0
    for block in trie.join(ids.blocks()):
        if len(block):
            ids.write(block, at=written)
            written += len(block)
            counts += np.bincount(block - DOCUMENT_END, minlength=len(counts))
    if written == ids.size and set(rules.phrases) - set(rules.stop_phrases):
        log.warning(
            f"None of the {flag.phrases} is in the text. Were they found with the same options?"
        )
    ids.truncate(written)
    return trie.tokens, counts[2:]
