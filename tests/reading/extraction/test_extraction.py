"""Text inside markup, subtitles, PDF and Word files."""

import io
import sys

import docx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from matplotlib import rc_context
from matplotlib.figure import Figure

from w2v_cli.base.errors import DataError

BOOK = (
    "Notice\n*** START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE ***\n{}\n"
    "***END OF THE PROJECT GUTENBERG EBOOK A TALE***\nLicence\n"
)
SAME = {
    "a.html": "<!DOCTYPE html><style>p {margin: 0}</style><script>if (a<b) go()</script><!-- no -->"
    '<p class="x">The caf&eacute;\n<b>o</b>pens</p><ul><li>at<br>noon</ul>',
    "declared.HTM": '<meta charset="iso-8859-1"><p>The café opens<p>at noon'.encode("latin-1"),
    "a.xml": '<?xml version="1.0" encoding="ISO-8859-1"?><TEI xmlns="urn:x"><teiHeader>no'
    "</teiHeader><p><w>The</w><w>caf&eacute;</w> <hi>o</hi>pens</p>"
    "<p><![CDATA[at noon]]></p></TEI>",
    "a.srt": "1\r\n00:00:01,000 --> 00:00:03,500\r\n{\\an8}<i>The café</i>\r\nopens\r\n\r\n"
    '2\r\n00:00:04,000 --> 00:00:06,000\r\n<font color="red">at noon</font>\r\n',
    "a.vtt": "WEBVTT\nKind: captions\n\nintro\n00:01.000 --> 00:03.500 align:start\n<v Host>The "
    "<00:00:02.000><c>café</c> opens\n\nNOTE checked\n\nnext\n00:04.000 --> 00:06.000\nat noon\n",
    "book.txt": BOOK.format("The café opens\nat noon"),
    "books.txt": BOOK.format("The café opens") + BOOK.format("at noon"),
    "book.html": "<pre>" + BOOK.format("</pre><p>The café opens<p>at noon<pre>"),
}


def pdf_of(*lines):
    figure = Figure()
    for number, line in enumerate(lines):
        figure.text(0.1, 0.9 - number / 30, line)
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(file := io.BytesIO(), format="pdf")
    return file.getvalue()


def word_file():
    document = docx.Document()
    document.add_paragraph("The ca").add_run("fé opens").bold = True
    document.add_table(1, 1).cell(0, 0).text = "at noon"
    document.save(file := io.BytesIO())
    return file.getvalue()


BINARY = {"a.pdf": pdf_of("one"), "a.docx": word_file()}


@pytest.mark.parametrize("name", SAME)
def test_only_the_text_is_read(read, caplog, name):
    assert read(files={name: SAME[name]}).contexts == ["the café opens", "at noon"]
    assert "WARNING" not in caplog.text


def test_markup_none_takes_everything(read):
    assert read(files={"a.html": "<p>one</p>"}, markup="none").contexts == ["p one p"]
    assert read(files={"a.txt": SAME["book.txt"]}, markup="none").contexts[-1] == "licence"


def test_a_book_keeps_its_line_numbers(read):
    assert read(files={"a.txt": SAME["book.txt"]}).documents == {
        "4": "the café opens",
        "5": "at noon",
    }


@pytest.mark.parametrize(("name", "header"), [("a.csv", "text\n"), ("a.txt", "")])
def test_markup_in_cells_and_lines(read, caplog, name, header):
    files = {name: header + "Fish &amp; chips it&#39;s good<br />Try <b\n1 < 2\n"}
    assert read(files=files, markup="html").documents == {
        "1": "fish chips it s good try",
        "2": "1 2",
    }
    assert "WARNING" not in caplog.text
    assert read(name).documents == {"1": "fish chips it s good try b", "2": "1 2"}
    assert read(name, markup="none").documents["1"] == "fish amp chips it 39 s good br try b"


def test_broken_xml_is_named(read):
    with pytest.raises(DataError, match=r"a\.xml is not well-formed.*markup='html'"):
        read(files={"a.xml": "<doc>R&D</doc><doc>two</doc>"})
    assert read("a.xml", markup="html").contexts == ["r d", "two"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("infor-\nmation is\nhere", "information is here"),
        ("infor- \n  mation\nis here", "information is here"),
        ("infor\xad\nmation", "information"),
        ("well-\nknown, as Well-known", "well known as well known"),
        ("anti-\nAmerican pre-\nand so--\nthen 3-\nfold", "anti american pre and so then 3 fold"),
    ],
)
def test_a_word_split_at_the_end_of_a_line(read, text, words):
    assert read(files={"a.txt": text}, context="paragraphs", documents="files").contexts == [words]


def test_no_block_ends_inside_a_split_word(read):
    reading = read(
        files={"a.txt": "mation infor-\n" * 3 + "mation\n\n" + "infor-\nmation\n\n" * 20_000},
        context="paragraphs",
        documents="files",
    )
    assert set(reading.contexts[1:]) == {"information"}


def test_pdf_and_word(read):
    files = {"a.pdf": pdf_of("The infor-", "mation is", "here.", "Next"), "b.docx": word_file()}
    assert read(files=files).contexts == [
        "the information is here",
        "next",
        "the café opens",
        "at noon",
    ]


def test_a_pdf_with_no_text_is_named(read, caplog):
    assert read(files={"scan.pdf": pdf_of(), "b.txt": "one"}).documents == {
        "scan.pdf": "",
        "b.txt": "one",
    }
    assert "scan.pdf has no text" in caplog.text


def test_a_missing_library_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(DataError, match=r"pip install 'w2v-cli\[documents\]'"):
        read(files={"a.pdf": "x"})


@pytest.mark.parametrize("name", ["a.html", "a.xml", "a.srt", "a.vtt", "a.ass", "a.pdf", "a.docx"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(
    cut=st.floats(0, 1), noise=st.binary(max_size=20) | st.text("<>&;/!-[]:,0\n").map(str.encode)
)
def test_any_bytes_give_text_or_our_error(read, name, cut, noise):
    whole = (
        BINARY.get(name)
        or SAME.get(name, "[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,,,0,0,0,,hi").encode()
    )
    at = int(cut * len(whole))
    try:
        assert read(files={name: whole[:at] + noise + whole[at + 1 :]}).contexts
    except DataError as error:
        assert name in str(error)
