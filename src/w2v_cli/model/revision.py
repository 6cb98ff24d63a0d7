"""`--init` and `--drop`: which documents a saved collection has after an update."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.frames import TEXTS
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.model.columns import Columns
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.reading import Inputs
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.table import TABLE_SUFFIXES
from w2v_cli.reading.text.options import DIVIDING, TextOptions
from w2v_cli.reading.text.word_lists import listed_words

_OF_TABLES = ("column", "id_column", "group_by", "bin", "order_by")


class Revision(NamedTuple):
    names: list[str]
    order: Ints
    """Each document's number among the earlier ones and then the new."""
    fresh: Ints
    """Where the new ones are."""
    reading: Mapping[str, Any]

    def columns(self, earlier: Columns, new: Columns) -> Columns:
        return Columns(each.arranged(self.order, new.find(each.name)) for each in earlier)


def how_read(text: TextOptions, names: Sequence[str], are_numbered: bool) -> dict[str, Any]:
    """What an update needs to know of it."""
    chosen = {name: getattr(text, name) for name in (*DIVIDING, *_OF_TABLES)}
    reading = {name: value for name, value in chosen.items() if value not in (None, (), "auto")}
    last = max(map(int, filter(str.isdecimal, names)), default=None) if are_numbered else None
    return reading if last is None else reading | {"last_number": last}


def as_read(text: TextOptions, model: Model, inputs: Inputs = ()) -> TextOptions:
    """With the options that found the model's documents, unless others are given."""
    made = {**model.facts.options, **(model.facts.reading or {})}
    paths = [] if isinstance(inputs, TokenLists) else inputs
    are_tables = any(
        str(p) != TEXTS and (p.is_dir() or Source.of(p).suffix in TABLE_SUFFIXES) for p in paths
    )
    is_regrouped = {"documents", "group_by", "id_column"} & text.given
    names = {*DIVIDING, *(_OF_TABLES if are_tables else ())} & made.keys() - text.given
    names -= {"documents", "group_by", "id_column", "bin"} if is_regrouped else set()
    return text.with_values({name: made[name] for name in names}) if names else text


def columns_kept(earlier: Model, keep: Sequence[str]) -> list[str]:
    names = [each.name for each in earlier.columns]
    if keep and {*map(str.casefold, keep)} != {*map(str.casefold, names)}:
        raise OptionError(
            f"New documents keep the columns of the earlier ones: {some_of(names) or 'none'}. "
            f"Leave {flag.keep} out."
        )
    return names


def revise(
    earlier: Model, new: list[str], are_numbered: bool, drop: Sequence[str], encoding: str
) -> Revision:
    """A new document takes the place of any that has its name."""
    old, reading = earlier.document_names, dict(earlier.facts.reading or {})
    if new and are_numbered and new[-1].isdecimal():
        new = _numbered_on(reading.get("last_number"), old, new)
        reading["last_number"] = max(map(int, new))
    elif "last_number" in reading and (both := set(old) & set(new)):
        raise DataError(
            f"The earlier documents have no ids, only numbers, so the id {min(both)!r} would "
            "replace an unrelated one. Make the index again, with ids."
        )
    tails = {name.rpartition("/")[2]: name for name in old if "/" in name}
    if twins := [name for name in sorted({*new} - {*old}) if name in tails] if tails else []:
        log.warning(
            f"{twins[0]!r} is added beside {tails[twins[0]]!r}. To replace that, give the same "
            "folder as before."
        )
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
    return Revision(
        [names[n] for n in order.tolist()], order, np.flatnonzero(order >= len(old)), reading
    )


def count_folded_in(earlier: Model, revision: Revision) -> int:
    count = min(len(revision.names), (earlier.facts.folded_in or 0) + len(revision.fresh))
    log.info(
        f"Documents that are folded into a space fitted without them: {count:,} of "
        f"{len(revision.names):,}. When they are many, or on new subjects, start afresh."
    )
    return count


def digest_after(earlier: Model, new: str | None, revision: Revision) -> str:
    return sha256(f"{earlier.facts.digest} {new}".encode() + revision.order.tobytes()).hexdigest()


def _numbered_on(last: int | None, old: list[str], new: list[str]) -> list[str]:
    """Row 1 of today's file is not row 1 of yesterday's, and must not take its place."""
    if last is None:
        raise DataError(
            f"The earlier documents have names, such as {old[0][:80]!r}, and the new ones only "
            f"numbers. Name their {flag.id_column}, or give {flag.documents('files')} for one file."
        )
    shift = last + 1 - min(1, *map(int, new))
    log.info(f"The new documents have no ids, so they are numbered on from {last + 1}.")
    return [str(int(name) + shift) for name in new]
