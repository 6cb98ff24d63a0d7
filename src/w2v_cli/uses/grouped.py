"""A word's uses in each group of documents."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log, some_of
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.ranking import best
from w2v_cli.reading.corpus.groups import NO_VALUE, Groups
from w2v_cli.statistics.contrasts import contrasts
from w2v_cli.statistics.unit_means import cosine_margins, directions_of, sums_by
from w2v_cli.uses.finding import Uses
from w2v_cli.uses.space import Space

FEW_USES = 20
_NEAR = 50
"""A word that sets a group apart stands near its uses, and is among so many of the nearest."""


def warn_of_small(query: str, groups: Groups, sizes: Ints) -> None:
    if few := [f"{groups.names[n]} ({sizes[n]})" for n in np.flatnonzero(sizes < FEW_USES)]:
        some = some_of(few, 30)
        log.warning(f"Small groups, with under {FEW_USES} uses of {query[:80]!r}: {some}.")


class _Parts(NamedTuple):
    """Each unit's uses in each group, by group."""

    sums: Floats
    sizes: Ints
    groups: Ints
    units: Ints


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

    @cached_property
    def _parts(self) -> _Parts:
        documents = self.uses.documents
        keys = self.groups.of_documents[documents] * (self.units.max() + 1) + self.units[documents]
        keys, labels = np.unique(keys, return_inverse=True)
        sums = self.space.sums(self.uses.around, labels)
        return _Parts(sums, np.bincount(labels), *np.divmod(keys, self.units.max() + 1))

    @cached_property
    def _directions(self) -> tuple[Floats, Floats]:
        """groups × dim: for each group's uses, and for those of all the others."""
        sums, sizes, groups, _ = self._parts
        own = sums_by(groups, np.c_[sums, sizes, (sums**2).sum(axis=1), sizes**2], len(self.sizes))
        first, second = (
            directions_of(m[:, :-3], *m[:, -3:].T) for m in (own, own.sum(axis=0) - own)
        )
        return first, second

    @cached_property
    def _candidates(self) -> tuple[Ints, Floats]:
        return (places := self.space.candidates(self.uses)), self.space.units[places]

    def nearest(self, group: int, top: int | None, distinctive: bool) -> list[tuple[int, float]]:
        """Words' places, with their cosines; or with how far those exceed the other groups'."""
        if not self.sizes[group] or (distinctive and self.sizes[group] == self.sizes.sum()):
            return []
        (own, others), (places, units) = self._directions, self._candidates
        if distinctive:
            places = np.intersect1d(places, self.uses.around[self.members[group]])
            places = places[best(self.space.units[places] @ own[group], _NEAR)]
            units = self.space.units[places]
        scores = units @ own[group].astype(np.float32)
        if distinctive:
            scores = scores.clip(-1, 1) - (units @ others[group]).clip(-1, 1)
        order, bound = best(scores, top), 1 + distinctive
        return [
            *zip(places[order].tolist(), scores[order].clip(-bound, bound).tolist(), strict=True)
        ]

    def judge(self, seed: int) -> Callable[[int, int, float], tuple[float, float, float]]:
        """From a distinctive word's group, place and score to its interval and its p-value."""
        places = np.intersect1d(self._candidates[0], self.uses.around)
        found = contrasts(*self._parts, self.space.units[places], seed)
        return lambda group, place, score: found.judged(
            group, int(places.searchsorted(place)), score
        )

    def closeness(self, targets: Floats) -> Floats:
        """targets × groups × (corrected cosine, low, high, plain cosine). NaN if unknown."""
        table, parts = np.full((len(targets), len(self.sizes), 4), np.nan), self._parts
        for group in np.flatnonzero(self.sizes):
            own = slice(*parts.groups.searchsorted([group, group + 1]))
            direction = self._directions[0][group]
            table[:, group, 0] = cosines = (targets @ direction).clip(-1, 1)
            table[:, group, 3] = targets @ unit_rows(direction[None])[0]
            if (margins := cosine_margins(parts.sums[own], parts.sizes[own], targets)) is not None:
                table[:, group, 1:3] = (cosines[:, None] + np.outer(margins, [-1, 1])).clip(-1, 1)
        return table

    def typical(self, group: int, top: int | None) -> Ints:
        """The uses that lie nearest to the group's mean."""
        members = self.members[group]
        vectors = self.space.vectors(self.uses.around[members])
        return self.uses.best(members, unit_rows(vectors) @ vectors.sum(axis=0), top)
