"""Stop words, from the user's file or from a language's list."""

import logging
import os
import re
from pathlib import Path

from w2v_cli.errors import DataError, OptionError, did_you_mean
from w2v_cli.files.sources import Source
from w2v_cli.tables.columns import TABLES
from w2v_cli.tables.rows import read_table
from w2v_cli.text.tokens import TextRules

log = logging.getLogger(__name__)
MAX_CHARACTERS = 10_000_000
_ELIDED = {"french": ("c", "s")}
"""What `c'est` and `s'il` leave, where the language's list has only the full forms."""
_WORDS_TOO = ("won", "haven")
"""What `won't` and `haven't` leave, but which are also words with a meaning."""
_HEADING = re.compile(r"(stop[ _-]?)?words?|terms?|tokens?", re.IGNORECASE)


def load_stopwords(name: str, rules: TextRules, encoding: str) -> tuple[str, ...]:
    """The list's words as `rules` would split them, sorted. A file wins over a language."""
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112 (Path's can raise)
        text = _read_list(Source.of(Path(name)), encoding)
        words = rules.split(_without_markup(text, rules))
        if not words:
            log.warning(f"{name} holds no stop words.")
    else:
        listed = _language_list(name)
        pieces = rules.split(" ".join([*listed, *map(str.capitalize, listed)]))  # for --keep-case
        words = [
            word for word in pieces if word.lower() not in _WORDS_TOO or word.lower() in listed
        ]
    return tuple(sorted(set(words)))


def _language_list(name: str) -> list[str]:
    import stop_words

    language = stop_words.LANGUAGE_MAPPING.get(name.lower(), name.lower())
    known = sorted(stop_words.AVAILABLE_LANGUAGES)
    if language not in known:
        hint = did_you_mean(language, known) or f" The languages are: {', '.join(known)}."
        raise OptionError(f"--stopwords {name!r} is neither a file nor a language.{hint}")
    return [*stop_words.get_stop_words(language), *_ELIDED.get(language, ())]


def _read_list(source: Source, encoding: str) -> str:
    """The file's text; of a table with a heading such as `word`, only that column."""
    with source.open_text(encoding) as stream:
        text = stream.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise DataError(
            f"{source.path} is over the limit of {MAX_CHARACTERS:,} characters for stop words."
        )
    if "\0" in text:
        raise source.holds_nul()
    if source.suffix in TABLES:
        lines = (f"{line}\n" for line in text.split("\n"))
        rows = read_table(lines, source.path, lambda cells: any(map(_HEADING.fullmatch, cells)))
        table = [row.cells for row in rows]
        headed = [
            at for at, cell in enumerate(table[0] if table else []) if _HEADING.fullmatch(cell)
        ]
        if headed and len(table) > 1:
            return "\n".join(cells[headed[0]] for cells in table[1:] if len(cells) > headed[0])
    return text


def _without_markup(text: str, rules: TextRules) -> str:
    """Drop comments, and the commas and quotes of a list that was pasted from a program."""
    if re.search(r"^\s*\| \w", text, re.MULTILINE):  # Snowball's own files
        text = re.sub(r"\|.*", "", text)
    if rules.tokenizer == "words":
        return re.sub(r"(?<!\S)(#|//).*", "", text)
    # Here `#tag`, `#` and `,` can all be words.
    text = re.sub(r"(?<!\S)#+ +\w.*", "", text)
    text = re.sub(r"""(?<=[\w"'])[,;]|^\[(?=\s*["'])|(?<=["'])\s*\]\s*$""", " ", text)
    return re.sub(r"""(?<!\S)(["'])(\S+)\1(?!\S)""", r"\2", text)
