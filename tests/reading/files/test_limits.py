"""Input past a limit is refused, with the limit's name."""

from itertools import chain, repeat

import pytest

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.files.yaml_file import read_yaml
from w2v_cli.reading.tables import delimited
from w2v_cli.reading.tables.table import parse_table
from w2v_cli.reading.text.phrase_file import read_phrases
from w2v_cli.reading.text.tokens import TextRules


def table(lines):
    return list(parse_table(lines, "t", lambda cells: "text" in cells).rows)


def test_a_line_may_reach_its_limit(tmp_path):
    (tmp_path / "a").write_bytes(b"abc\r\nabcd")
    source = Source.of(tmp_path / "a")
    assert list(source.lines("utf-8", 4)) == ["abc\n", "abcd"]
    with pytest.raises(DataError, match="line 2: over the limit of 3 characters"):
        list(source.lines("utf-8", 3))


@pytest.mark.parametrize(
    ("start", "again", "limit"),
    [
        ("", "," * 100_000 + "\n", "100,000 columns"),
        ('"\n', '",' + "," * 999 + '"\n', "100,000 columns"),
        ('"\n', "y\n", "1,000 lines"),
        ("\n", ",\n", "1,000 empty rows"),
    ],
    ids=["wide", "wide over many lines", "open quote", "empty"],
)
def test_endless_tables(monkeypatch, start, again, limit):
    monkeypatch.setattr(delimited, "MAX_ROW_LINES", 1000)
    with pytest.raises(DataError, match=limit):
        table(chain(["id,text\n", start or again], repeat(again)))


def test_commas_in_a_cell_are_not_columns():
    assert table(["id,text\n", '1,"' + 'a"", ' * 200_000 + 'z"\n'])[0].cells[1].endswith("z")


def test_yaml_aliases_work_but_cannot_multiply(tmp_path):
    path = tmp_path / "a.yaml"
    path.write_text("k0: &k0 [x]\nb: *k0\n")
    assert read_yaml(path) == {"k0": ["x"], "b": ["x"]}
    nested = "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(60))
    for text, limit in [("k0: &k0 []\n" + nested, "4 MB"), ("a: " + "[" * 9999, "20 levels")]:
        path.write_text(text)
        with pytest.raises(OptionError, match=limit):
            read_yaml(path)


@pytest.mark.parametrize(("piece", "limit"), [("a", "100,000 char"), ("\n", "3,000,000 lines")])
def test_phrase_files(tmp_path, piece, limit):
    (tmp_path / "a").write_text(piece * 3_000_001)
    with pytest.raises(DataError, match=limit):
        read_phrases(tmp_path / "a", TextRules())
