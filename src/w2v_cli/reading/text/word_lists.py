"""The one way to give a list of words: `A,B,C`, a repeated flag or a file, and perhaps patterns."""

import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log, reason
from w2v_cli.base.options import Typed
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.json_records import JSON
from w2v_cli.reading.tables.layout import KEY_HEADINGS
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.names import naming
from w2v_cli.reading.tables.table import TABLES, open_table, parse_table
from w2v_cli.reading.tables.typed_files import SPREADSHEETS, TYPED

_LIKE_A_PATH = re.compile(r"\w\.(txt|csv|tsv|xlsx|gz)$|^(\.*|[A-Z]:)[/\\]\w")
MAX_CHARACTERS = 10_000_000


def listed_words(
    given: Iterable[str],
    knows: Callable[[str], object],
    encoding: str,
    *,
    headings: Sequence[str] = KEY_HEADINGS,
    files_first: bool = False,
    read: Callable[[Source], Iterable[str]] | None = None,
) -> list[str]:
    """What one `knows` stays whole, even if it holds a comma or a file has that name.

    With `files_first` the file wins, unless a program listed the word. A file is `read` as a word
    on each line, or as the column of a table that has one of the `headings`.
    """
    words: list[str] = []
    for item in given:
        is_known = knows(item)
        may_be_file = not is_known or (files_first and isinstance(given, Typed))
        if may_be_file and os.path.exists(item) and not os.path.isdir(item):  # noqa: PTH110, PTH112 (Path's can raise)
            source = Source.of(Path(item))
            words += read(source) if read else _words_in(source, knows, encoding, headings)
            if not (words or read or files_first):
                raise DataError(f"{item} lists no words.")
        elif is_known or not item.strip(", "):
            words.append(item)
        elif "," in item and isinstance(given, Typed):
            words += filter(None, map(str.strip, item.split(",")))
        elif looks_like_path(item) and (isinstance(given, Typed) or read):
            raise DataError(f"There is no file {item}. Check the path.")
        else:
            words.append(item)
    return words


def listed_queries(given: Iterable[str], encoding: str) -> list[str]:
    """Words and phrases to look for in a corpus, which may have any. `well, then` is one phrase."""

    def is_one(query: str) -> bool:
        is_list = re.search(r",\S|\t", query) and not is_number_with_commas(query)
        return not (is_list or looks_like_path(query))

    return listed_words(given, is_one, encoding)


def looks_like_path(name: str) -> bool:
    return bool(_LIKE_A_PATH.search(name))


def is_number_with_commas(text: str) -> bool:
    """Where no model says which words there are, `1,000` is still one."""
    return bool(re.fullmatch(r"\d{1,3}(,\d{3})+", text))


def _words_in(
    source: Source, knows: Callable[[str], object], encoding: str, headings: Sequence[str]
) -> Iterator[str]:
    """One on each line or in a table's first column; or all on one line."""
    text = read_list(source, encoding, "a list of words", headings, lambda word: bool(knows(word)))
    lines = [line for each in text.split("\n") if (line := each.strip()) and line[:2] != "# "]
    several = False
    for line in lines:
        cells = [word for cell in re.split(r"[\t,;]", line) if (word := cell.strip(' "'))]
        if not cells or knows(line):
            yield line
        elif len(lines) == 1:
            yield from cells if len(cells) > 1 else line.split()
        else:
            several |= len(cells) > 1
            yield cells[0]
    if several:
        log.warning(f"Only the first column of {source.path} is read. Head another with 'word'.")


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
                return "\n".join(_strings_in(json.loads(text), headings))
        if source.suffix in (".yml", ".yaml"):
            import yaml

            with suppress(yaml.YAMLError, RecursionError):
                if not re.search(r"(?<!\S)&\w", text):  # aliases could stand for billions of words
                    return "\n".join(_strings_in(yaml.load(text, yaml.BaseLoader), headings))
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


def _strings_in(value: object, headings: Sequence[str]) -> Iterator[str]:
    """The strings of JSON or YAML. An object's keys count only beside numbers, as in counts."""
    if isinstance(value, str):
        yield value.encode(errors="replace").decode()  # JSON can spell half a letter
    elif isinstance(value, list):
        yield from (word for each in value for word in _strings_in(each, headings))
    elif isinstance(value, dict):
        named = [each for key, each in value.items() if key.casefold() in headings]
        is_counts = all(isinstance(each, int | float) for each in value.values())
        yield from _strings_in(named or list(value if is_counts else value.values()), headings)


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
