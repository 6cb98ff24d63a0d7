"""What a table's columns hold: words, numbers, or an index that only numbers the rows."""

import re
from collections.abc import Sequence
from itertools import takewhile, zip_longest
from typing import NamedTuple, Self

from w2v_cli.reading.tables.delimited import Row
from w2v_cli.reading.tables.numbers import MISSING, is_number

WORD_HEADINGS = (
    *("stopword", "stopwords", "stop word", "stop words", "stop-word", "stop-words"),
    *("word", "words", "term", "terms", "token", "tokens"),
)
KEY_HEADINGS = (*WORD_HEADINGS, "key", "vocab", "name", "item", "label", "document", "id")
"""What heads a model's words. The last few could as well be words in a list."""
ITEM_HEADINGS = ("item", "item_id", "itemid", "product_id", "sku", "id", "word", "key", "product")
ID_COLUMNS = (
    *("id", "_id", "docid", "doc_id", "document_id", "docno"),
    *("qid", "query_id", "queryid", "query-id", "pid", "passage_id"),
)
"""What names a document or a query. The first that a table has is used."""
INDEX_HEADING = re.compile(r"(?i)|unnamed: \d(\.\d)?|index|level_0|x|\.\.\.1|#|no\.?|id|row|rank")
"""What pandas, R and people call a column that only numbers the rows."""


class Layout(NamedTuple):
    """Columns by their places. One in which just half of the cells are numbers is of both kinds."""

    cells: list[list[str]]
    """Each column's first cells, less the empty ones."""
    texts: list[int]
    numbers: list[int]
    index: list[int]  # type: ignore[assignment]  # the field hides tuple.index
    """The first columns, while they are empty or only number rows that have words."""
    named: int | None
    """The column whose heading says that it holds the words."""

    @classmethod
    def of(cls, header: Sequence[str], rows: Sequence[Row]) -> Self:
        columns = zip_longest(*(row.cells for row in rows), fillvalue="")
        cells = [list(filter(None, column)) for column in columns]
        shares = {at: _share_of_numbers(column) for at, column in enumerate(cells) if column}
        texts = [at for at, share in shares.items() if share <= 0.5]
        numbers = [at for at, share in shares.items() if share >= 0.5]
        headings = [heading.casefold() for heading in header]
        places = (headings.index(name) for name in KEY_HEADINGS if name in headings)
        keys = (at for at in places if at in texts or (at in shares and headings[at] != "id"))
        named = next(keys, None)
        last_of_words = max([*texts, named or 0])

        def is_index(at: int) -> bool:
            column = cells[at]
            is_headed_so = at < len(header) and INDEX_HEADING.fullmatch(header[at])
            if not column:
                return bool(is_headed_so or not header)
            if at >= last_of_words:
                return False
            if is_headed_so:
                return all(map(str.isdecimal, column)) and len(set(column)) == len(column)
            # Under another heading, 1, 2, 3 may be data, unless two more columns have numbers.
            return counts_up(column) and (not header or len(numbers) > 2)

        index = list(takewhile(is_index, range(len(cells))))
        return cls(cells, texts, numbers, index, named)

    @property
    def words(self) -> int | None:
        """The column that is named so, or else the first of text."""
        return next(iter(self.texts), None) if self.named is None else self.named


def counts_up(cells: Sequence[str]) -> bool:
    """From 0 or from 1."""
    return any(all(cell == str(n) for n, cell in enumerate(cells, start)) for start in (0, 1))


def _share_of_numbers(cells: list[str]) -> float:
    """Marks for no value, such as NA, do not count. A column of only those is one of numbers."""
    values = [cell for cell in cells if cell.casefold() not in MISSING]
    return sum(map(is_number, values)) / len(values) if values else 1
