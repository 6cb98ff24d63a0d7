"""When two cells are the same value, and when they only look alike."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from w2v_cli.base.messages import log
from w2v_cli.reading.tables.numbers import with_decimal_point

_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d{1,4})?", re.IGNORECASE | re.ASCII)
# `1.000` is left alone, since it is a thousand in much of Europe.
_ZERO_DECIMALS = re.compile(r"(?!-?[1-9]\d{0,2}[.,]000\Z)(-?(?:0|[1-9]\d*))[.,]0+", re.ASCII)
_SHORTENED = re.compile(r"\d([.,]\d{1,8})?e\+[1-9]\d", re.IGNORECASE)


def normal_form(cell: str) -> str:
    """Cells with the same are one value: `1990.0` is `1990`, and `é` is `é` however composed."""
    if whole := _ZERO_DECIMALS.fullmatch(cell):
        return whole[1]
    return unicodedata.normalize("NFC", cell)


def number_in(cell: str) -> Decimal | None:
    """Exact, since a float would round a long id or a time in nanoseconds."""
    text = with_decimal_point(cell).replace("−", "-")
    return Decimal(text) if _NUMBER.fullmatch(text) else None


def caseless(text: str) -> str:
    """The form in which a typed name finds a cell: any case, any kind of space."""
    return " ".join(unicodedata.normalize("NFC", text.casefold()).replace("\ufeff", "").split())


def lookalike_key(cell: str) -> str | Decimal:
    """What cells share if they might be one value: `Whig` and `whig`, or `007` and `7`."""
    plain = unicodedata.normalize("NFKC", cell)  # full-width digits are digits
    number = number_in(plain)
    return caseless(plain) if number is None else number


def warn_of_doubtful(ids: Iterable[str], what: str) -> None:
    """Report distinct ids that might be one, and those that a spreadsheet has made one."""
    first_spelling: dict[str | Decimal, str] = {}
    alike, shortened = [], []
    for id in ids:
        if (first := first_spelling.setdefault(lookalike_key(id), id)) != id:
            alike.append((first, id))
        if _SHORTENED.fullmatch(id):
            shortened.append(id)
    if alike:
        log.warning(
            f"Kept apart {what} that look alike, such as {alike[0][0]!r:.50} and "
            f"{alike[0][1]!r:.50}. If they are one, spell them alike. Pairs like that: "
            f"{len(alike):,}."
        )
    if shortened:
        log.warning(
            f"A spreadsheet has cut the digits from {what} such as {shortened[0]!r}, so different "
            "ones may have become one. Export that column again, as text."
        )
