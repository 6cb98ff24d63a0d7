"""Noticing text that will be read without error, but not as its owner hopes."""

import re
from collections.abc import Iterable, Iterator

from w2v_cli.base.messages import flag, log
from w2v_cli.reading.text.options import TextOptions

_SAMPLE = 100_000
# The start of a JSON object, or a header of several columns of which one is `text`.
_ROWS = re.compile(r'\s*\{"[^"\n]+": ?|("?+\w*"?[,;\t])*"?text"?([,;\t]"?\w+"?)*(?<!^text)\n', re.I)
_CUT_ID = re.compile(r"(?=.*\d)\w+([-/:.#|]+\w+)+")


def with_hints(pieces: Iterable[str], options: TextOptions) -> Iterator[str]:
    """Pass the pieces on, and log what the start of the text suggests."""
    sample = ""
    for piece in pieces:
        if len(sample) < _SAMPLE:
            sample += piece[:_SAMPLE]
        yield piece
    if options.tokenizer == "auto" and (cut := _ids_that_are_cut(sample)):
        log.warning(
            f"Ids such as {cut[0][:40]!r} are being cut into pieces. To keep them whole, use "
            f"{flag.tokenizer('items')}."
        )
    if not options.column and _ROWS.match(sample[:2000]):
        log.warning(
            "This looks like a table or JSON Lines, but was read as plain text, with every "
            f"column. To read only one, name it: {flag.column('text')}."
        )


def _ids_that_are_cut(sample: str) -> list[str]:
    pieces = sample.replace("\0", " ").split()[:2000]
    cut = [piece for piece in pieces if len(piece) < 100 and _CUT_ID.fullmatch(piece)]
    return cut if len(cut) > len(pieces) / 3 else []
