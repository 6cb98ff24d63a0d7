"""Logs of events, whose tokens are items. A group's last item can be held out, to predict it."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.messages import flag, log
from w2v_cli.reading.corpus.chunks import BREAK
from w2v_cli.reading.corpus.documents import Documents
from w2v_cli.reading.corpus.records import Record
from w2v_cli.reading.corpus.rows import NEXT_ITEM
from w2v_cli.reading.extraction.extract import text_of
from w2v_cli.reading.tables.cells import lookalike_key, warn_of_doubtful

_WITHIN_A_CELL = str.maketrans(f"{NEXT_ITEM}\0\t\n\r\v\f", "\t" + " " * 6)
_PRINTED_LIST = re.compile(r"""\[ ?(['"]|[\d.]+[, ]).*\]""")
_CUT_ID = re.compile(r"(?=.*\d)\w+([-/:.#|]+\w+)+")
_SAMPLE = 100_000


class EventLog(Documents):
    """Tabs part the items. A group's rows are one context; in plain text, each line is one."""

    _BETWEEN_ROWS = "\t"

    def _cleaned(self, cells: list[str]) -> list[str]:
        if "".join(cells).isprintable():
            return cells
        return [cell.replace("\r\n", "\n").translate(_WITHIN_A_CELL) for cell in cells]

    def _quoted_together(self, records: Iterable[Record]) -> Iterable[list[Record]]:
        return [list(records)] if self._records.tables else super()._quoted_together(records)

    def _text(self, records: Iterable[Record]) -> Iterator[str]:
        for record in records:
            if record.text is None:
                options = replace(self._options, context="lines")
                blocks = text_of(self._sources[record.source], options, self.decisions)
                yield from (block.replace(" ", "\t") for block in blocks)
                yield "\n"
            else:
                yield self._cleaned([record.text])[0] + "\t"


def check_items(items: list[str], known: Container[str]) -> None:
    """Warn of distinct items that might be one, and of single ones that might be several."""
    items = sorted(items)  # their order depends on the threads
    new = {lookalike_key(item) for item in items if item not in known}
    warn_of_doubtful((item for item in items if lookalike_key(item) in new), "items")
    if listed := next(filter(_PRINTED_LIST.fullmatch, items), None):
        log.warning(
            f"A list such as {listed[:60]!r} counts as one item. Give each item a row, or save the "
            "table as JSON Lines or Parquet, which keep lists."
        )


def watching_for_ids(pieces: Iterable[str]) -> Iterator[str]:
    """Pass a text on, and warn if it starts like a log whose ids are not kept whole."""
    sample = ""
    for piece in pieces:
        if len(sample) < _SAMPLE:
            sample += piece[:_SAMPLE]
        yield piece
    words = sample.replace("\0", " ").split()[:2000]
    cut = [word for word in words if len(word) < 100 and _CUT_ID.fullmatch(word)]
    if len(cut) > len(words) / 3:
        log.warning(
            f"Ids such as {cut[0][:40]!r} are being cut into pieces. To keep them whole, use "
            f"{flag.tokenizer('items')}."
        )


def without_last(blocks: Iterable[Ints]) -> Iterator[Ints]:
    """Drop each id that a marker follows. A block's final id waits to see what follows it."""
    held: Ints = np.empty(0, np.int32)
    for block in blocks:
        ids = np.concatenate([held, block])
        yield ids[:-1][(ids[:-1] < 0) | (ids[1:] >= 0)]
        held = ids[-1:]
    yield held


def last_two(blocks: Iterable[Ints]) -> Ints:
    """contexts × 2: each one's last id but one, or a marker where it has only one, and its last."""
    held: Ints = np.full(2, BREAK, np.int32)
    found = []
    for block in blocks:
        ids = np.concatenate([held, block])
        threes = np.lib.stride_tricks.sliding_window_view(ids, 3)
        found.append(threes[(threes[:, 1] >= 0) & (threes[:, 2] < 0), :2])
        held = ids[-2:]
    return np.concatenate(found)
