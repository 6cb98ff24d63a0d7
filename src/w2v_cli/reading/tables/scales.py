"""A column's values as numbers or dates, to order them by or to put them in bins."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypeAlias

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag
from w2v_cli.reading.tables.cells import number_in
from w2v_cli.reading.tables.dates import DateColumn
from w2v_cli.reading.tables.numbers import Numbers, is_number

Scale: TypeAlias = dict[str, float] | dict[str, datetime]


def scale_of(values: Sequence[str], where: str) -> Scale | None:
    """None unless all are numbers, or all are dates. Bare years are numbers."""
    return _dates(values, where) or _numbers(values, where)


def positions_of(values: Sequence[str], where: str) -> dict[str, float] | None:
    """Like `scale_of`, with each date as a year and its fraction."""
    scale = scale_of(values, where)
    return {value: _position(place) for value, place in scale.items()} if scale else None


def bins_of(values: Sequence[str], size: int, where: str) -> dict[str, str]:
    """Each value's bin, which is named by its start."""
    if values and (positions := positions_of(values, where)):
        return {value: str(int(place // size) * size) for value, place in positions.items()}
    if values:
        odd = next((value for value in values if not scale_of([value], where)), values[0])
        raise DataError(f"{flag.bin} needs numbers or dates, but {where} has {odd[:40]!r}.")
    return {}


def _position(place: float | datetime) -> float:
    if not isinstance(place, datetime):
        return place
    return place.year + (place - datetime(place.year, 1, 1)).total_seconds() / (366 * 86_400)


def _numbers(values: Sequence[str], where: str) -> dict[str, float] | None:
    if not all(map(is_number, values)):
        return None
    reader = Numbers(values)
    return {value: reader.read(value, where) for value in values}


def _dates(values: Sequence[str], where: str) -> dict[str, datetime] | None:
    if all(number_in(value) is not None for value in values):
        return None
    reader, dates = DateColumn(), {}
    for value in values:
        reader.see(value)
    for value in values:
        try:
            period = reader.read(value)
        except ValueError as error:
            raise DataError(f"{where}: {error}") from None
        if not period or not period.has_day:
            return None
        dates[value] = period.beginning
    return dates
