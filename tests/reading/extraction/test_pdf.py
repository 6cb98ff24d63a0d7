"""PDFs that are written here byte by byte, so that each has one peculiarity."""

import zlib

import pytest

FONT = "/Type /Font /Subtype /Type1 /BaseFont /Helvetica"


def stream(content, entries=""):
    packed = zlib.compress(content.encode())
    head = f"<< {entries} /Length {len(packed)} /Filter /FlateDecode >>\nstream\n"
    return head.encode() + packed + b"\nendstream"


def pdf(*pages, letters="", font=FONT, turn=0):
    """Each page is its drawing commands. A, B, C and so on stand for the `letters`."""
    pairs = [f"<{65 + n:02X}> <{ord(letter):04X}>" for n, letter in enumerate(letters)]
    kids = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>".encode(),
        f"<< {font} {'/ToUnicode 4 0 R' * bool(letters)} >>".encode(),
        stream(f"{len(pairs)} beginbfchar {' '.join(pairs)} endbfchar"),
        stream(
            "x", "/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"
        ),
    ]
    for commands in pages:
        page = (
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Rotate {turn} "
            f"/Contents {len(objects) + 2} 0 R "
            "/Resources << /Font << /F 3 0 R >> /XObject << /Scan 5 0 R >> >> >>"
        )
        objects += [page.encode(), stream(commands)]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer << /Root 1 0 R >>\n%%EOF\n"


def lines(*texts, setup="50 700 Td"):
    return f"BT /F 12 Tf 14 TL {setup} " + " ".join(f"({text}) Tj T*" for text in texts) + " ET"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (pdf(lines("one", "two", "six", setup="0 1 -1 0 50 50 Tm"), turn=90), "one two six"),
        (pdf(lines("one"), "", lines("two")), "one two"),
        (pdf(lines("AB", "CD"), letters="近病院⼈"), "近病院人"),
        (pdf(lines("A B C D"), letters="喜欢音乐"), "喜欢音乐"),
        (pdf(lines("AB C D"), letters="喜欢音乐"), "喜欢 音 乐"),
        (pdf("BT /F 12 Tf 50 700 Td (mp3 war) Tj /F 8 Tf 4 Ts (1) Tj ET"), "mp3 war 1"),
    ],
    ids=["sideways", "blank page", "wrapped", "spaced out", "segmented", "footnote"],
)
def test_words_are_parted_where_they_should_be(read, caplog, content, words):
    assert read(files={"a.pdf": content}, tokenizer="words").contexts == [words]
    assert "a.pdf" not in caplog.text


def drawn_apart(*texts):
    return f"BT /F 12 Tf 14 TL 50 700 Td {' '.join(texts)} ET"


@pytest.mark.parametrize(
    ("ordering", "encoding", "text"),
    [("GB1", "GB", "喜欢音乐"), ("Japan1", "JIS", "音楽好き"), ("Korea1", "KS", "음악시간")],
)
def test_lone_characters_are_read_although_their_font_is_not_installed(
    read, ordering, encoding, text
):
    name = "/Type /Font /BaseFont /Nonesuch"
    font = (
        f"{name} /Subtype /Type0 /Encoding /Uni{encoding}-UCS2-H /DescendantFonts [<< {name} "
        f"/Subtype /CIDFontType0 /CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) >> >>]"
    )
    parts = (f"<{part.encode('utf-16-be').hex()}> Tj" for part in (text[:2], text[2], text[3]))
    assert read(
        files={"a.pdf": pdf(drawn_apart(*parts), font=font)}, tokenizer="words"
    ).contexts == [text]


def test_a_lone_space_after_a_hyphen_leaves_the_split_word_whole(read):
    page = drawn_apart("(example and exam-) Tj ( ) Tj T* (ple) Tj ( ) Tj (two) Tj")
    assert read(files={"a.pdf": pdf(page)}).contexts == ["example and example two"]


UNMAPPED = f"{FONT} /Encoding << /Differences [65 /g1 /g2] >>"
SOUND = pdf(lines("one"), lines(*map(str, range(40))))


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (pdf(lines("one"), lines("ABC"), letters="ספר"), "right-to-left text on page 2"),
        (pdf(lines("one ABAB"), font=UNMAPPED), "no map to Unicode"),
        (pdf(lines("\0he" + " word" * 9)), "no map to Unicode"),
        (pdf(lines("one"), "/Scan Do", lines("two")), "has no text on page 2"),
        (SOUND[:-90] + bytes(8) + SOUND[-82:], "is damaged"),
        (SOUND.removesuffix(b"%%EOF\n"), "is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_text_that_cannot_be_trusted(read, caplog, content, warning):
    read(files={"a.pdf": content})
    assert warning in caplog.text
