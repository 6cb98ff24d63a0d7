"""Word files and EPUB books."""

import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml

from w2v_cli.base.errors import DataError
from w2v_cli.reading.extraction import package

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RUN = "<r><t>{}</t></r>".format


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def word_file(runs):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f'<p xmlns="{WORD}">{runs}</p>'))
    return saved(document)


BOX = f"<txbxContent><p>{RUN('box')}</p></txbxContent>"


@pytest.mark.parametrize(
    ("runs", "contexts"),
    [
        (
            f"<sdt><sdtContent><hyperlink><ins>{RUN('a')}</ins></hyperlink></sdtContent></sdt>",
            ["a"],
        ),
        (f"<del><r><delText>a</delText></r></del><moveFrom>{RUN('b')}</moveFrom>{RUN('c')}", ["c"]),
        (
            '<r><t>a</t><br type="page"/><t>b</t><br type="column"/><t>c</t><tab/><t>d</t></r>',
            ["a b c d"],
        ),
        ("<r><t>a</t><softHyphen/><t>b</t><footnoteReference/><t>c</t></r>", ["ab c"]),
        (f'{RUN("war")}<r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r>', ["war 1"]),
        (f'{RUN("19")}<r><rPr><position val="8"/></rPr><t>th</t></r>', ["19th"]),
        (f"<r><ruby><rt>{RUN('がく')}</rt><rubyBase>{RUN('学')}</rubyBase></ruby></r>", ["学"]),
        (f"<r><Choice>{BOX}</Choice><Fallback>{BOX}</Fallback></r>{RUN('a')}", ["box", "a"]),
        (f"<r><instrText>PAGE</instrText></r><fldSimple>{RUN('a')}</fldSimple>", ["a"]),
    ],
)
def test_the_runs_of_a_word_file(read, runs, contexts):
    assert read(files={"a.docx": word_file(runs)}).contexts == contexts


def test_a_strict_word_file(read):
    usual = zipfile.ZipFile(io.BytesIO(word_file(RUN("war"))))
    strict = {
        name: usual.read(name)
        .replace(
            b"schemas.openxmlformats.org/wordprocessingml/2006",
            b"purl.oclc.org/ooxml/wordprocessingml",
        )
        .replace(
            b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"
        )
        for name in usual.namelist()
    }
    assert read(files={"a.docx": zipped(strict)}).contexts == ["war"]


def test_headers_are_read_and_comments_are_named(read, caplog):
    document = docx.Document()
    document.add_comment(document.add_paragraph("body").runs, "query")
    document.sections[0].header.paragraphs[0].text = "head"
    assert read(files={"a.docx": saved(document)}).contexts == ["body", "head"]
    assert "a.docx has comments" in caplog.text


def book(encrypted="font.otf", leave_out=None, more=""):
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "META-INF/encryption.xml": f'<encryption><CipherReference URI="{encrypted}"/></encryption>',
        "book/a.opf": '<package><item id="a" href="../a.xhtml"/><item id="z" href="z%20z.xhtml"/>'
        '<item id="nav" href="nav.xhtml"/><itemref idref="z"/><itemref idref="a"/>'
        f"{more}</package>",
        "a.xhtml": "<html><head><title/></head><body>second</body></html>".encode("utf-16"),
        "book/nav.xhtml": "<p>contents</p>",
        "book/z z.xhtml": "<html><head><title>no</title></head><body>caf&eacute;</body></html>",
    }
    return zipped({name: content for name, content in members.items() if name != leave_out})


def test_a_book_is_read_in_the_order_of_its_spine(read, caplog):
    assert read(files={"a.epub": book()}).contexts == ["café", "second"]
    assert "WARNING" not in caplog.text


def test_what_a_book_does_not_give_is_named(read, caplog, monkeypatch):
    assert read(files={"a.epub": book(leave_out="a.xhtml")}).contexts == ["café"]
    assert "not read: a.xhtml" in caplog.text
    with pytest.raises(DataError, match="DRM"):
        read(files={"a.epub": book(encrypted="a.xhtml")})
    with pytest.raises(DataError, match="is not an EPUB book"):
        read(files={"a.epub": book(leave_out="book/a.opf")})
    monkeypatch.setattr(package, "MAX_UNPACKED", 100)
    with pytest.raises(DataError, match="more than the limit"):
        read(files={"a.epub": book()})


def test_a_page_that_the_manifest_lacks_is_only_missing(read, caplog):
    loose = book(more='<itemref idref="cover"/>')
    assert read(files={"a.epub": loose}).contexts == ["café", "second"]
    assert "missing or are pictures" in caplog.text
