"""A cell has one meaning, whichever option reads it."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import make_model

import w2v_cli
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.values import Values
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.vectors import WordVectors

MOMENTS = {
    "late": datetime(2025, 2, 1, 13, 5),
    "noon": datetime(2024, 1, 13, 12, 0),
    "early": datetime(2023, 12, 1, 0, 30),
}
SPELLINGS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y%m%d.0", "%Y年%m月%d日", "%G-W%V-%u"),
    *("%d.%m.%Y", "%d. %m. %Y", "%d/%m/%Y", "%m/%d/%Y", "%m-%d-%Y", "%d %b %Y", "%d-%b-%Y"),
    *("%B %d, %Y", "%A, %d %B %Y", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M:%S UTC", "%Y%m%d%H%M%S"),
    *("%Y-%m-%dT%H:%M:%S.%fZ", "%Y-%m-%d %H:%M:%S+01", "%Y%m%dT%H%M%SZ", "%m/%d/%Y %I:%M %p"),
    *("%a %b %d %H:%M:%S +0000 %Y", "%a, %d %b %Y %H:%M:%S GMT", "%d/%b/%Y:%H:%M:%S -0700"),
    *("%a %b %d %H:%M:%S PDT %Y", "%B %d, %Y at %I:%M%p", "%d.%m.%Y, %H:%M", "%m/%d/%y %H:%M"),
    *("%a %b %d %Y %H:%M:%S GMT+0100 (Central European Standard Time)", "%Y-%m-%dT%H"),
    *("%Y-%m-%dT%H:%M+01:00[Europe/Paris]", "%Y-%m-%d %H:%M:%S +0000 UTC", "%b %d, %Y %I %p"),
    *("%d-%b-%y", 1, 1.0, 10**3, 10**6, 10**9),
]


def table(cells):
    return {"a.tsv": "id\tt\ttext\n" + "".join(f"{id}\t{cell}\tx\n" for id, cell in cells.items())}


def spelt(moment, form):
    if isinstance(form, str):
        return moment.strftime(form)
    return int(moment.replace(tzinfo=UTC).timestamp()) * form


@pytest.mark.parametrize("form", SPELLINGS)
def test_every_spelling_of_a_date_sorts_and_filters_alike(read, form):
    files = table({id: spelt(moment, form) for id, moment in MOMENTS.items()})

    def ids(**options):
        return " ".join(read(files=files, **options).documents)

    assert ids(order_by="t") == "early noon late"
    assert ids(where="t=2024-01-13") == ids(where="t=2024-01") == "noon"
    assert ids(where="t=2024..") == "late noon"
    assert ids(where="t=..13 Jan 2024") == "noon early"
    assert ids(where="t=2023-12-02..2025-01-31") == "noon"


@given(st.datetimes(datetime(1000, 1, 1)), st.integers(-720, 840))
def test_times_differ_as_the_standard_library_says(moment, minutes):
    zone = f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"
    text = moment.isoformat() + zone
    with Engine() as engine:
        column = Values.of(engine, [text], "t")
        ((utc,),) = engine.rows(f"SELECT epoch_us({column.dates.utc}) FROM {column.table}")
    since = datetime.fromisoformat(text) - datetime(1970, 1, 1, tzinfo=UTC)
    assert utc == since // timedelta(microseconds=1)


@pytest.mark.parametrize(
    "cells",
    [
        ["8:26", "10:03:00", "1:00 PM"],
        ["1861", "Feb 1862", "1862-03-04"],
        ["2024-01-13 8:26", "2024-01-13 10:03", "2024-1-14"],
        ["2024-11-03 01:50 EDT", "2024-11-03 01:10 EST", "2024-11-03 06:20Z"],
        ["2024-01-13 08:00 JST", "2024-01-13 09:00 JST"],
        ["1700000000000000001", "1700000000000000002"],
    ],
)
def test_the_order_of(read, cells):
    files = table({str(at): cell for at, cell in reversed(list(enumerate(cells)))})
    assert list(map(int, read(files=files, order_by="t").documents)) == list(range(len(cells)))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "02/01/2024"], "'01/02/2024' is ambiguous"),
        (["13/01/2024", "01/14/2024"], "'13/01/2024' and '01/14/2024' have the day and the month"),
        (["Thu 01/02/2024"], "ambiguous"),
        (["01 02 2024"], "'01 02 2024'"),
        (["2024-13-01"], "'2024-13-01'"),
        (["2024-01-13", "March 3"], "'March 3'"),
        (["2024-01-13", "2024-02-30"], "'2024-02-30'"),
        (["2024-01-13", "10:03"], "'10:03'|times with no date"),
        (["2024-01-13", "57"], "'57'"),
    ],
)
@pytest.mark.parametrize("option", [{"order_by": "t"}, {"where": "t=2024-01-01.."}])
def test_a_column_in_doubt_is_refused(read, cells, message, option):
    with pytest.raises(DataError, match=message):
        read(files=table(dict(enumerate(cells))), **option)


def test_an_unknown_zone_cannot_be_sorted_among_others(read):
    with pytest.raises(DataError, match="unknown zone IST"):
        read(files=table({"a": "2024-01-13 08:00 IST", "b": "2024-01-13 09:00Z"}), order_by="t")


def test_the_last_row_settles_day_and_month_even_if_it_is_dropped(read):
    rows = [f"{n},01/02/2024,a,x\n" for n in range(3000)] + ["b,02/01/2024,a,x\nc,13/01/2023,b,x"]
    files = {"a.csv": "id,t,kind,text\n" + "".join(rows)}
    assert list(read(files=files, where="t=2024-01").documents) == ["b"]
    assert list(read(files=files, where="t=2024-02").documents) == list(map(str, range(3000)))
    assert next(iter(read(files=files, where="kind=a", order_by="t").documents)) == "b"


def test_an_epoch_has_one_unit_for_its_whole_column(read):
    files = table({"1790": -5679590400000, "1970": 1814400000, "2020": 1580774400000})
    assert list(read(files=files, where="t=1970-01-22").documents) == ["1970"]
    assert list(read(files=files, where="t=..1800").documents) == ["1790"]


def test_numbers_stay_numbers(read):
    files = table({"a": 57, "b": 1999, "c": 20240113, "d": 1705104000, "e": 3})
    assert list(read(files=files, where="t=2025..").documents) == ["c", "d"]
    ids = table({"a": 1999, "b": 930000000, "c": 930000001})
    assert list(read(files=ids, where="t=1999").documents) == ["a"]


def test_a_typed_date_must_have_one_reading(read):
    with pytest.raises(OptionError, match="two dates"):
        read(files=table({"a": "2024-01-13"}), where="t=01/02/2024..")


@pytest.mark.parametrize(
    "cells", [("1990", "1990.0"), ("Café", "Cafe\u0301"), ("2024-01-13", "13 Jan 2024")]
)
def test_one_value_in_two_spellings(read, caplog, cells):
    files = table(dict(zip("ab", cells, strict=True)))
    assert read(files=files, group_by="t").documents == {cells[0]: "x x"}
    assert list(read(files=files, where=f"t={cells[1]}").documents) == ["a", "b"]
    assert "WARNING" not in caplog.text


@pytest.mark.parametrize(
    ("cells", "groups"),
    [
        (("Whig", "whig"), 1),
        (("1.5", "1.50"), 1),
        (("1,234.5", "1234.5"), 1),
        (("New York", "new\xa0york"), 1),
        (("007", "7"), 2),
        (("aB3x", "Ab3x"), 2),
    ],
)
def test_where_and_groups_agree_on_what_is_one_value(read, cells, groups):
    files = table(dict(zip("ab", cells, strict=True)))
    assert tuple(read(files=files, group_by="t").documents) == cells[:groups]
    assert "".join(read(files=files, where=f"t={cells[0]}").documents) == ("ab", "a")[groups - 1]


@pytest.mark.parametrize("cells", [("Whig", "whig"), ("007", "7"), ("1.1", "1.10"), ("12", "１２")])
def test_items_that_look_alike_stay_apart_with_a_warning(read, caplog, cells):
    files = table(dict(zip("ab", cells, strict=True)))
    assert tuple(read(files=files, tokenizer="items", column="t").documents.values()) == cells
    assert f"{cells[0]!r} and {cells[1]!r}" in caplog.text


def test_what_looks_like_a_value_and_is_not_is_reported(read, caplog):
    files = table({"a": "Whig", "c": "007", "d": "7.0"})
    assert list(read(files=files, where="t=7").documents) == ["d"]
    assert "left out '007'" in caplog.text
    read(files=table({"a": "007", "b": "7"}), group_by="t")
    assert "'007' and '7'" in caplog.text


def test_ids_that_a_spreadsheet_shortened_get_a_warning(read, caplog):
    read(files=table({"a": "1.23457E+15", "b": "1.23457E+15"}), group_by="t")
    assert "cut the digits" in caplog.text


def test_items_take_their_spelling_but_a_released_model_keeps_its_own(read):
    read(files={"a.csv": "user,item\nu,100.0\nu,Cafe\u0301\nv,100\nv,Café\n"}, column="item")
    model = w2v_cli.ppmi("a.csv", tokenizer="items", group_by="user")
    assert dict(zip(model.words, model.counts, strict=True)) == {"100": 2, "Café": 2}
    assert "100.0" in model
    old = WordVectors(make_model({"100.0": [1, 0], "7": [0, 1]}, kind="word2vec", rules=ITEMS_2))
    assert w2v_cli.embed(old, ["100.0"], weighting="mean").tolist() == [[1, 0]]


ITEMS_2 = TextRules(tokenizer="items", keep_case=True, tokenizer_version=2)


def test_a_list_holds_several_items(read, caplog):
    rows = [{"user": "u", "item": ["oat milk", "bread"]}, {"user": "u", "item": [3.0, "a\tb"]}]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    model = w2v_cli.tfidf("a.jsonl", tokenizer="items")
    assert sorted(model.words) == ["3", "a b", "bread", "oat milk"]
    read(files={"a.csv": "user,item\nu,\"['milk', 'bread']\"\n"}, tokenizer="items")
    assert "counts as one item" in caplog.text


def test_double_colons_part_cells(read):
    options = {"tokenizer": "items", "header": False, "column": "2", "group_by": "1"}
    reading = read(files={"a.dat": "1::Up, Up | Away::9\n1::B::8\n"}, order_by="3", **options)
    assert reading.documents == {"1": "B Up, Up | Away"}


@pytest.mark.parametrize("other", ["02/01/2024", "13/02/2024", "02/13/2024"])
def test_a_day_typed_as_its_column_spells_it_covers_its_hours(read, other):
    files = table({"a": "01/02/2024", "b": "1/2/2024 10:00", "c": other})
    assert list(read(files=files, where="t=01/02/2024").documents) == ["a", "b"]


def test_a_typed_day_that_its_column_does_not_settle_is_refused(read):
    with pytest.raises(DataError, match="'01/02/2024' is ambiguous"):
        read(files=table({"a": "2024-01-02"}), where="t=01/02/2024")


def test_a_day_holds_no_whole_year_and_reports_what_it_cannot_read(read, caplog):
    files = table({"a": "1990-01-01", "b": "1990", "c": "unknown", "d": "1 janvier 1990"})
    assert list(read(files=files, where="t=1990-01-01").documents) == ["a"]
    assert "cannot read as dates, such as '1 janvier 1990'" in caplog.text


def test_numbers_that_are_taken_for_months_are_reported(read, caplog):
    files = table({"a": 202401, "b": 202502})
    assert list(read(files=files, where="t=2025..").documents) == ["b"]
    assert "202502 for compact dates" in caplog.text
