"""`concordance --also`, and `--bin`."""

from pathlib import Path

import pytest

from w2v_cli import DataError, concordance

TABLE = "text,when\nwar and peace,1999-12-31\nwar war,2001-01-01\npeace,1990\nwar,2009-06\n"


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(TABLE)


def test_each_query_gets_its_own_rows():
    rows = concordance("war", "t.csv", also=["peace", "war"], top=2)
    assert [(row.document, row.query) for row in rows] == [
        ("1", "war"),
        ("1", "peace"),
        ("2", "war"),
        ("3", "peace"),
    ]


def test_counts_by_decade(w2v):
    asking = ("--also", "peace", "--count", "--group-by", "when", "--bin", 10, "--plot", "p.svg")
    rows = w2v("concordance", "war", "t.csv", *asking).rows
    assert [" ".join([*row[:3], row[4]]) for row in rows] == [
        "1990 1 4 war",
        "2000 3 3 war",
        "1990 2 4 peace",
        "2000 0 3 peace",
    ]


def test_bins_start_below_a_negative_number_and_refuse_words():
    Path("n.csv").write_text("text,n\na,-0.5\na,4.9\na,5\n")
    rows = concordance("a", "n.csv", count=True, group_by="n", bin=5)
    assert [row.document for row in rows] == ["-5", "0", "5"]
    with pytest.raises(DataError, match=r"column 'text': `bin` needs numbers, .* not 'a'"):
        concordance("a", "n.csv", count=True, group_by="text", bin=5)
