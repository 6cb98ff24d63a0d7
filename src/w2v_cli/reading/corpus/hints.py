"""Noticing that what seems plain text is a table, or a log of ids."""

import re
from collections.abc import Iterable, Iterator

from w2v_cli.base.messages import flag, log
from w2v_cli.reading.corpus.text_column import usual_columns
from w2v_cli.reading.extraction.extract import is_stored_as_text
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.names import naming
from w2v_cli.reading.text.options import TextOptions

_SAMPLE = 100_000
_JSON_LINES = re.compile(r'\s*\{ ?"[^"\n]+": ?.*(\}\s*\n\{|\}\s*$|$)')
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


def sniffed(source: Source, of_items: bool) -> tuple[Source, bool]:
    """The source, and whether it starts with JSON Lines, or with a header that names the text."""
    if not is_stored_as_text(source):
        return source, False
    source, start = source.peeked()
    cells = [cell.strip('"') for cell in re.split("[,;\t|]", start.partition("\n")[0])]
    has_header = len(cells) > 1 and all(re.fullmatch(r"[\w:.-]*( \w+)?", cell) for cell in cells)
    return source, bool(
        _JSON_LINES.match(start) or (has_header and naming(usual_columns(of_items))(cells))
    )


def _ids_that_are_cut(sample: str) -> list[str]:
    pieces = sample.replace("\0", " ").split()[:2000]
    cut = [piece for piece in pieces if len(piece) < 100 and _CUT_ID.fullmatch(piece)]
    return cut if len(cut) > len(pieces) / 3 else []
