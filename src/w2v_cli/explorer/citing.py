"""Where a passage is from: its document, its metadata and its period."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath

from w2v_cli.reading.corpus.stretches import Stretch
from w2v_cli.reading.files.sources import document_name

NO_PERIOD = -1
_CELLS_SHOWN, _LONGEST_CELL = 3, 40


def citation(stretch: Stretch) -> str:
    cells = [cell for cell in stretch.cells if 0 < len(cell) <= _LONGEST_CELL][:_CELLS_SHOWN]
    name = f"No. {stretch.document}" if stretch.document.isdecimal() else stretch.document
    return " · ".join([name, *cells])


def without_folders_above(corpora: Sequence[Path]) -> Callable[[str], str]:
    """The page is sent on, so a citation should not tell where on the disk the corpus lies."""
    above = {up for each in corpora if each.is_absolute() for up in list(each.parents)[:-1]}
    prefixes = sorted((f"{document_name(up)}/" for up in above), key=len, reverse=True)
    return functools.cache(
        lambda cited: cited.removeprefix(next(filter(cited.startswith, prefixes), ""))
    )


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
        return self._find(stretch.path, *stretch.cells, *[stretch.document] * self._are_groups)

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
