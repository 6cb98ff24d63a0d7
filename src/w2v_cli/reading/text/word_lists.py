"""The one way to give a list of words: `A,B,C`, a repeated flag or a file, and perhaps patterns."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log
from w2v_cli.base.options import Typed
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.layout import KEY_HEADINGS
from w2v_cli.reading.text.list_files import read_list

_LIKE_A_PATH = re.compile(r"\w\.(txt|csv|tsv|xlsx|gz)$|^(\.*|[A-Z]:)[/\\]\w")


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
