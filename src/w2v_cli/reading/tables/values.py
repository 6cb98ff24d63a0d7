"""When two cells of a column are the same value, and which bin a value is in; as SQL."""

import re
from contextlib import suppress
from functools import cached_property

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag
from w2v_cli.reading.tables.cells import sql_normal_form
from w2v_cli.reading.tables.date_column import DateColumn
from w2v_cli.reading.tables.dates import CALENDAR, NO_DAY
from w2v_cli.reading.tables.numbers import MISSING_NAMES
from w2v_cli.reading.tables.typed_cells import sql_as_text

_ID = re.compile(r"[\w-]*[a-z]\d*[A-Z][\w-]*")


class Values(DateColumn):
    @cached_property
    def scale(self) -> str | None:
        """Its numbers, or its dates as years with a fraction. None unless all are one or other."""
        if self.number or not self.sample:
            return self.number
        has_days = all(each.kind != NO_DAY for each in self.dates.formats)
        return _in_years(self.dates.start) if has_days and not self.dates.unread else None

    @cached_property
    def key(self) -> str:
        """What is equal for cells that are the same value. NULL is no value."""
        with suppress(DataError):  # what is in doubt as a number or a date is still a name
            if self.number and not self._has_codes():
                return self.number
            if not self.number and self.scale:
                return f"{self.dates.utc}::VARCHAR || ({self.dates.end} - {self.dates.start})"
        is_missing = f"list_contains({self.engine.value(list(MISSING_NAMES))}, {self.text})"
        return f"if({is_missing}, NULL, {folded(self.text, self.keeps_case)})"

    def _has_codes(self) -> bool:
        """Numbers such as `007`, or `1.1` beside `1.10`, whose zeros are a part of a name."""
        text = f"{self.sql}::VARCHAR"
        padded = f"SELECT rtrim({text}, '0') FROM {self.table} WHERE {text} ~ '\\d+\\.10'"
        is_code = f"regexp_matches({text}, '^ *0\\d') OR {text} IN ({padded})"
        return self.kind == "VARCHAR" and bool(self.cells(is_code))

    @cached_property
    def keeps_case(self) -> bool:
        """Case counts only among ids such as `aB3x`, where it may be all that differs."""
        return 4 * sum(map(bool, map(_ID.fullmatch, self.sample))) > len(self.sample)

    def bins(self, size: str | float) -> tuple[str, str]:
        """Each cell's bin: its name, and where it starts on the `scale`."""
        if isinstance(size, str) and size in CALENDAR:
            dates = self.all_dates(flag.bin)
            for cell in self.cells(f"{dates.end} > {dates.start} + INTERVAL 1 {size}"):
                raise self.fault(
                    cell, f"{cell!r:.40} names no one {size}. Use a larger {flag.bin}."
                )
            start = f"date_trunc('{size}', {dates.start})"
            return f"strftime({start}, '{CALENDAR[size]}')", _in_years(start)
        width, value = float(size), self.number
        if not value or (self.numbers_are and width <= 100):
            value = _in_years(self.all_dates(flag.bin).start)
        start = f"round(floor({value}::DOUBLE / {width} + 1e-9) * {width}, 10)"
        return str(sql_as_text(start, "DOUBLE")), start


def folded(text: str, keeps_case: bool = False) -> str:
    spaced = rf"regexp_replace({sql_normal_form(text)}, '[\s\x{{a0}}]+', ' ', 'g')"
    return spaced if keeps_case else f"lower({spaced})"


def _in_years(moment: str) -> str:
    return f"(year({moment}) + epoch({moment} - date_trunc('year', {moment})) / {366 * 86_400})"
