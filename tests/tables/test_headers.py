"""Rows of data that look like a header."""

import pytest

from w2v_cli.errors import DataError
from w2v_cli.files.sources import Source
from w2v_cli.tables.columns import Columns
from w2v_cli.tables.table import naming, parse_table


def column(tmp_path, text, name):
    (path := tmp_path / "a.csv").write_text(text)
    rows = Columns([name], {name: "--column"}).rows(Source.of(path), "utf-8")
    return [cells[0] for _, cells in rows]


@pytest.mark.parametrize("name", ["text", "3"])
def test_a_numbered_row_is_no_header(tmp_path, name):
    with pytest.raises(DataError, match="--no-header"):
        column(tmp_path, "1,World,some words\n2,Sport,text\n3,Sport,more words\n", name)


def test_a_number_that_may_be_a_place_is_reported(tmp_path, caplog):
    assert column(tmp_path, ",0,1\n0,a,cat\n1,b,dog\n", "1") == ["cat", "dog"]
    assert "WARNING" not in caplog.text
    assert column(tmp_path, "3,Mill shuts,It closed\n1,Vote,It is today\n", "3") == ["1"]
    assert "add --no-header" in caplog.text


def test_a_stray_carriage_return_in_a_title():
    table = parse_table(["My\rtable\n", "id,text\n", "a,cat\n"], "a.csv", naming("text"))
    assert [row.cells for row in table.rows] == [["a", "cat"]]
