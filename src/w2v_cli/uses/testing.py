"""`compare --test`: from columns of metadata to the units of the permutation test."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.embedding.annotated import AnnotatedCorpus
from w2v_cli.reading.corpus.groups import NO_VALUE, Groups, groups_of, scale_of
from w2v_cli.statistics.permutation import MOST_GROUPS, difference, leaves_nothing
from w2v_cli.statistics.unit_means import sums_by
from w2v_cli.uses.grouped import GroupedUses


class GroupDifference(NamedTuple):
    word: str
    distance: float | None
    p_value: float | None
    uses: int
    units: int


class Design(NamedTuple):
    """Each has an entry for each document."""

    units: Ints
    """`NO_VALUE` for a document that lacks a value that the test needs."""
    strata: Ints
    numbers: Floats
    """documents × numeric controls."""


def design_of(
    read: AnnotatedCorpus, shuffle_by: str | None, controls: Sequence[str], is_tested: bool
) -> Design:
    assert read.groups
    count = len(read.groups.of_documents)
    unit_column = _column(read, shuffle_by, flag.shuffle_by) if shuffle_by else None
    columns = [_column(read, control, flag.control) for control in controls]
    is_whole = np.all(
        [c.of_documents != NO_VALUE for c in (read.groups, unit_column, *columns) if c], 0
    )
    units = np.where(
        is_whole, unit_column.of_documents if unit_column else np.arange(count), NO_VALUE
    )
    categories = [column for column in columns if not column.positions]
    values = np.column_stack([np.zeros(count, int), *(each.of_documents for each in categories)])
    strata = np.unique(values, axis=0, return_inverse=True)[1].ravel()
    lines = [np.array(each.positions)[each.of_documents] for each in columns if each.positions]
    numbers = np.array(lines).reshape(len(lines), count).T
    if not is_tested:
        return Design(units, strata, numbers)
    if unit_column:
        for column in (read.groups, *categories):
            _check_unmixed(unit_column, column, is_whole)
    groups = read.groups.of_documents[is_whole]
    if not 2 <= (found := len(np.unique(groups))) <= MOST_GROUPS:
        raise DataError(
            f"{flag.test} needs 2 to {MOST_GROUPS} groups, and {read.groups.column!r} makes "
            f"{found:,}."
        )
    if controls and leaves_nothing(groups, strata[is_whole], numbers[is_whole]):
        raise DataError(
            f"{flag.control} leaves nothing to compare: the groups of {read.groups.column!r} do "
            f"not overlap in {' and '.join(map(repr, controls))}."
        )
    return Design(units, strata, numbers)


def _column(read: AnnotatedCorpus, name: str, option: str) -> Groups:
    column = groups_of({name: read.cells(name)}, option)
    if option == flag.control and not column.positions:
        scale_of(column.names, name)  # which refuses dates that are in doubt
        column.warn_of_odd_value()
    return column


def _check_unmixed(unit_column: Groups, column: Groups, is_whole: Ints) -> None:
    pairs = np.column_stack([unit_column.of_documents, column.of_documents])[is_whole]
    pairs = np.unique(pairs, axis=0)
    for first in np.flatnonzero(np.diff(pairs[:, 0]) == 0)[:1]:
        unit, (a, b) = unit_column.names[pairs[first, 0]], pairs[first : first + 2, 1]
        raise DataError(
            f"{flag.shuffle_by} permutes each {unit_column.column!r} whole, but {unit[:40]!r} has "
            f"both {column.names[a][:40]!r} and {column.names[b][:40]!r} in {column.column!r}. "
            f"Choose a smaller unit, or leave it out with {flag.where}."
        )


def tested(word: GroupedUses, design: Design, seed: int) -> GroupDifference:
    documents, query = word.uses.documents, word.uses.query
    _, firsts, labels = np.unique(design.units[documents], return_index=True, return_inverse=True)
    sums, sizes = word.by_unit(np.arange(len(documents)))
    numbers = sums_by(labels, design.numbers[documents], len(sizes)) / sizes[:, None]
    groups, strata = word.groups.of_documents[documents[firsts]], design.strata[documents[firsts]]
    result = difference(sums, sizes, groups, strata, numbers, seed)
    if result is None:
        cause = "only one group has it"
        if len(set(groups.tolist())) > 1:
            cause = f"{flag.control} leaves nothing to compare"
        log.warning(f"Cannot test {query[:80]!r}: {cause}.")
        return GroupDifference(query, None, None, len(documents), len(sizes))
    if result.least_p_value > 0.01:
        log.warning(
            f"{query[:80]!r} has too few units for a small p-value: with these {len(sizes):,}, it "
            f"cannot be below {result.least_p_value:.2g}."
        )
    return GroupDifference(query, result.distance, result.p_value, len(documents), len(sizes))
