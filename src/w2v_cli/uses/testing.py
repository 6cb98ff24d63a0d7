"""`compare --test`: from columns of metadata to the units and the terms of its regression."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log, unlogged
from w2v_cli.embedding.annotated import AnnotatedCorpus
from w2v_cli.reading.corpus.groups import NO_VALUE, Groups, groups_of, scale_of
from w2v_cli.statistics.regression import MOST_COLUMNS, MOST_GROUPS, difference
from w2v_cli.uses.grouped import GroupedUses

_MOST_CATEGORIES = 12
"""A column of numbers with more values than this gets a slope."""


class GroupDifference(NamedTuple):
    word: str
    distance: float | None
    p_value: float | None
    uses: int
    units: int
    by: str


class Term(NamedTuple):
    column: Groups
    is_number: bool

    def values(self) -> Array:
        """For each document, as `difference` takes them."""
        own = self.column.of_documents
        return np.array(self.column.positions, float)[own] if self.is_number else own


class Design(NamedTuple):
    units: Ints
    """For each document. `NO_VALUE` if it lacks a value that the test needs."""
    tested: list[Term]
    controls: list[Term]


def has_slope(column: Groups) -> bool:
    return bool(column.positions) and len(column.names) > _MOST_CATEGORIES


def design_of(
    read: AnnotatedCorpus,
    by: Sequence[str],
    bin: str | float | None,
    shuffle_by: str | None,
    controls: Sequence[str],
) -> Design:
    """With no `by`, nothing is tested, and it has only the units."""
    assert read.groups
    unit_column = _column(read, shuffle_by, flag.shuffle_by) if shuffle_by else None
    others = [_control(_column(read, name, flag.control), unit_column) for name in controls]
    with unlogged():  # reading has said what there is to say of these
        tested = [Term(c := _binned(read, name, bin), has_slope(c) and not bin) for name in by]
    columns = (read.groups, unit_column, *(term.column for term in others))
    is_whole = np.all([each.of_documents != NO_VALUE for each in columns if each], axis=0)
    units = unit_column.of_documents if unit_column else np.arange(len(is_whole))
    categories = [term.column for term in (*tested, *others) if not term.is_number]
    for column in categories if unit_column else ():
        _check_unmixed(unit_column, column, is_whole)
    for column, is_number in tested:
        found = len(np.unique(column.of_documents[is_whole]))
        if found < 2 or (found > MOST_GROUPS and not is_number):
            raise DataError(
                f"{flag.test} needs 2 to {MOST_GROUPS} groups, "
                f"and {column.column!r} makes {found:,}."
            )
        if is_number:
            log.info(f"{column.column!r} is a number, so the test is of its slope.")
            _check_between_units(Term(column, is_number), units, is_whole)
        for control in others:
            _check_overlap(Term(column, is_number), control, is_whole)
    if sum(len(each.names) for each in categories) > MOST_COLUMNS:
        raise DataError(
            f"{flag.by} and {flag.control} may have {MOST_COLUMNS:,} categories in all."
        )
    return Design(np.where(is_whole, units, NO_VALUE), tested, others)


def _control(column: Groups, unit_column: Groups | None) -> Term:
    """A few numbers that many units share may be codes, so each gets its own mean."""
    own = column.of_documents
    pairs = np.c_[unit_column.of_documents if unit_column else np.arange(len(own)), own]
    units, parts = len(np.unique(pairs[:, 0])), len(np.unique(pairs, axis=0))
    are_codes = not has_slope(column) and parts == units >= 3 * len(column.names)
    return Term(column, bool(column.positions) and not are_codes)


def _check_between_units(number: Term, units: Ints, is_whole: Array) -> None:
    """Each unit has the mean of its documents' numbers, which must not hide most of them."""
    values, labels = number.values()[is_whole], np.unique(units[is_whole], return_inverse=True)[1]
    means = np.bincount(labels, values) / np.bincount(labels)
    if means[labels].var() < values.var() / 2:
        raise DataError(
            f"{flag.shuffle_by} takes each unit whole, but {number.column.column!r} varies mostly "
            f"within them. Choose a smaller unit, and name this one with {flag.control}."
        )


def _binned(read: AnnotatedCorpus, name: str, bin: str | float | None) -> Groups:
    column = groups_of(cells := {name: read.cells(name)}, flag.by)
    return groups_of(cells, flag.by, bin) if bin and column.positions else column


def _check_overlap(tested: Term, control: Term, is_whole: Array) -> None:
    """Periods do not overlap in their years, and no speaker is of both parties."""
    groups, values = tested.column.of_documents[is_whole], control.values()[is_whole]
    if not control.is_number:
        is_apart = len(np.unique(np.c_[values, groups], axis=0)) == len(np.unique(values))
    else:
        lows, highs = np.full((2, groups.max() + 1), [[np.inf], [-np.inf]])
        np.minimum.at(lows, groups, values)
        np.maximum.at(highs, groups, values)
        order = np.argsort(lows)
        is_apart = not tested.is_number and bool((lows[order][1:] > highs[order][:-1]).all())
    if is_apart:
        raise DataError(
            f"{flag.control} leaves nothing to compare: the groups of {tested.column.column!r} do "
            f"not overlap in {control.column.column!r}."
        )


def _column(read: AnnotatedCorpus, name: str, option: str) -> Groups:
    column = groups_of({name: read.cells(name)}, option)
    if option == flag.control and not column.positions:
        scale_of(column.names, name)  # which refuses dates that are in doubt
        column.warn_of_odd_value()
    return column


def _check_unmixed(unit_column: Groups | None, column: Groups, is_whole: Array) -> None:
    assert unit_column
    pairs = np.column_stack([unit_column.of_documents, column.of_documents])[is_whole]
    pairs = np.unique(pairs, axis=0)
    for first in np.flatnonzero(np.diff(pairs[:, 0]) == 0)[:1]:
        unit, (a, b) = unit_column.names[pairs[first, 0]], pairs[first : first + 2, 1]
        raise DataError(
            f"{flag.shuffle_by} takes each {unit_column.column!r} whole, but {unit[:40]!r} has "
            f"both {column.names[a][:40]!r} and {column.names[b][:40]!r} in {column.column!r}. "
            f"Choose a smaller unit, or leave it out with {flag.where}."
        )


def tested(word: GroupedUses, design: Design, seed: int) -> Iterator[GroupDifference]:
    """A row for each tested column, which allows for the others."""
    documents, query = word.uses.documents, word.uses.query
    _, firsts, labels = np.unique(design.units[documents], return_index=True, return_inverse=True)
    sums, sizes = word.space.sums(word.uses.around, labels), np.bincount(labels)

    def by_unit(term: Term) -> Array:
        values = term.values()[documents]
        return np.bincount(labels, values) / sizes if term.is_number else values[firsts]

    terms = [*map(by_unit, (*design.tested, *design.controls))]
    for at, (column, _) in enumerate(design.tested):
        result = difference(sums, sizes, terms[at], terms[:at] + terms[at + 1 :], seed)
        if not result:
            cause = "the other columns leave nothing to compare"
            cause = cause if np.ptp(terms[at]) else "only one group has it"
            log.warning(f"Cannot test {query[:80]!r} by {column.column!r}: {cause}.")
        elif result.least_p_value > 0.01:
            log.warning(
                f"{query[:80]!r} has too few units for a small p-value: with these {len(sizes):,}, "
                f"it cannot be below {result.least_p_value:.2g}."
            )
        if result and result.is_confounded:
            log.warning(
                f"The other columns nearly decide {column.column!r}, so {query[:80]!r} gets no "
                "distance for it. Test each alone."
            )
        distance, p_value = result[:2] if result else (None, None)
        yield GroupDifference(query, distance, p_value, len(documents), len(sizes), column.column)
