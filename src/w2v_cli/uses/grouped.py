"""A word's uses in each group of documents."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log, some_of
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.ranking import best
from w2v_cli.reading.corpus.groups import NO_VALUE, Groups
from w2v_cli.statistics.unit_means import cosine_margins, direction_of, sums_by
from w2v_cli.uses.finding import Uses
from w2v_cli.uses.space import Space

FEW_USES = 20
_NEAR = 40
"""A word that sets a group apart stands near its uses, and is among so many of the nearest."""


def warn_of_small(query: str, groups: Groups, sizes: Ints) -> None:
    if few := [f"{groups.names[n]} ({sizes[n]})" for n in np.flatnonzero(sizes < FEW_USES)]:
        some = some_of(few, 30)
        log.warning(f"Small groups, with under {FEW_USES} uses of {query[:80]!r}: {some}.")


@dataclass(frozen=True, eq=False)
class GroupedUses:
    space: Space
    uses: Uses
    groups: Groups
    units: Ints
    """For each document. The uses of one unit are not independent."""

    @classmethod
    def of(cls, space: Space, uses: Uses, groups: Groups, units: Ints) -> "GroupedUses":
        uses = uses.only(((groups.of_documents != NO_VALUE) & (units != NO_VALUE))[uses.documents])
        if not len(uses.documents):
            raise DataError(f"{uses.query[:80]!r} is only in documents that were left out.")
        return cls(space, uses, groups, units)

    @cached_property
    def members(self) -> list[Ints]:
        return self.groups.members(self.groups.of_documents[self.uses.documents])

    @cached_property
    def sizes(self) -> Ints:
        return np.array([len(members) for members in self.members])

    @property
    def small(self) -> Array:
        return self.sizes < FEW_USES

    def by_unit(self, members: Array) -> tuple[Floats, Ints]:
        """Of these uses, each unit's summed vectors and their number."""
        units, labels = np.unique(self.units[self.uses.documents[members]], return_inverse=True)
        sums = sums_by(labels, self.space.vectors(self.uses.around[members]), len(units))
        return sums.astype(np.float64), np.bincount(labels)

    def direction(self, members: Array) -> Floats:
        """Not corrected for noise, which would raise the words that were chosen for their noise."""
        total = self.space.vectors(self.uses.around[members]).sum(axis=0, keepdims=True)
        unit: Floats = unit_rows(total)[0]
        return unit

    def nearest(self, group: int, top: int | None, distinctive: bool) -> list[tuple[int, float]]:
        """Words' places, with their cosines; or with how far those exceed the other groups'."""
        if not self.sizes[group]:
            return []
        scores = (self.space.units @ self.direction(self.members[group])).clip(-1, 1)
        if not distinctive:
            places = self.space.nearest(scores, self.uses, top)
            return list(zip(places.tolist(), scores[places].tolist(), strict=True))
        others = self.groups.of_documents[self.uses.documents] != group
        places = self.space.nearest(scores, self.uses, None)
        places = places[np.isin(places, self.uses.around[self.members[group]]) & others.any()]
        places = places[: top and top + _NEAR]
        scores = scores[places] - self.space.units[places] @ self.direction(others)
        order = best(scores, top)
        return list(zip(places[order].tolist(), scores[order].tolist(), strict=True))

    def closeness(self, targets: Floats) -> Floats:
        """targets × groups × (cosine, low, high), with NaN where there is too little to say."""
        table = np.full((len(targets), len(self.sizes), 3), np.nan)
        for group in np.flatnonzero(self.sizes):
            sums, sizes = self.by_unit(self.members[group])
            table[:, group, 0] = cosines = (targets @ direction_of(sums, sizes)).clip(-1, 1)
            if (margins := cosine_margins(sums, sizes, targets)) is not None:
                table[:, group, 1:] = (cosines[:, None] + np.outer(margins, [-1, 1])).clip(-1, 1)
        return table

    def typical(self, group: int, top: int | None) -> Ints:
        """The uses that lie nearest to the group's mean."""
        members = self.members[group]
        vectors = self.space.vectors(self.uses.around[members])
        chosen: Ints = members[best(unit_rows(vectors) @ vectors.sum(axis=0), top)]
        return chosen
