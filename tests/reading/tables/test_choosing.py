"""The text's column, and groups, with no more flags than are needed."""

import logging

import numpy as np
import pandas as pd
import pytest

import w2v_cli
from w2v_cli import DataError, OptionError

MODEL = w2v_cli.from_arrays(["cat", "dog", "ran"], np.eye(3) + 0.1)


@pytest.mark.parametrize(
    ("table", "contexts"),
    [
        ("author,when,Review\nAnn Lee,Jan 5 2024,the cat ran far\n", ["the cat ran far"]),
        ("n,What did you like about it?\n1,the cat ran\n", ["the cat ran"]),
        ("id,正文\n1,我们今天去学校\n", None),
        ("title,text\nA cat,it ran\n", ["a cat", "it ran"]),
        ("title,text\nBook,one\nBook,two\n", ["one", "two"]),
        ("7\tthe cat ran far\n8\tso did the dog\n", ["the cat ran far", "so did the dog"]),
    ],
)
def test_the_column_of_prose_is_found(read, caplog, table, contexts):
    caplog.set_level(logging.INFO, "w2v_cli")
    reading = read(files={"a.csv": table}, tokenizer="words")
    assert reading.contexts == (contexts or ["我们今天去学校"])
    assert ("unless `column`" in caplog.text) == ("Book" not in table)


def test_two_columns_of_prose_are_asked_about_and_may_both_be_read(read):
    files = {"a.csv": "pros,cons\nit ran very well,it cost too much\n"}
    with pytest.raises(DataError, match=r"'pros', 'cons'.*`column`"):
        read(files=files)
    assert read("a.csv", column=["pros", "cons"]).contexts == [
        "it ran very well",
        "it cost too much",
    ]
    rows = w2v_cli.concordance("it", "a.csv", column=["pros", "cons"])
    assert [(row.line, row.left) for row in rows] == [(2, "")] * 2


def test_a_title_that_is_the_id_is_no_text(read):
    assert read(files={"a.csv": "title,text\nA cat,it ran\n"}, id_column="title").documents == {
        "A cat": "it ran"
    }


def test_every_sheet_with_the_header_is_read(read):
    with pd.ExcelWriter("a.xlsx") as book:
        for year in ("2023", "2024"):
            pd.DataFrame({"text": [f"in {year}"]}).to_excel(book, sheet_name=year, index=False)
    assert read("a.xlsx").documents == {"1": "in 2023", "2": "in 2024"}


def test_files_have_the_columns_file_and_folder(read):
    files = {"c/zola/a.txt": "cat", "c/zola/b.txt": "dog", "c/hugo/a.txt": "ran"}
    assert read("c", files=files, group_by="folder").documents == {"hugo": "ran", "zola": "cat dog"}
    assert read("c/zola", where="file=b.txt", group_by="folder").documents == {"zola": "dog"}
    rows = w2v_cli.score(MODEL, "c", toward="cat", by="folder")
    assert [(row.group, row.documents) for row in rows] == [("hugo", 1), ("zola", 2)]
    sheet = {"m.csv": "file,folder\na,x\nb,x\n"}
    assert read("c/zola", files=sheet, metadata="m.csv", group_by="folder").documents == {
        "x": "cat dog"
    }


TABLE = (
    "party,day,share,unix,text\n"
    'Whig,2024-01-29,0.3,795000000,cat\nTory,4 Feb 2024,"1,234.5",1000000000,dog\n'
    "whig,2023-12-31,0.1,900000000,ran\nGreen,2024-02-05,0.35,1200000000,cat\n"
)


@pytest.mark.parametrize(
    ("by", "bin", "groups"),
    [
        ("day", "year", ["2023", "2024"]),
        ("day", "month", ["2023-12", "2024-01", "2024-02"]),
        ("day", "week", ["2023-W52", "2024-W05", "2024-W06"]),
        ("day", "day", ["2023-12-31", "2024-01-29", "2024-02-04", "2024-02-05"]),
        ("share", 0.1, ["0.1", "0.3", "1234.5"]),
        ("unix", 10, ["1990", "2000"]),
        ("unix", 10**9, ["0", "1000000000"]),
        (["party", "day"], "year", ["Whig / 2023", "Whig / 2024", "Tory / 2024", "Green / 2024"]),
    ],
)
def test_bins_and_combinations(read, by, bin, groups):
    made = read(files={"a.csv": TABLE}, group_by=by, bin=bin).documents
    assert sorted(made) == sorted(groups)
    assert [
        row.group for row in w2v_cli.score(MODEL, "a.csv", toward="cat", by=by, bin=bin)
    ] == groups


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        (["party=Whig", "party=Green"], "134"),
        (["party=Whig", "party=Green", "day=2024.."], "14"),
        (["share=0.2..", "share=..1"], "14"),
        (["share=1,000.0.."], "2"),
        (["share=1234.5"], "2"),
        (["day=2024-W05"], "12"),
    ],
)
def test_where(read, where, rows):
    assert "".join(read(files={"a.csv": TABLE}, where=where).documents) == rows


def test_a_short_year_is_never_far_in_the_future(read):
    files = {"a.csv": "day,text\n3/14/65,a\n7/20/24,b\n"}
    assert [*read(files=files, where="day=1965").documents] == ["1"]


@pytest.mark.parametrize("bin", [0, -1, "decade", "1e400"])
def test_a_wrong_bin(read, bin):
    with pytest.raises(OptionError, match="`bin` must be"):
        read(files={"a.csv": TABLE}, group_by="day", bin=bin)
