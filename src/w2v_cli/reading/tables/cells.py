"""When two cells are the same value, and when they only look alike."""

import re
import unicodedata
from collections.abc import Iterable

from w2v_cli.base.messages import log

# `1.000` is left alone, since it is a thousand in much of Europe.
_ZERO_DECIMALS = re.compile(r"(?!-?[1-9]\d{0,2}[.,]000\Z)(-?(?:0|[1-9]\d*))[.,]0+", re.ASCII)
_SHORTENED = re.compile(r"\d([.,]\d{1,8})?e\+[1-9]\d", re.IGNORECASE)


def normal_form(cell: str) -> str:
    """Cells with the same are one value: `1990.0` is `1990`, and `é` is `é` however composed."""
    if whole := _ZERO_DECIMALS.fullmatch(cell):
        return whole[1]
    return unicodedata.normalize("NFC", cell)


def sql_normal_form(text: str) -> str:
    """`normal_form` in the engine."""
    return rf"regexp_replace(nfc_normalize({text}), '^(-?\d+)[.,]0{{1,2}}$', '\1')"


def caseless(text: str) -> str:
    """The form in which a typed name finds a cell: any case, any kind of space."""
    return " ".join(unicodedata.normalize("NFC", text.casefold()).replace("\ufeff", "").split())


def lookalike_key(cell: str) -> str:
    """What cells share if they might be one value: `Whig` and `whig`, or `007` and `7`."""
    plain = caseless(unicodedata.normalize("NFKC", cell))  # full-width digits are digits
    return re.sub(r"^0+(?=\d[\d.]*$)|(?<=\.\d)0+$|\.0+$", "", plain)


def warn_of_doubtful(ids: Iterable[str], what: str) -> None:
    """Report distinct ids that might be one, and those that a spreadsheet has made one."""
    first_spelling: dict[str, str] = {}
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
