"""Stop words, from the user's file or from a language's list."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import Typed
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.layout import WORD_HEADINGS
from w2v_cli.reading.text.boundaries import ADDRESS
from w2v_cli.reading.text.stop_lists import function_words, language_entries, languages
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.reading.text.wildcards import disguised, has_wildcard
from w2v_cli.reading.text.word_lists import listed_words, looks_like_path, read_list

MAX_ENTRY = 8
"""Tokens in one entry. A longer stretch is taken for a row of separate words."""
_USUAL_ENTRY = 4


def with_stopwords(rules: TextRules, given: Sequence[str], encoding: str) -> TextRules:
    """The rules, dropping these lists' entries too."""

    def read(source: Source) -> list[str]:
        text = read_list(source, encoding, "stop words", WORD_HEADINGS)
        lines = list(filter(None, map(str.strip, text.split("\n"))))  # an item may hold anything
        if not (found := lines if rules.of_items else _entries(text, rules, source.path)):
            log.warning(f"{source.path} holds no stop words.")
        return list(map(_FromFile, found))

    def is_word(item: str) -> bool:
        """A program's own list of words is not taken apart, since `,` may be one of them."""
        is_whole = not is_typed or (rules.of_items and ", " in item)
        return is_whole and not (looks_like_path(item) or os.path.isfile(item))  # noqa: PTH113

    is_typed = isinstance(given, Typed)
    items = listed_words(given, is_word, encoding, read=read)
    entries: list[str] = [item for item in items if isinstance(item, _FromFile)]
    entries += _with_languages(
        [item for item in items if item and not isinstance(item, _FromFile)], rules, is_typed
    )
    return with_entries(rules, entries)


def with_entries(rules: TextRules, entries: Collection[str]) -> TextRules:
    """An entry of several tokens becomes a phrase, so they go only where they stand together."""
    # A list of punctuation has * and ? too.
    patterns = [each for each in entries if has_wildcard(each) and re.search(r"[\w#@]", each)]
    questions = [each[:-1] for each in patterns if each[-1] == "?" and not has_wildcard(each[:-1])]
    spelt = _spelt({*entries, *questions} - {*patterns}, rules)
    longer = {"_".join(tokens) for tokens in map(rules.split, spelt) if len(tokens) > 1}
    return replace(
        rules,
        stopwords=tuple(sorted({*rules.stopwords, *spelt, *longer})),
        stop_patterns=tuple(sorted({*rules.stop_patterns, *_spelt_patterns(patterns, rules)})),
        phrases=tuple(sorted({*rules.phrases, *longer})),
    )


def without_own_stopwords(rules: TextRules) -> TextRules:
    """The rules with only the languages' lists. A user's own may be private, as names are."""
    stopped, public = set(rules.stopwords), set()
    for language in languages() if stopped else ():
        listed = with_stopwords(replace(rules, stopwords=()), Typed([language]), "utf-8").stopwords
        # One word of a list proves nothing, since Ben and Eva are stop words somewhere.
        if len(stopped.intersection(listed)) >= 0.9 * len(listed):
            public |= stopped.intersection(listed)
    phrases = tuple(phrase for phrase in rules.phrases if phrase in public or phrase not in stopped)
    return replace(rules, stopwords=tuple(sorted(public)), stop_patterns=(), phrases=phrases)


def _spelt(entries: Iterable[str], rules: TextRules) -> set[str]:
    spelt = set()
    for entry in entries:
        tokens = rules.split(entry)
        spelt.update([rules.normalise(entry)] if 1 < len(tokens) <= MAX_ENTRY else tokens)
    return spelt


def _spelt_patterns(patterns: Iterable[str], rules: TextRules) -> Iterator[str]:
    for pattern in patterns:
        # These are no words in any case.
        if rules.keeps_signs and (ADDRESS.match(pattern) or re.search(r"[$%&!]", pattern)):
            continue
        if len(rules.split(disguised(pattern))) > 1 and not (
            rules.tokenizer == "icu" and " " not in pattern
        ):
            raise OptionError(
                f"{flag.stopwords} has {pattern[:60]!r}, but a pattern stands for one word, and "
                "this would be several. Write out its forms."
            )
        yield rules.normalise(pattern)


def _is_language(name: str, rules: TextRules) -> bool:
    try:
        return bool(language_entries(name, rules))
    except OptionError:
        return False


class _FromFile(str):
    """An entry of a file, which is never the name of a language."""


def _with_languages(items: list[str], rules: TextRules, is_typed: bool) -> list[str]:
    """With each language's list for its name. Among other words, a code such as `it` is a word."""
    is_lone = is_typed and len(items) == 1 and items[0].isalpha()  # a misspelt language, perhaps
    if is_lone or all(_is_language(item, rules) for item in items):
        if not is_typed and (codes := [item for item in items if len(item) == 2]):
            log.warning(
                f"In {flag.stopwords}, {codes[0]!r} is taken as a language and not as a word."
            )
        return [entry for item in items for entry in language_entries(item, rules)]
    names = [item for item in items if len(item) > 3 and _is_language(item, rules)]
    if names and not is_typed:
        log.warning(f"Among other words, {names[0]!r} is one stop word and not a language's list.")
        return items
    return [
        e for item in items for e in (language_entries(item, rules) if item in names else [item])
    ]


def _entries(text: str, rules: TextRules, name: str) -> list[str]:
    """What stands on each line or between commas; or each word, if spaces separate the list."""
    lines = re.split(r"[\n\t]| {2}", _one_to_a_line(_without_comments(text, rules), rules))
    rows = [
        row
        for line in lines
        if (row := [word for word in line.split() if rules.cut(disguised(word))])
    ]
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
    text = re.sub(r"(?ms)(?<!\S)/\*\s.*?\*/|^ *\* +(?=\w)", "", text)  # and a list's bullets
    if rules.tokenizer == "whitespace":  # here `#tag` and `#` can be words
        return re.sub(r"(?<!\S)#+ +\w.*", "", text)
    # A hashtag stands alone, or in a row of others. Beside any other word, # starts a comment.
    text = re.sub(r"(?m)^([\w'’ -]*\w)[ \t]+#[^#@\n]*$", r"\1", text)
    return re.sub(r"""(?m)(?<!\S)(#(?![\w*?]+[ \t]*([,;#@"']|$))|//).*""", "", text)


def _one_to_a_line(text: str, rules: TextRules) -> str:
    """Break the lines at the commas and quotes of a list that was pasted from a program."""
    text = re.sub(r"(?<!\S)\d+[.)]?(?!\S)", r"\n\g<0>\n", text)  # a word's number or count
    if rules.tokenizer != "whitespace":
        return re.sub(r"""[,;|=:"“”()\[\]{}<>，、；]|(?<!\w)['‘]|['’](?!\w)""", "\n", text)
    # Here `,` and `"` can be words.
    text = re.sub(r"""(?<=[\w"'])[,;]|^\[(?=\s*["'])|(?<=["'])\s*\]\s*$""", "\n", text)
    return re.sub(r"""(?<!\S)(["'])(\S+(?: \w\S*){0,7}?)\1(?!\S)""", r"\n\2\n", text)
