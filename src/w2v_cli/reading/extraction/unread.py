"""Formats that are stored as text but are not read, since headers and codes would become words.

To refuse prose would be worse than to miss one of these, so each test is strict.
"""

import re

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag

_MAIL_HEADERS = re.compile(
    r"(?:From \S+ .{,40}\d:\d\d.{,40}\n|\d+\n)?((?:[\w-]+:.*\n(?:[ \t].*\n)*){3,})"
)
_SENDER = re.compile(r"^From:.*(@| at )", re.MULTILINE | re.IGNORECASE)
_ADDED_IN_TRANSIT = re.compile(
    r"^(Message-ID|Received|MIME-Version|Return-Path|Content-Type|Newsgroups):",
    re.MULTILINE | re.IGNORECASE,
)
_TREC = re.compile(r"\s*<DOC>\s*<DOCNO>", re.IGNORECASE)
_WARC = re.compile(r"WARC/\d\.\d+\n[\w-]+:")
_OTHER_SUBTITLES = re.compile(
    r"\s*(?:\d+:\d\d:\d\d\.\d{3},\d+:\d\d:\d\d\.\d{3}\n|(?:\{\d+\}\{\d+\}.*\n){2}|<SAMI>)"
)
_STAMP = (
    r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}[.,،]{0,2} (?:\S{2} ?)?\d\d?[:.]\d\d(?:[:.]\d\d)?"
    r"(?:\s?(?:[AaPp]\.?\s?[Mm]\.?|[صم]))?"
)
# WhatsApp writes a time one way on iPhones, and another on Android.
_CHAT_LINE = re.compile(rf"[\u200e\u200f]?(?:\[{_STAMP}\]|{_STAMP} -) (?:([^:]{{1,60}}): )?")
_LOG_LEVELS = {"DEBUG", "INFO", "WARN", "WARNING", "ERROR"}


def refuse_unread(path: str, suffix: str, start: str) -> None:
    if suffix in (".mbox", ".mbx", ".eml", ".emlx") or _is_mail(start):
        kind = "e-mail (mbox or EML)"
        remedy = "Save the bodies as text files, as Python's `mailbox` and `email` modules can"
    elif suffix in (".warc", ".wet") or _WARC.match(start):
        kind = "a web archive (WARC or WET)"
        remedy = "Save its pages as files, as the package `warcio` can"
    elif suffix in (".mht", ".mhtml"):
        kind = "a web page saved as one file (MHTML)"
        remedy = "Open it in a browser, and save it as HTML"
    elif _OTHER_SUBTITLES.match(start):
        kind = "a subtitle file in SBV, MicroDVD or SAMI"
        remedy = "Convert it to .srt, as `ffmpeg -i FILE out.srt` does"
    elif _is_chat(start):
        kind = "a chat export, such as WhatsApp's"
        remedy = "Make it a CSV file with the messages in a column `text`"
    else:
        return
    raise DataError(
        f"{path} is {kind}, which is not read. {remedy}. {flag.markup('none')} takes it as it is."
    )


def refuse_trec(path: str, start: str) -> None:
    """Its words can be read, but not its documents."""
    if _TREC.match(start):
        raise DataError(
            f"{path} is a TREC collection, and its documents would not be those that each DOCNO "
            "names. Save it as JSON Lines, with the keys `id` and `text`."
        )


def _is_mail(start: str) -> bool:
    headers = _MAIL_HEADERS.match(start)
    return bool(headers and _SENDER.search(headers[1]) and _ADDED_IN_TRANSIT.search(headers[1]))


def _is_chat(start: str) -> bool:
    """The first line has a date and a time, and so have several more, with who is speaking."""
    if not _CHAT_LINE.match(start):
        return False
    stamped = [stamp for line in start.split("\n") if (stamp := _CHAT_LINE.match(line))]
    speakers = [stamp[1] for stamp in stamped if stamp[1] and stamp[1] not in _LOG_LEVELS]
    return len(speakers) >= 3 and len(stamped) / 2 < len(speakers) > len(set(speakers))
