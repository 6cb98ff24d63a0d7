"""A folder with the spreadsheet that describes it, and rows in groups."""

import shutil

import pytest

from w2v_cli.base.errors import DataError, OptionError

TEXTS = {"f/a.txt": "one", "f/b.txt": "two", "f/old/c.txt": "three"}
LOG = (
    "user,time,text\n"
    "u,2024-01-02,late\nv,2024-01-01T12:00+05:00,first\nu,2024-01-01 09:00,early\n"
    "u,2024-01-02,later\n,2024-01-01,nobody\nv,,last\n"
)


def sheet(*names):
    rows = zip(names, ("2005;Whig", "999;Tory", "1990;Whig"), strict=False)
    return {"f/about.csv": "File;Year;Party\n" + "".join(f"{n};{rest}\n" for n, rest in rows)}


@pytest.mark.parametrize(
    "names",
    [("a.txt", "b.txt", "old/c.txt"), ("A", "./b.TXT", "c"), ("f/a.txt", "C:\\f\\b.txt", "old\\c")],
)
def test_the_sheet_chooses_groups_and_orders_files(read, caplog, names):
    def documents(**options):
        reading = read("f", files=TEXTS | sheet(*names), metadata="f/about.csv", **options)
        return list(reading.documents.items())

    assert documents(where="year=2000..") == [("a.txt", "one")]
    assert documents(group_by="party") == [("Whig", "one three"), ("Tory", "two")]
    assert documents(group_by="party", order_by="year") == [("Tory", "two"), ("Whig", "three one")]
    assert [name for name, _ in documents(order_by="year")] == ["b.txt", "old/c.txt", "a.txt"]
    assert "WARNING" not in caplog.text


def test_what_does_not_match_is_reported(read, caplog):
    read("f", files=TEXTS | sheet("a.txt", "b.txt", "new/c.txt"), metadata="f/about.csv")
    assert "no row for: old/c.txt" in caplog.text and "name no file: 'new/c.txt'" in caplog.text


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        (("x", "y"), {}, "names none of the files"),
        (("a.txt", "a"), {"group_by": "party"}, "lines 2 and 3"),
        (("c.txt",), {}, "could be any of new/c.txt, old/c.txt"),
        (("a.txt",), {"group_by": "author"}, "no column 'author'"),
    ],
)
def test_a_sheet_at_fault(read, names, options, message):
    with pytest.raises(DataError, match=message):
        files = TEXTS | {"f/new/c.txt": "four"} | sheet(*names)
        read("f", files=files, metadata="f/about.csv", **options)


def test_rows_in_groups(read, caplog):
    reading = read(files={"a.csv": LOG}, group_by="user", order_by="time")
    assert list(reading.documents.items()) == [("v", "first last"), ("u", "early late later")]
    assert len(reading.contexts) == 5
    assert "Left out 1" in caplog.text and "Put last 1" in caplog.text
    assert read("a.csv", group_by="user").documents["u"] == "late early later"


@pytest.mark.parametrize(
    ("cell", "message"), [("01/02/2024", "ambiguous"), ("7", "line 8, .* not '7'")]
)
def test_an_order_that_is_in_doubt_is_refused(read, cell, message):
    with pytest.raises(DataError, match=message):
        read(files={"a.csv": f"{LOG}u,{cell},x"}, order_by="time")


def test_plain_files_need_a_sheet(read):
    with pytest.raises(OptionError, match="`metadata`"):
        read("f", files=TEXTS, group_by="party")


@pytest.mark.parametrize("table", ["file,year\na.txt,1\n", "file,text\na.txt,A title\n"])
def test_a_sheet_among_its_files_is_not_read_as_text(read, table):
    with pytest.raises(OptionError, match=r"metadata\.csv seems to describe.*`metadata`"):
        read("f", files=TEXTS | {"f/metadata.csv": table})


@pytest.mark.parametrize("heading", ["File name", "ID", "file_path"])
def test_numbered_files_are_found_without_their_zeros(read, heading):
    files = {"f/000.txt": "one", "f/010.txt": "two", "s.csv": f"{heading},by\n0,x\n10,y\n"}
    reading = read("f", files=files, metadata="s.csv", group_by="by")
    assert reading.documents == {"x": "one", "y": "two"}


def test_a_sheet_of_any_name_suggests_the_flag(read):
    with pytest.raises(DataError, match="use `metadata`"):
        read("f", files=TEXTS | {"f/about.csv": "file,year\na.txt,1\n"})


def test_an_archive_may_hold_a_copy_of_the_sheet(read):
    read("f/a.txt", files={"f/a.txt": "one", "f/metadata.csv": "file,year\na.txt,1\n"})
    shutil.make_archive("f", "zip", "f")
    assert read("f.zip", metadata="f/metadata.csv").documents == {"a.txt": "one"}


def test_decimal_commas_and_gaps_choose_and_order_rows(read):
    files = {"a.csv": "text;t\ngap;None\nlate;1,5\nearly;0,125\n"}
    assert list(read(files=files, order_by="t").documents.values()) == ["early", "late", "gap"]
    assert list(read("a.csv", where="t=1..").documents.values()) == ["late"]


def test_a_last_letter_alone_shows_another_encoding(read):
    with pytest.raises(DataError, match="mixed encodings"):
        read("f", files={"f/a.txt": "café", "f/b.txt": "café".encode("cp1252")})


def test_a_file_is_found_by_a_number_that_became_a_float(read):
    files = {"in/007.txt": "one", "in/8.txt": "two", "m.csv": "id,n\n7.0,1\n8.0,2\n8,2.0\n"}
    assert read("in", files=files, metadata="m.csv", where="n=1").documents == {"007.txt": "one"}
