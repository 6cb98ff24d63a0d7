"""Word and EPUB files are zip archives of XML."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from w2v_cli.base.errors import DataError
from w2v_cli.reading.extraction.xml_stream import elements
from w2v_cli.reading.files.kinds import refuse_download
from w2v_cli.reading.files.sources import Source, read_errors

MAX_UNPACKED = 200 << 20
_BLOCK = 1 << 16


class Package:
    def __init__(self, archive: zipfile.ZipFile, path: str) -> None:
        self._archive, self._path = archive, path
        # Word's names ignore case, and some books are careless with it.
        self._members = {member.filename.lower(): member for member in archive.infolist()}
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def text(self, name: str) -> Iterator[str]:
        """A member, in blocks that end with a tag."""
        from w3lib.encoding import html_body_declared_encoding, read_bom

        member = self._members[name.lower()]
        self._unpacked += member.file_size
        if self._unpacked > MAX_UNPACKED:
            raise DataError(
                f"{self._path} unpacks to more than the limit of {MAX_UNPACKED >> 20} MB. Split it."
            )
        content = self._archive.read(member)
        encoding = read_bom(content)[0] or html_body_declared_encoding(content) or "utf-8"
        text, start = content.decode(encoding).removeprefix("\ufeff"), 0
        while start < len(text):
            end = text.find(">", start + _BLOCK) + 1 or len(text)
            yield text[start:end]
            start = end

    def attributes(self, name: str, tag: str) -> list[dict[str, str]]:
        """Those of each such element in a member."""
        return [dict(element.attrib) for element in elements(self.text(name), tag)]


@contextmanager
def opened(source: Source, kind: str) -> Iterator[Package]:
    """A missing or malformed member is reported as damage."""
    content = source.read_bytes()
    refuse_download(source.path, content[:512])
    try:
        yield Package(zipfile.ZipFile(io.BytesIO(content)), source.path)
    except read_errors(LookupError, ValueError, SyntaxError, RuntimeError) as error:
        raise DataError(
            f"{source.path} is damaged, needs a password, or is not {kind}. Save it again."
        ) from error


def linked(link: str, beside: str = "") -> str:
    """The name of the member that a link in the member `beside` leads to."""
    path = posixpath.join("/", posixpath.dirname(beside), unquote(link.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")
