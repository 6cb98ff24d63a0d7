"""Rows of data that look like a header."""

import pytest

from w2v_cli.base.errors import DataError
from w2v_cli.reading.corpus.rows import TableRows
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.names import naming
from w2v_cli.reading.tables.table import parse_table
from w2v_cli.reading.text.options import TextOptions


def column(tmp_path, text, name):
    (path := tmp_path / "a.csv").write_text(text)
    table = TableRows(Engine(), Source.of(path), TextOptions(column=name))
    return [row[0] for row in table.parsed()]


@pytest.mark.parametrize("name", ["text", "3"])
def test_a_numbered_row_is_no_header(tmp_path, name):
    with pytest.raises(DataError, match="header=False"):
        column(tmp_path, "1,World,some words\n2,Sport,text\n3,Sport,more words\n", name)


def test_a_number_that_may_be_a_place_is_reported(tmp_path, caplog):
    assert column(tmp_path, ",0,1\n0,a,cat\n1,b,dog\n", "1") == ["cat", "dog"]
    assert "WARNING" not in caplog.text
    assert column(tmp_path, "3,Mill shuts,It closed\n1,Vote,It is today\n", "3") == ["1"]
    assert "add header=False" in caplog.text


def test_a_stray_carriage_return_in_a_title():
    table = parse_table(["My\rtable\n", "id,text\n", "a,cat\n"], "a.csv", naming("text"))
    assert [row.cells for row in table.rows] == [["a", "cat"]]


@pytest.mark.parametrize(
    "text",
    [
        "Sent at (UTC),Type,Body\n2024-01-01,text,the cat\n2024-01-02,image,a dog\n",
        ",type,content\n0,text,the cat\n1,image,a dog\n",
        'Who (name),Type,Body\nAnn,image,"a\ndog"\nBo,text,the cat\n',
        "Chat export\n\nWho (name),Type,Body\nAnn,text,the cat\nBo,image,a dog\n",
        "Text,,\n,,\nid,year,body\n1,2000,war\n2,2001,peace\n",
    ],
)
def test_a_cell_that_says_text_is_no_header(tmp_path, text):
    with pytest.raises(DataError, match=r"no column 'text'.*'(Body|content|body)'"):
        column(tmp_path, text, "text")


@pytest.mark.parametrize(
    "title",
    [
        "Text,,\n,,\n",
        "Text,,\n",
        "Text\n\n",
        "Text\n",
        "Text,all,\n",
        "Text,of,all\n\n",
        "a,b,c\n\n",
    ],
)
def test_a_title_does_not_win_over_the_header(tmp_path, title):
    rows = "id,year,text\n1,2000,war\n2,2001,peace\n"
    assert column(tmp_path, title + rows, "text") == ["war", "peace"]


@pytest.mark.parametrize(
    "text",
    [
        "type,text\n\ntext,war\n\nimage,peace\n",
        "text,,\nwar,a,b\npeace,c,d\n",
        '"text"\n\n"1","war"\n"2","peace"\n',
        "Exported,2024-01-31\nid,text\na,war\nb,peace\n",
    ],
)
def test_a_header_is_not_taken_for_a_title(tmp_path, text):
    assert column(tmp_path, text, "text") == ["war", "peace"]
