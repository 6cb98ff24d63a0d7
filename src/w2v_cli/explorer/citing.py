"""What a page may tell of a passage: its document, some columns, its period and its words."""

import functools
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath

from w2v_cli.matching.quoting import located_tokens
from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.text.stopwords import with_entries, without_own_stopwords
from w2v_cli.reading.text.tokens import TextRules

NO_PERIOD = -1
_LONGEST_CELL = 80


class Citing:
    """Cites and quotes without the user's own stop words, which may be private, as names are."""

    def __init__(self, stop_lists: Iterable[TextRules], shown: int) -> None:
        """A stretch's first cells are `shown`. Any others are there only to tell its period."""
        self._shown = shown
        self._private = list(filter(None, map(_own_stop_list, set(stop_lists))))
        self.masked = functools.lru_cache(maxsize=4)(self._masked)

    def source(self, stretch: Stretch) -> str:
        cells = (
            textwrap.shorten(self.masked(each), _LONGEST_CELL, placeholder="…")
            for each in stretch.cells[: self._shown]
        )
        name = f"No. {stretch.document}" if stretch.document.isdecimal() else stretch.document
        return " · ".join([self.masked(name), *filter(None, cells)])

    def _masked(self, text: str) -> str:
        if not self._private:
            return text
        letters = list(text)
        for rules in self._private:
            # A name is hidden also within a web address, and in `letter_Anne-Marie`.
            spaced = text if rules.of_items else re.sub("[_/.]", " ", text)
            for start, end in {*_stopped_spans(text, rules), *_stopped_spans(spaced, rules)}:
                letters[start:end] = "\0" * (end - start)
        return re.sub("\0+", "[…]", "".join(letters))


def _stopped_spans(text: str, rules: TextRules) -> Iterator[tuple[int, int]]:
    for token, start, end in located_tokens(text, rules):
        if any(map(rules.is_stop_word, (token, *re.findall(r"[^\W_]+", token)))):
            yield start, end


def _own_stop_list(rules: TextRules) -> TextRules | None:
    """Rules that stop only what the user listed, in any letter case."""
    own = set(rules.stopwords) - set(without_own_stopwords(rules).stopwords)
    if not own and not rules.stop_patterns:
        return None
    plain = TextRules(
        tokenizer="words" if rules.tokenizer == "whitespace" else rules.tokenizer,
        keep_case=rules.of_items,
        language=rules.language,
        strip_accents=rules.strip_accents,
        stop_patterns=rules.stop_patterns
        if rules.of_items
        else tuple(map(str.lower, rules.stop_patterns)),
    )
    return with_entries(plain, own)


class PeriodFinder:
    """A text is of the model that its folder, file, group or metadata names.

    Failing that, if there is a corpus for each model, they are taken to be in the same order.
    """

    def __init__(self, names: Sequence[str], corpora: Sequence[Path], are_groups: bool) -> None:
        self._periods = {name.casefold(): number for number, name in enumerate(names)}
        self._corpora, self._are_groups = corpora, are_groups
        self._find = functools.lru_cache(maxsize=1)(self._period)

    def __call__(self, stretch: Stretch) -> int:
        if len(self._periods) == 1:
            return NO_PERIOD
        group = [stretch.document] if self._are_groups else []
        return self._find(stretch.path, *stretch.cells, *group)

    def _period(self, file: str, *labels: str) -> int:
        path = PurePath(file)
        place = next((n for n, each in enumerate(self._corpora) if path.is_relative_to(each)), None)
        # The folders above a corpus, such as one's home, say nothing of it.
        parts = path.parts[0 if place is None else max(0, len(self._corpora[place].parts) - 1) :]
        labels += (*parts, *(part.partition(".")[0] for part in parts))
        named = {self._periods[key] for key in map(str.casefold, labels) if key in self._periods}
        if len(named) == 1:
            return named.pop()
        is_paired = len(self._corpora) == len(self._periods)
        return place if place is not None and is_paired else NO_PERIOD
