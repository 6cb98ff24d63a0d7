"""Spreadsheets give what they show, and none can abort the program."""

import io
import shutil
import subprocess
import sys
import zipfile
from datetime import datetime

import pytest

from w2v_cli.base.errors import DataError
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.sheets.details import cell_name, cell_place
from w2v_cli.reading.tables.sheets.rows import sheet_rows

openpyxl = pytest.importorskip("openpyxl")
SHEET = "xl/worksheets/sheet1.xml"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the memory")


def rows(path):
    rows = sheet_rows(Source.of(path), lambda cells: "text" in cells)
    return {line: cells for line, cells in rows if any(cells)}


def save(path, cells, merged=(), formats=()):
    book = openpyxl.Workbook()
    for name, value in cells.items():
        book.active[name] = value
    for area in merged:
        book.active.merge_cells(area)
    for name, number_format in dict(formats).items():
        book.active[name].number_format = number_format
    book.save(path)
    return path


def rewrite(path, old, new):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as book, zipfile.ZipFile(path, "w") as out:
        assert old in book.read(SHEET)
        for name in book.namelist():
            out.writestr(name, book.read(name).replace(old, new))
    return path


def ods(path, body):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="s">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_row(*cells, times=1):
    start = f'<table:table-row table:number-rows-repeated="{times}">'
    return f"{start}{''.join(cells)}</table:table-row>"


def ods_cell(text, more=""):
    start = f'<table:table-cell office:value-type="string" {more}>'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


@pytest.fixture(scope="module", params=["openpyxl", "xlsx", "xls", "ods"])
def speeches(request, tmp_path_factory):
    """One sheet with margins, as openpyxl writes it and as LibreOffice saves it."""
    folder = tmp_path_factory.mktemp("speeches")
    cells = {
        **{"B2": "Speeches", "B4": "id", "C4": "party", "D4": "text"},
        **{"B5": 7, "C5": "Whig", "D5": "war\tand peace"},
        **{"B6": 0.5, "D6": "=1/0"},
        **{"B7": 123456, "C7": datetime(2024, 1, 31), "D7": "#N/A"},
        **{"B9": 8, "C9": "Tory", "D9": "one speech on two rows"},
    }
    merged = ["B2:D3", "C5:C6", "B9:B10", "C9:C10", "D9:D10"]
    path = save(folder / "a.xlsx", cells, merged, dict.fromkeys(["B5", "B6", "B7"], "00000"))
    if request.param == "openpyxl":
        return path
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is absent")
    profile = f"-env:UserInstallation={(tmp_path_factory.getbasetemp() / 'office').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", request.param, "--outdir", "out"]
    subprocess.run([*convert, path], cwd=folder, check=True, capture_output=True)
    return folder / "out" / f"a.{request.param}"


def test_every_format_gives_what_the_sheet_shows(speeches, caplog):
    found = rows(speeches)
    assert found[5].pop().split() == ["war", "and", "peace"]
    assert found == {
        2: ["Speeches", "", ""],
        4: ["id", "party", "text"],
        5: ["00007", "Whig"],
        6: ["0.5", "Whig", ""],
        7: ["123456", "2024-01-31", ""],
        9: ["8", "Tory", "one speech on two rows"],
    }
    assert "count as empty: D6, D7." in caplog.text


def test_a_heading_on_two_rows_is_no_data(tmp_path):
    cells = {"A1": "text", "B1": "votes", "B2": "for", "A3": "war", "B3": 1}
    assert rows(save(tmp_path / "a.xlsx", cells, ["A1:A2"]))[2] == ["", "for"]


@pytest.mark.parametrize(
    ("cell", "text", "warns"),
    [
        (b"><f>A1</f><v>0</v>", "", True),  # XlsxWriter's stand-in
        (b'><f t="shared" si="0"/>', "", True),
        (b' t="str"><f>A1</f>', "", True),
        (b' t="str"><f>A1</f><v></v>', "", False),
        (b"><f>A1</f><v>0.5</v>", "0.5", False),
    ],
)
def test_a_formula_needs_a_saved_value(tmp_path, caplog, cell, text, warns):
    path = save(tmp_path / "a.xlsx", {"A1": "text", "B1": "n", "A2": "war", "B2": 5})
    assert rows(rewrite(path, b' t="n"><v>5</v>', cell))[2] == ["war", text]
    assert ("count as empty: B2." in caplog.text) == warns


def test_places_in_an_ods_count_repeats(tmp_path, caplog):
    two = 'table:number-columns-repeated="2"'
    covered = ods_row(ods_cell("b", two), "<table:covered-table-cell/>", ods_cell("c"), times=2)
    body = (
        ods_row("<table:table-cell/>", times=3)
        + ods_row(ods_cell("text"))
        + ods_row(
            ods_cell("a<text:line-break/>z", two),
            ods_cell("Whig", 'table:number-rows-spanned="3"'),
            '<table:table-cell table:formula="of:=1"/>',
        )
        + covered
    )
    below = ["b", "b", "Whig", "c"]
    found = rows(ods(tmp_path / "a.ods", body))
    assert [found[5], found[6], found[7]] == [["a\nz", "a\nz", "Whig", ""], below, below]
    assert "count as empty: D5." in caplog.text


def test_cells_are_named_as_openpyxl_names_them():
    for column in range(16384):
        name = f"{openpyxl.utils.get_column_letter(column + 1)}10"
        assert (cell_name(9, column), cell_place(name)) == (name, (9, column))


def test_a_far_cell_with_only_a_style_is_no_obstacle(tmp_path):
    path = save(tmp_path / "a.xlsx", {"A1": "text", "A2": "war"}, formats={"XFD1048576": "0.0"})
    assert rows(path) == {1: ["text"], 2: ["war"]}


def test_a_table_may_lie_far_from_the_corner(tmp_path):
    path = save(tmp_path / "a.xlsx", {"XFD1000000": "text", "XFD1000001": "war"})
    assert rows(path) == {1_000_000: ["text"], 1_000_001: ["war"]}


@on_linux
def test_a_far_cell_is_refused_whatever_the_sheet_says_of_its_size(tmp_path):
    path = save(tmp_path / "a.xlsx", {"A1": "text", "XFD1048576": "stray"})
    with pytest.raises(DataError, match=r"limit.*far from the table"):
        rows(rewrite(path, b"A1:XFD1048576", b"A1:A2"))
    assert rows(save(path, {"A1": "text"})) == {1: ["text"]}


@on_linux
def test_a_long_text_in_many_cells_is_refused(tmp_path, w2v):
    import resource

    cell = ods_cell("war " * 8000, 'table:number-columns-repeated="100"')
    path = ods(tmp_path / "a.ods", ods_row(ods_cell("text")) + ods_row(cell, times=10_000))

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    threads = {"OPENBLAS_NUM_THREADS": "1"}
    result = w2v("concordance", "war", path, status=1, env=threads, preexec_fn=limit)
    assert "over the limit of 1 GB of memory" in result.err


def test_two_files_can_be_read_at_once(tmp_path):
    paths = [save(tmp_path / f"{word}.xlsx", {"A1": word, "A2": word}) for word in "ab"]
    both = zip(*(sheet_rows(Source.of(path), None) for path in paths), strict=True)
    assert [one.cells + other.cells for one, other in both] == [["a", "b"]] * 2


def test_a_date_before_1900_is_kept(tmp_path):
    cells = {"A1": "text", "A2": datetime(1790, 1, 8), "B2": -18258.5, "C2": -3}
    formats = {"B2": "mm-dd-yy", "C2": '0 "days";[Red]-0'}
    path = save(tmp_path / "a.xlsx", cells, formats=formats)
    assert rows(path)[2] == ["1790-01-08", "1850-01-02T12:00:00", "-3"]
