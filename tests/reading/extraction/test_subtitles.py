"""Every caption is read, and once."""

import pytest

TIMES = "00:00:01.000 --> 00:00:02.000"


def test_no_caption_is_lost(read):
    subtitles = (
        "1\n00:00:01 --> 00:00:02\nwar\n\n"
        f"2\n{TIMES} X1:10\nfrom 1:30:00.000 to 2:30:00.000\n\nsharp\n"
        f"3\n{TIMES}\n<inaudible> {{laughs}} a<b\n\n"
        f"4\n{TIMES}\n1984\n"
    )
    assert read(files={"a.srt": subtitles}).contexts == [
        "war",
        "from 1 30 00 000 to 2 30 00 000 sharp",
        "inaudible laughs a b",
        "1984",
    ]


@pytest.mark.parametrize(
    ("captions", "contexts"),
    [
        (
            [" \nwe<00:00:01.500><c> bake</c>", "we bake\n ", "we bake\nrye", "rye\nrye"],
            ["we bake", "rye", "rye"],
        ),
        (["a", "a\nb", "a\nb\nc", "b\nc\nd"], ["a", "b", "c", "d"]),
        (["no", "no", "no"], ["no", "no", "no"]),
        (["go", "go\nnow", "why", "so", "well"], ["go", "go now", "why", "so", "well"]),
    ],
)
def test_only_rolling_captions_lose_their_repeats(read, captions, contexts):
    subtitles = "WEBVTT\n\n" + "".join(f"{TIMES}\n{caption}\n\n" for caption in captions)
    assert read(files={"a.vtt": subtitles}).contexts == contexts


def test_a_drawing_leaves_the_text_beside_it(read):
    event = "{}: 0,0:00:01.00,0:00:02.00,,,0,0,0,,{}\n".format
    events = event("Dialogue", r"{\p1}m 0 0 l 1 1{\p0}war,\Npeace") + event("Comment", "no")
    assert read(files={"a.ass": f"[Events]\n{events}"}).contexts == ["war peace"]
