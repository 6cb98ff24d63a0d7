"""`--init` and `--drop`: which documents a saved collection has after an update."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.model.columns import Columns
from w2v_cli.model.model import Model
from w2v_cli.reading.text.options import DIVIDING, TextOptions
from w2v_cli.reading.text.word_lists import listed_words


class Revision(NamedTuple):
    names: list[str]
    order: Ints
    """Each document's number among the earlier ones and then the new."""
    fresh: Ints
    """Where the new ones are."""

    def columns(self, earlier: Columns, new: Columns) -> Columns:
        return Columns(each.arranged(self.order, new.find(each.name)) for each in earlier)


def as_divided(text: TextOptions, model: Model) -> TextOptions:
    """With the options that divided the model's text into documents, unless others are given."""
    made = model.facts.options
    return text.with_values({name: made[name] for name in {*DIVIDING} & made.keys() - text.given})


def columns_kept(earlier: Model, keep: Sequence[str]) -> list[str]:
    names = [each.name for each in earlier.columns]
    if keep and {*map(str.casefold, keep)} != {*map(str.casefold, names)}:
        raise OptionError(
            f"New documents keep the columns of the earlier ones: {some_of(names) or 'none'}. "
            f"Leave {flag.keep} out."
        )
    return names


def revise(
    old: list[str], new: list[str], are_numbered: bool, drop: Sequence[str], encoding: str
) -> Revision:
    """A new document takes the place of any that has its name."""
    new = _numbered_on(old, new) if are_numbered else new
    places = dict(zip(reversed(old), reversed(range(len(old))), strict=True))
    dropped = set(listed_words(drop, places.__contains__, encoding))
    if missing := sorted(dropped - places.keys()):
        cause = f"{flag.drop} names documents that are not there: {some_of([*map(repr, missing)])}."
        if len(missing) == len(dropped):
            raise DataError(f"{cause} The first that is there is {old[0][:80]!r}.")
        log.warning(cause)
    gone = dropped | set(new)
    kept = [number for number, name in enumerate(old) if name not in gone]
    if not kept and not new:
        raise DataError(f"{flag.drop} would leave no document.")
    where = [*kept, *(places.get(name, len(old)) for name in new)]
    order = np.array([*kept, *range(len(old), len(old) + len(new))])[
        np.argsort(where, kind="stable")
    ]
    replaced, names = sum(name in places for name in new), old + new
    log.info(
        f"Documents added: {len(new) - replaced:,}. Replaced: {replaced:,}. "
        f"Dropped: {len(dropped - {*missing, *new}):,}. In all: {len(order):,}."
    )
    return Revision([names[n] for n in order.tolist()], order, np.flatnonzero(order >= len(old)))


def count_folded_in(earlier: Model, revision: Revision) -> int:
    count = min(len(revision.names), (earlier.facts.folded_in or 0) + len(revision.fresh))
    log.info(
        f"Documents that are folded into a space fitted without them: {count:,} of "
        f"{len(revision.names):,}. When they are many, or on new subjects, start afresh."
    )
    return count


def digest_after(earlier: Model, new: str | None, revision: Revision) -> str:
    return sha256(f"{earlier.facts.digest} {new}".encode() + revision.order.tobytes()).hexdigest()


def _numbered_on(old: list[str], new: list[str]) -> list[str]:
    """Row 1 of today's file is not row 1 of yesterday's, and must not take its place."""
    if not all(map(str.isdecimal, new)):
        return new
    if not all(map(str.isdecimal, old)):
        raise DataError(
            f"The earlier documents have names, such as {old[0][:80]!r}, and the new ones only "
            f"numbers. Name their {flag.id_column}, or give {flag.documents('files')} for one file."
        )
    shift = max(map(int, old)) + 1 - min(1, int(new[0]))
    log.info(f"The new documents have no ids, so they are numbered from {int(new[0]) + shift}.")
    return [str(int(name) + shift) for name in new]
