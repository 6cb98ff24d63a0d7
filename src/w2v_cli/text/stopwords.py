"""Stop words, from the user's file or from a language's list."""

import io
import logging
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from w2v_cli.errors import DataError, reason
from w2v_cli.files.sources import Source
from w2v_cli.tables.columns import TABLES
from w2v_cli.tables.table import WORD_HEADINGS, Limit, naming, open_table, parse_table
from w2v_cli.tables.typed_files import PARQUET, SPREADSHEETS
from w2v_cli.text.stop_lists import function_words, language_entries
from w2v_cli.text.tokens import TextRules

log = logging.getLogger(__name__)
MAX_CHARACTERS = 10_000_000
MAX_ENTRY = 8
"""Tokens in one entry. A longer stretch is taken for a row of separate words."""
_USUAL_ENTRY = 4
_LIMIT = Limit("stop words", characters=MAX_CHARACTERS)
_HEADINGS = (
    *("stopword", "stopwords", "stop word", "stop words", "stop-word", "stop-words"),
    *WORD_HEADINGS,
)


def with_stopwords(rules: TextRules, names: Iterable[str], encoding: str) -> TextRules:
    """The rules, dropping these lists' entries too.

    An entry of several tokens becomes a phrase, so that they go only where they stand together.
    """
    entries = {entry for name in names if name for entry in load_stopwords(name, rules, encoding)}
    longer = {"_".join(tokens) for tokens in map(rules.split, entries) if len(tokens) > 1}
    return replace(
        rules,
        stopwords=tuple(sorted({*rules.stopwords, *entries, *longer})),
        phrases=tuple(sorted({*rules.phrases, *longer})),
    )


def load_stopwords(name: str, rules: TextRules, encoding: str) -> tuple[str, ...]:
    """The list's entries as `rules` would spell them, sorted. A file wins over a language."""
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112 (Path's can raise)
        entries = _entries(_read_list(Source.of(Path(name)), encoding), rules, name)
        if not entries:
            log.warning(f"{name} holds no stop words.")
    else:
        entries = language_entries(name, rules)
    spelt = set()
    for entry in entries:
        tokens = rules.split(entry)
        spelt.update([rules.normalise(entry)] if 1 < len(tokens) <= MAX_ENTRY else tokens)
    return tuple(sorted(spelt))


def _read_list(source: Source, encoding: str) -> str:
    """The file's text; of a table with a heading such as `word`, only that column."""
    if source.suffix in SPREADSHEETS + PARQUET:
        table = open_table(source, is_header=naming(_HEADINGS), limit=_LIMIT)
        rows = list(table.rows)
        text = "\n".join("\t".join(row.cells) for row in rows)
    else:
        text = _read_text(source, encoding)
        if source.suffix not in TABLES:
            return text
        table = parse_table(io.StringIO(text), source.path, naming(_HEADINGS))
        rows = list(table.rows)
    if (column := table.find(*_HEADINGS)) is None or not rows:
        return text
    return "\n".join(cells[column] for _, cells in rows if len(cells) > column)


def _read_text(source: Source, encoding: str) -> str:
    """As UTF-8 if it is that, and otherwise in the corpus's encoding."""
    try:
        with source.open_raw() as stream:  # once only, since it may be a pipe
            raw = stream.read(4 * (MAX_CHARACTERS + 2))
    except OSError as error:
        raise DataError(f"Cannot read {source.path}: {reason(error)}.") from error
    held = replace(source, open_raw=lambda: io.BufferedReader(io.BytesIO(raw)))
    with suppress(DataError):
        if "\x1b" not in (text := _decoded(held, "utf-8")):  # ISO 2022 is ASCII with escapes
            return text
    return _decoded(held, encoding)


def _decoded(source: Source, encoding: str) -> str:
    with source.open_text(encoding) as stream:
        text = stream.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise DataError(
            f"{source.path} is over the limit of {MAX_CHARACTERS:,} characters for stop words."
        )
    if "\0" in text:
        raise source.holds_nul()
    return text


def _entries(text: str, rules: TextRules, name: str) -> list[str]:
    """What stands on each line or between commas; or each word, if spaces separate the list."""
    lines = re.split(r"[\n\t]| {2}", _one_to_a_line(_without_comments(text, rules), rules))
    rows = [row for line in lines if (row := [word for word in line.split() if rules.cut(word)])]
    several = [row for row in rows if len(row) > 1]
    words = [word for row in rows for word in row]
    if len(words) > _USUAL_ENTRY * len(rows):
        return words
    if several and 2 * len(several) >= len(rows):  # `a an the`, or `in my opinion`?
        if {word.lower() for row in several for word in row} <= function_words():
            return words
        example = " ".join(several[0])[:60]
        if len(rows) == 1:
            log.warning(f"{name} is a single line, so each word of {example!r} is a stop word.")
            return words
        log.warning(
            f"In {name}, a line such as {example!r} is one entry, and drops its words only where "
            "they stand together. To drop each word, put commas between them."
        )
    return [" ".join(row) for row in rows]


def _without_comments(text: str, rules: TextRules) -> str:
    if re.search(r"^[ \t]*\| \w", text, re.MULTILINE):  # Snowball's own files
        text = re.sub(r"\|.*", "", text)
    text = re.sub(r"(?m)^ *;+ *\w[^;\n]*$", "", text)
    if rules.tokenizer == "whitespace":  # here `#tag` and `#` can be words
        return re.sub(r"(?<!\S)#+ +\w.*", "", text)
    return re.sub(r"(?<!\S)(#|//).*", "", text)


def _one_to_a_line(text: str, rules: TextRules) -> str:
    """Break the lines at the commas and quotes of a list that was pasted from a program."""
    text = re.sub(r"(?<!\S)\d+[.)]?(?!\S)", r"\n\g<0>\n", text)  # a word's number or count
    if rules.tokenizer != "whitespace":
        return re.sub(r"""[,;|=:"“”()\[\]{}<>，、；]|(?<!\w)['‘]|['’](?!\w)""", "\n", text)
    # Here `,` and `"` can be words.
    text = re.sub(r"""(?<=[\w"'])[,;]|^\[(?=\s*["'])|(?<=["'])\s*\]\s*$""", "\n", text)
    return re.sub(r"""(?<!\S)(["'])(\S+(?: \w\S*){0,7}?)\1(?!\S)""", r"\n\2\n", text)
