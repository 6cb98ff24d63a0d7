"""The shares of some kinds, such as senses or topics: in all, or in each group of documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.figures.by_group import draw_by_group, legend_beside, size_for
from w2v_cli.figures.drawing import Picture, drawing
from w2v_cli.figures.labels import plain
from w2v_cli.figures.palette import COLORS
from w2v_cli.reading.corpus.groups import Groups


class Shares(NamedTuple):
    counts: Ints
    """kinds × groups, or × 1."""
    groups: Groups | None
    words: Sequence[Sequence[str]]
    """Those that name each kind."""

    @classmethod
    def of(
        cls, kinds: Ints, documents: Ints, groups: Groups | None, words: Sequence[Sequence[str]]
    ) -> "Shares":
        """Each thing that is counted has a kind, and is in a document."""
        members = groups.members(groups.of_documents[documents]) if groups else [slice(None)]
        counts = [np.bincount(kinds[own], minlength=len(words)) for own in members]
        return cls(np.column_stack(counts), groups, words)

    def table(self, kind: str, unit: str) -> tuple[list[str], list[tuple[object, ...]]]:
        """The columns and the rows."""
        totals = self.counts.sum(axis=0).tolist()
        ends = [[name] for name in self.groups.names] if self.groups else [[]]
        rows: list[tuple[object, ...]] = [
            (number + 1, count, count / total if total else None, " ".join(words), *end)
            for number, words in enumerate(self.words)
            for count, total, end in zip(self.counts[number].tolist(), totals, ends, strict=True)
        ]
        return [kind, unit, "share", "words", *(["group"] if self.groups else [])], rows

    def plot(self, title: str, kind: str, unit: str, few: int, picture: Picture) -> None:
        """A group with under `few` gets a hollow dot."""
        counts, groups, words = self
        labels = [
            f"{n}: {' '.join(each[:3]) or '(no keywords)'}" for n, each in enumerate(words, 1)
        ]
        totals = counts.sum(axis=0)
        percent = 100 * counts / np.where(totals, totals, np.nan)
        size = size_for(groups, len(labels)) if groups else (7, 1.4 + 0.4 * len(labels))
        with drawing(picture, size) as axes:
            axes.set_title(title, loc="left")
            if groups:
                tables = np.pad(
                    percent[..., None], [(0, 0), (0, 0), (0, 2)], constant_values=np.nan
                )
                series, small = dict(zip(labels, tables, strict=True)), totals < few
                marks = draw_by_group(axes, groups, series, small, f"% of {unit}")
                axes.set(**{"ylim" if groups.positions else "xlim": (-3, 103)})
                hollow = f"under {few} {unit}" if totals[small].any() else None
                legend_beside(axes, marks, labels, hollow, kind)
            else:
                axes.barh(range(len(labels)), percent[:, 0], color=COLORS)
                axes.set_yticks(range(len(labels)), [plain(label, 45) for label in labels])
                axes.set(xlabel=f"% of {unit}", ylim=(len(labels) - 0.4, -0.6))
