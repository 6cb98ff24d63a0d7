"""Joining the page's source files and its data into one file."""

import base64
import hashlib
import html
import json
import re
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from w2v_cli.reading.files.outputs import starting_as

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
PAGE = starting_as(
    "a page that `w2v explore` wrote", rb".{,999}default-src 'none'; script-src 'sha256-"
)


class PagePath(type(Path())):  # type: ignore[misc]  # Path itself can be extended from Python 3.12
    """What `explore` returns, which a notebook shows as the page."""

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
            'style="width: 100%; height: 720px; border: 1px solid #ccc" '
            f'srcdoc="{html.escape(page)}"></iframe>'
        )

    def __repr__(self) -> str:
        return repr(Path(self))

    def __reduce__(self) -> Any:
        return Path(self).__reduce__()


def page_bytes(contents: dict[str, Any]) -> bytes:
    """Its security policy allows this very script and style, and no request."""
    script = "\n".join(_modules("main.js", {}).values())
    style = _source("page.css") + _source("layout.css")
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'"
    )
    page = Template(_source("page.html")).substitute(
        policy=policy,
        title=html.escape(contents["title"]),
        style=f"<style>{style}</style>",
        data=f'<script type="application/json" id="data">{as_json(contents)}</script>',
        script=f'<script type="module">{script}</script>',
    )
    return page.encode(errors="replace")


def as_json(contents: object) -> str:
    data = json.dumps(contents, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return data.replace("<", "\\u003c")  # so that no word can end the element that holds it


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """Each module after those that it imports. They will share one scope, so names must differ."""
    if name not in found:
        source = _source(name)
        for imported in _IMPORT.findall(source):
            _modules(imported, found)
        found[name] = _EXPORT.sub("", _IMPORT.sub("", source))
    return found


def _source(name: str) -> str:
    return (files("w2v_cli.explorer") / "web" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
