"""Formats that are refused by their names, and prose that only resembles them."""

import pytest

from w2v_cli.base.errors import DataError

MAIL = "Received: by a\n\tfor b\nFrom: ann@example.org\nSubject: seeds\n\nhello\n"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.eml", "hello", "e-mail"),
        ("1.", MAIL, "e-mail"),
        ("inbox", f"From ann@example.org Mon Jan  6 09:00:00 2020\n{MAIL}", "e-mail"),
        ("a.txt", "WARC/1.0\r\nWARC-Type: conversion\r\n\r\nhello", "WARC"),
        ("a.txt", "03/05/2021, 18:10 - Ann: hello\n" * 3, "WhatsApp"),
        ("a.txt", "[3/5/21, 6:10:02\u202fPM] Ann Reed: and\nhello\n" * 3, "WhatsApp"),
        (
            "a.txt",
            "03.05.21, 18:09 - Ann joined\n" + "03.05.21, 18:10 - Bo: hello\n" * 3,
            "WhatsApp",
        ),
    ],
)
def test_a_format_that_is_not_read_is_named(read, name, content, kind):
    with pytest.raises(DataError, match=f"{kind}.*markup='none'"):
        read(files={name: content})
    assert read(name, markup="none").contexts[-1].endswith("hello")


@pytest.mark.parametrize(
    "prose",
    [
        "From here on, 10:30 was bedtime.\nhello",
        "From: The Minister\nTo: All staff\nDate: Monday\nSubject: Tea\n\nhello",
        f"She opened it.\n{MAIL}",
        "WARC/1.0 is a format.\nhello",
        "03/05/2021, 18:10 - Rain all day\n" * 5 + "hello",
        "[2021-05-03 18:10:00] INFO: started\n" * 5 + "hello",
    ],
)
def test_prose_is_not_refused(read, prose):
    assert read(files={"a.txt": prose}).contexts[-1] == "hello"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.rtf", "anything", "RTF"),
        ("a.odt", "anything", "ODT"),
        ("a", b"PK\3\4" + bytes(26) + b"mimetypeapplication/vnd.oasis.opendocument.text", "ODT"),
    ],
)
def test_a_word_processor_file_is_named_with_a_way_to_convert_it(read, name, content, kind):
    with pytest.raises(DataError, match=f"{kind}.*soffice --convert-to docx"):
        read(files={name: content})


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.mhtml", "From: <Saved by Blink>\nMIME-Version: 1.0\n\ncaf=C3=A9\n", "MHTML"),
        ("a.sbv", "0:00:01.000,0:00:02.000\nhello\n", "SBV"),
        ("a.sub", "{1}{25}hello|there\n{30}{50}bye\n", "MicroDVD"),
        ("a.smi", "<SAMI><BODY><SYNC Start=1><P>hello", "SAMI"),
    ],
)
def test_saved_pages_and_other_subtitles_are_named(read, name, content, kind):
    with pytest.raises(DataError, match=kind):
        read(files={name: content})
    assert read(name, markup="none").contexts
