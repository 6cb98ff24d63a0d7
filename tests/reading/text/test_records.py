"""Text in a column of a table or of JSON Lines."""

import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.reading.tables.table import parse_table

DOCUMENTS = {"a": "red green", "b": "", "c": "blue"}
SAME = {
    "plain.csv": 'id,text\na,"red, green"\nb,\nc,blue\n',
    "semicolons.csv": "\ufeffid;text\r\na;red, green\r\nb;\r\nc;blue",
    "declared.csv": "sep=;\nid;text\na;red, green\nb;\nc;blue\n",
    "title.csv": 'Colours,,\nExported 2024-01-31\n\nid,text,\na,"red, green",\n,,\nb,,\nc,blue,\n',
    "case.CSV": ' ID , Text\na, "red, green"\nb,\nc,blue\n',
    "line-breaks.csv": 'id,"a\nnote",text\na,,"red\r\n""green"""\nb,,\nc,,blue\n',
    "joined.csv": "id,text\na,red green\nb,\nid,text\nc,blue\n",
    "pipes.csv": "id|text\na|red, green\nb|\nc|blue\n",
    "quoted.tsv": 'id\ttext\na\t"red\ngreen"\nb\t\nc\tblue\n',
    "stray-quote.tsv": 'id\ttext\na\t"red" green\nb\t\nc\t"blue\n',
    "two-stray-quotes.tsv": 'id\ttext\na\t"red green\nb\t\nc\tblue"\n',
    "packed.csv.gz": gzip.compress(b"id,text\na,red green\nb,\nc,blue\n"),
    "a.jsonl": '{"id":"a","text":"red\\u0000green"}\n\n{"id":"b","text":null}\n'
    '{"Text":"blue","ID":"c"}',
    "a.json": '{"id":"a","text":["red","green"]}\n{"id":"b","text":NaN}\n{"id":"c","text":"blue"}',
}
YEARS = {
    "a.csv": "id,year,day,party,text\n"
    "a,1999,1999-12-31T23:59:00Z,Whig,x\n"
    "b,2000.0,2000-01-01,Tory,x\n"
    "c,2010,2010-06-30 12:00,whig,x\n"
    "d,NA,,,x\n"
}


@pytest.mark.parametrize("name", SAME)
def test_a_table_as_it_was_exported(read, caplog, name):
    assert read(files={name: SAME[name]}).documents == DOCUMENTS
    assert "WARNING" not in caplog.text


@pytest.mark.parametrize("name", ["plain.csv", "quoted.tsv", "a.jsonl"])
@pytest.mark.parametrize("saved_as", ["pipe", "export.txt"])
def test_a_table_is_known_by_its_start_or_by_its_column(read, name, saved_as):
    assert read(files={saved_as: SAME[name]}, column="text").documents == DOCUMENTS
    assert read(saved_as).documents == DOCUMENTS


def test_a_column_gives_the_digest_of_the_plain_text(read):
    table = read(files={"a.csv": "n,body\n1,one two\n2,three\n"}, column="Body")
    assert table.digest == read(files={"a.txt": "one two\nthree\n"}).digest


def test_a_lone_column_needs_no_quotes(read):
    text = 'text\nred, green; blue\n"Yes," she said\n"two\nlines"\n'
    expected = {"1": "red green blue", "2": "yes she said", "3": "two lines"}
    assert read(files={"a.csv": text}).documents == expected


def test_a_cell_of_megabytes(read):
    assert read(files={"a.csv": f'id,text\na,"{"word, " * 400_000}"'}).contexts[0].count("w") == 4e5


def test_tables_and_text_mix(read):
    files = {"a.csv": "body\none", "b.jsonl": '{"body": 2.50}', "c.txt": "three"}
    expected = {"a.csv:1": "one", "b.jsonl:1": "2 50", "c.txt": "three"}
    assert read(files=files, column="body").documents == expected


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "Name;Body\na;b", {}, "no column 'text'.*'Name', 'Body'.*`column`"),
        ("a.csv", "Title\n\nName;Body\na;b\nc;d", {}, "columns are: 'Name', 'Body'"),
        ("a.csv", "kind,body\nimage,a\ntext,b\ntext,c", {}, "columns are: 'kind', 'body'"),
        ("a.csv", "key,text\na,b", {"id_column": "keys"}, "Did you mean 'key'.*`id_column`"),
        ("a.csv", "id,text\na,b", {"where": "year=1"}, "no column 'year'.*'id', 'text'"),
        ("a.jsonl", '{"body": "a"}\n{"n": 1}', {}, "columns are: 'body', 'n'"),
        ("a.csv", "text,text\na,b", {}, "2 columns called 'text'"),
        ("a.csv", "id,text\na,b\nc,d, e", {}, "line 3: the row has 3 cells"),
        ("a.csv", 'id,text\na,b\nc,"d\ne', {}, "line 3: .*quotes"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', {}, "line 2: not a whole JSON object"),
        ("a.jsonl", '{"text": {"en": "a"}}', {}, "line 1: 'text' holds nested JSON"),
        ("a.jsonl", "[" * 100_000, {}, "line 1"),
        (
            "a.csv",
            "d,text\n01/02/2024,a",
            {"where": "d=2024-01-01.."},
            "line 2, .*01/02.*ambiguous",
        ),
        ("a.csv", "n;text\n1,500;a", {"where": "n=1..2"}, "line 2, .*1,500.*thousands or decimals"),
        ("a.csv", "n,text\nx,a", {"where": "n=y"}, "No row matches `where` n=y.*'x'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_names_the_cause(read, name, content, options, message):
    with pytest.raises(DataError, match=message):
        read(files={name: content}, **options)


@pytest.mark.parametrize(
    "files", [{"a.csv": "id,text\na\nb,x"}, {"a.jsonl": '{"id":"a"}\n{"id":"b","text":"x"}'}]
)
def test_a_row_without_the_text_is_empty_with_a_warning(read, caplog, files):
    assert read(files=files).documents == {"a": "", "b": "x"}
    assert "the row has no 'text'" in caplog.text


def test_a_repeated_id_is_numbered_unless_it_was_asked_for(read, caplog):
    assert read(files={"a.csv": "id,text\na,x\na,y"}).documents == {"a": "x", "a#2": "y"}
    read("a.csv", id_column="id")
    assert "2 documents are called 'a'" in caplog.text


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("party=Whig", "ac"),
        ("party=", "d"),
        ("Year=2000", "b"),
        ("year=1999..2000", "ab"),
        ("year=2000..", "bc"),
        ("year=-5..2e3", "ab"),
        ("day=1999-12-31..2000-01-01", "ab"),
        ("day=..1999-12-31", "a"),
        ("day=2000..2010", "bc"),
        ("day=2010-06..2010-06", "c"),
        ("day=..2010-06-30T11:59", "ab"),
        (["party=whig", "year=2000.."], "c"),
    ],
)
def test_where(read, where, kept):
    assert "".join(read(files=YEARS, where=where).documents) == kept


@pytest.mark.parametrize(
    "where", ["year", "=1", "year>=1", "year=..", "year=a..b", "year=9..1", "day=2024-13-01.."]
)
def test_a_malformed_where(read, where):
    with pytest.raises(OptionError, match="`where`"):
        read(files=YEARS, where=where)


@pytest.mark.parametrize("option", [{"where": "a=b"}, {"id_column": "id"}])
def test_options_for_tables_are_refused_on_plain_text(read, option):
    with pytest.raises(OptionError, match=r"a\.txt is plain text"):
        read(files={"a.txt": "hello"}, **option)


@given(
    st.lists(st.lists(st.text('ab ,;"\n'), min_size=2, max_size=2)),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_the_csv_module_writes_is_read_back(rows, delimiter, quoting):
    rows = [["id", "text"], *rows]
    writer = csv.writer(file := io.StringIO(), delimiter=delimiter, quoting=quoting)
    writer.writerows(rows)
    table = parse_table(io.StringIO(file.getvalue(), None), "a", lambda cells: "text" in cells)
    stripped = [[cell.strip() for cell in row] for row in rows]
    assert [table.header, *(row.cells for row in table.rows)] == list(filter(any, stripped))
