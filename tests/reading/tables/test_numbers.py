import math
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from w2v_cli.base.errors import DataError
from w2v_cli.reading.tables.numbers import Numbers


def read(cells):
    return [Numbers(cells).read(cell, "t") for cell in cells]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.234", "7"], [1.234, 7]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "2,000.5"], [1234, 2000.5]),
        (["1.234", "2.000,5"], [1234, 2000.5]),
        (["1.234", "1.000.000"], [1234, 1e6]),
        (["1\u202f234,567", "1'000", "1 000 000"], [1234.567, 1000, 1e6]),
        (["−3", "+.5", "12,5 %", "1,234E+03"], [-3, 0.5, 0.125, 1234]),
    ],
)
def test_a_column_settles_its_marks(cells, numbers):
    assert read(cells) == numbers


@pytest.mark.parametrize(
    "cells", [["1,234"], ["1,234", "0.5"], ["1.234", "0,5"], ["1,234", "0,5", "1,000,000"]]
)
def test_thousands_or_decimals_are_never_guessed(cells):
    with pytest.raises(DataError, match="thousands or decimals"):
        read(cells)


@pytest.mark.parametrize("cell", ["", "nan", "inf", "1e999", "1.2.3", "1_000", "12 34", "1,2.3"])
def test_what_is_no_number(cell):
    with pytest.raises(DataError, match="is not a number"):
        read([cell])


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_what_python_prints_is_read_back(number):
    assert read([repr(number)]) == [number]


@given(st.lists(st.text("019.,' e-%٣²", max_size=8), max_size=3))
def test_any_cells_give_numbers_or_a_message(cells):
    with suppress(DataError):
        assert all(map(math.isfinite, read(cells)))
