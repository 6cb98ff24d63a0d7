"""Which columns of a table hold its text, and which one names its documents."""

import re
from statistics import fmean

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.reading.extraction.hyphens import UNSPACED
from w2v_cli.reading.tables.layout import ID_COLUMNS
from w2v_cli.reading.tables.names import no_column
from w2v_cli.reading.tables.table import Table, width
from w2v_cli.reading.text.options import TextOptions

_ITEM_COLUMNS = (
    *("item", "item_id", "itemid", "product_id", "product", "sku"),
    *("stockcode", "asin", "movieid", "movie_id", "text"),
)
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[\u0e00-\u0e7f]{{1,4}}|(?<!\S)\W?[^\W\d_]\S*")
_FEWEST_WORDS = 2.5
"""On average, in prose. It also has so many times the words of any other column."""


def usual_columns(of_items: bool) -> tuple[str, ...]:
    return _ITEM_COLUMNS if of_items else ("text",)


def text_and_id(
    table: Table, options: TextOptions, index: str | None, advice: str
) -> tuple[list[int], int | None]:
    """Their places. `index` is the column that a frame's index has become."""
    if not (table.header or table.sample):
        return [], None
    if not table.header and options.header and (options.column or not table.starts_with_data()):
        table.take_header()
    has_header = bool(table.header)
    table.number_columns()
    if options.column:
        texts = [place_of(name, table, f"{flag.column}{advice}") for name in options.column]
        _warn_of_number(table, options.column[0])
    else:
        place = _text_column(table, options.of_items, has_header, advice)
        texts = [*_own_title(table, options, place), place]
    if options.id_column:
        return texts, place_of(options.id_column, table, flag.id_column)
    if has_header:
        return texts, _id_column(table, index)
    ids = _cells(table, 0)  # as in an id, a tab and a text
    return texts, 0 if texts == [1] and len(table.header) == 2 and len({*ids}) == len(ids) else None


def place_of(name: str, table: Table, option: str) -> int:
    if (place := table.find(name)) is not None:
        return place
    remedy = f"Name one with {option}."
    if table.separator and table.header_line:
        remedy += f" If that row is no header, add {flag.header(False)}."
    raise no_column(name, table.header, table.path, remedy)


def _text_column(table: Table, of_items: bool, has_header: bool, advice: str) -> int:
    if (place := table.find(*usual_columns(of_items))) is not None:
        return place
    if not has_header and len(table.header) == 1:
        return 0
    if of_items and not has_header and len({width(cells) for _, cells in table.sample}) > 1:
        raise DataError(
            f"{table.path} seems to have a basket on each row. Give each item a row of its own, "
            f"with its basket in a column for {flag.group_by}."
        )
    if not (of_items or advice) and (place := _prose_column(table)) is not None:
        return place
    return place_of(usual_columns(of_items)[0], table, f"{flag.column}{advice}")


def _prose_column(table: Table) -> int | None:
    """None if that is unclear."""

    def mean_words(place: int) -> float:
        return fmean([len(_WORD.findall(c[:2000])) for c in _cells(table, place) if c] or [0])

    places = [at for at in range(len(table.header)) if at != table.find("title")] or [0]
    *others, (most, best) = sorted((mean_words(at), at) for at in places)
    has_rival = others and others[-1][0] >= max(_FEWEST_WORDS, most / _FEWEST_WORDS)
    # A heading may be a survey's question. Other prose there is the first row of the data.
    heading = table.header[best]
    is_data = len(_WORD.findall(heading)) > 3 and "?" not in heading
    may_be_headed_below = any("text" in cells for _, cells in table.sample)
    return None if most < _FEWEST_WORDS or has_rival or is_data or may_be_headed_below else best


def _own_title(table: Table, options: TextOptions, text: int) -> list[int]:
    """A book's title that stands beside each of its chapters is no part of them."""
    place = table.find("title")
    if (
        place is None
        or place == text
        or options.of_items
        or (options.id_column or "").lower() == "title"
    ):
        return []
    titles = list(filter(None, _cells(table, place)))
    return [place] if 2 * len(set(titles)) > len(titles) else []


def _id_column(table: Table, index: str | None) -> int | None:
    """A frame's index comes first if it has a name, or holds more than numbers."""
    place = table.header.index(index) if index else None
    if place is not None and (index != "index" or not "".join(_cells(table, place)).isdecimal()):
        return place
    return place if (usual := table.find(*ID_COLUMNS)) is None else usual


def _warn_of_number(table: Table, name: str) -> None:
    """`--column 3` may mean the third column, and yet find a 3 in a row of data."""
    is_place = any(name == str(at + 1) for at in range(len(table.header)))
    if is_place and not "".join(table.header).isdecimal():  # pandas heads columns 0, 1, 2
        log.warning(
            f"{table.path}: took line {table.header_line} for the header, and read the column "
            f"headed {name!r}. If the table has no header, add {flag.header(False)}."
        )


def _cells(table: Table, place: int) -> list[str]:
    return ["".join(cells[place : place + 1]) for _, cells in table.sample]
