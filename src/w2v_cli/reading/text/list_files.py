"""The text of a file that lists words, which may be a table or a spreadsheet."""

import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import reason
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.json_records import JSON
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.names import naming
from w2v_cli.reading.tables.table import TABLES, open_table, parse_table
from w2v_cli.reading.tables.typed_files import SPREADSHEETS, TYPED

MAX_CHARACTERS = 10_000_000


def read_list(
    source: Source,
    encoding: str,
    what: str,
    headings: Sequence[str],
    knows: Callable[[str], bool] = bool,
) -> str:
    """The file's text; of a table with one of the headings or an index, only its words.

    Of several such columns, as in `item,name`, it takes the first with a word that one `knows`.
    """
    if source.suffix in SPREADSHEETS + TYPED:
        limit, text = Limit(what, characters=MAX_CHARACTERS), None
        table = open_table(source, is_header=naming(headings), limit=limit)
    else:
        text = _read_text(source, encoding, what)
        if source.suffix in JSON:
            with suppress(ValueError, RecursionError):  # a list typed by hand need not be JSON
                return "\n".join(_words_in(json.loads(text), headings))
        if source.suffix in (".yml", ".yaml"):
            import yaml

            with suppress(yaml.YAMLError, RecursionError):
                if not re.search(r"(?<!\S)&\w", text):  # aliases could stand for billions of words
                    return "\n".join(_words_in(yaml.load(text, yaml.BaseLoader), headings))
            raise DataError(f"{source.path} is not plain YAML. Put a word on each line of a .txt.")
        if source.suffix not in TABLES:
            return text
        table = parse_table(io.StringIO(text), source.path, naming(headings))
    if table.sample and not table.sample[0].cells[0]:  # the corner above the index of pandas or R
        table.guess_header()
    rows, column = list(table.rows), table.find(*headings)
    headed = (at for heading in headings if (at := table.find(heading)) is not None)
    fitting = (at for at in headed if any(knows(row.cells[at]) for row in rows if row.cells[at:]))
    column = next(fitting, column)
    if column is None and table.header:
        column = table.layout().words
    if column is None or not rows:
        return text or "\n".join("\t".join(row.cells) for row in rows)
    return "\n".join(cells[column] for _, cells in rows if len(cells) > column)


def _words_in(value: object, headings: Sequence[str]) -> Iterator[str]:
    """The strings of JSON or YAML. An object's keys count only beside numbers, as in counts."""
    if isinstance(value, str):
        yield value.encode(errors="replace").decode()  # JSON can spell half a letter
    elif isinstance(value, list):
        yield from (word for each in value for word in _words_in(each, headings))
    elif isinstance(value, dict):
        named = [each for key, each in value.items() if key.casefold() in headings]
        is_counts = all(isinstance(each, int | float) for each in value.values())
        yield from _words_in(named or list(value if is_counts else value.values()), headings)


def _read_text(source: Source, encoding: str, what: str) -> str:
    """As UTF-8 if it is that, and otherwise in the corpus's encoding."""
    try:
        with source.open_raw() as stream:  # once only, since it may be a pipe
            raw = stream.read(4 * (MAX_CHARACTERS + 2))
    except OSError as error:
        raise DataError(f"Cannot read {source.path}: {reason(error)}.") from error
    held = replace(source, open_raw=lambda: io.BufferedReader(io.BytesIO(raw)))
    with suppress(DataError):
        if "\x1b" not in (text := _decoded(held, "utf-8", what)):  # ISO 2022 is ASCII with escapes
            return text
    return _decoded(held, encoding, what)


def _decoded(source: Source, encoding: str, what: str) -> str:
    with source.open_text(encoding) as stream:
        text = stream.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise DataError(
            f"{source.path} is over the limit of {MAX_CHARACTERS:,} characters for {what}."
        )
    if "\0" in text:
        raise source.holds_nul()
    return text
