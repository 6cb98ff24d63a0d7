"""What `explore` returns: the page's path, which a notebook shows as the page."""

from html import escape
from pathlib import Path
from typing import Any


class PagePath(type(Path())):  # type: ignore[misc]  # Path itself can be extended from Python 3.12
    def _repr_html_(self) -> str | None:
        """The frame holds the page itself, since the notebook's server may not serve the file."""
        if self.suffix.lower() not in (".html", ".htm"):  # its folder, say
            return None
        # Without a base of its own, the page's links would lead to the notebook's address.
        page = self.read_text(encoding="utf-8").replace(
            "<meta", '<base href="about:srcdoc"><meta', 1
        )
        return (
            '<iframe sandbox="allow-scripts allow-forms allow-downloads" title="Explorer" '
            f'style="width: 100%; height: 720px; border: 1px solid #ccc" srcdoc="{escape(page)}">'
            "</iframe>"
        )

    def __repr__(self) -> str:
        return repr(Path(self))

    def __reduce__(self) -> Any:
        return Path(self).__reduce__()
