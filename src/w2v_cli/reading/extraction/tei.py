"""The text of TEI, the XML of scholarly editions: one reading, as the editor settled it."""

import re

from w2v_cli.reading.extraction.hyphens import unwrapped
from w2v_cli.reading.extraction.markup import Attributes, Gatherer, local_name, roles_of

_ROLES = roles_of(
    hidden="teiHeader facsimile standOff binaryObject figDesc gap",
    silent="del fw rt rp metamark index",  # `fw` is a running head, a page number or a catchword
    inline="abbr add am anchor c corr damage emph ex expan g handShift hi lem m orig rb rdg reg"
    " restore ruby sic supplied surplus unclear",
    phrase="date foreign mentioned name num orgName persName placeName ref rs seg term title",
    block="ab body byline cell closer dateline div entry head item lg opener p row s sp speaker"
    " stage text trailer u",
    line="l lb line pb cb milestone",
    choice="choice app rdgGrp",
    substitution="subst",
    note="note",
)
_SECOND_BEST = ("sic", "orig", "abbr", "am", "rdg", "rdggrp", "wit", "witdetail", "note")
# XML cannot hold these two characters, so they are free to serve as marks.
_PARAGRAPH, _NO_BREAK = "\x01", "\x02"
_JOINT = re.compile(rf"(?<!\s)\s*(?:[-\u2010\xad¬⸗]\s*)?{_NO_BREAK}[\s{_NO_BREAK}]*")


class Tei(Gatherer):
    """A note follows the paragraph that it interrupts."""

    def __init__(self) -> None:
        super().__init__(between_blocks=_PARAGRAPH)
        self._outer: list[list[str]] = []
        """The text around each open note or reading."""
        self._readings: list[list[tuple[str, str]]] = []
        """For each open choice, the names and texts of its readings."""
        self._notes: list[str] = []
        self._finished: list[str] = []

    def role(self, name: str, attributes: Attributes) -> str:
        if attributes.get("break") == "no":
            return "joint"
        if name == "hi" and "sup" in attributes.get("rend", "") + attributes.get("rendition", ""):
            return "raised"
        return _ROLES.get(name, "")

    def start(self, tag: str, attributes: Attributes) -> None:
        if self._is_in("choice"):
            self._set_aside()
        super().start(tag, attributes)

    def end(self, tag: str) -> None:
        super().end(tag)
        if self._is_in("choice"):
            self._readings[-1].append((local_name(tag).lower(), self._resume()))

    def data(self, text: str) -> None:
        is_indentation = text.isspace() and self._is_in("choice", "substitution")
        if not is_indentation:
            super().data(text)

    def take(self) -> str:
        paragraphs, self._finished = "".join(self._finished).split(_PARAGRAPH), []
        texts = (unwrapped(_JOINT.sub("", text)) for text in paragraphs if text.strip())
        return "".join(f"{text}\n\n" for text in texts)

    def close(self) -> str:
        self._finish_paragraph()
        return self.take()

    def _cross(self, role: str, step: int) -> None:
        if role == "choice" and step > 0:
            self._readings.append([])
        elif role == "choice":
            readings = self._readings.pop() or [("", "")]
            self._parts.append(min(readings, key=lambda reading: reading[0] in _SECOND_BEST)[1])
        elif self._hidden:
            super()._cross(role, step)
        elif role == "note" and step > 0:
            self._set_aside()
        elif role == "note":
            self._notes.append(self._resume())
            self._parts.append(" ")
        elif role in ("line", "joint"):
            self._parts.append(_NO_BREAK if role == "joint" else "\n" if step > 0 else " ")
        elif role == "block" and not self._outer:
            self._finish_paragraph()
        elif role != "substitution":
            super()._cross(role, step)

    def _is_in(self, *roles: str) -> bool:
        return bool(self._open) and self._open[-1] in roles

    def _set_aside(self) -> None:
        self._outer.append(self._parts)
        self._parts = []

    def _resume(self) -> str:
        inner, self._parts = self._parts, self._outer.pop()
        return "".join(inner)

    def _finish_paragraph(self) -> None:
        self._finished += (text + _PARAGRAPH for text in ("".join(self._parts), *self._notes))
        self._parts, self._notes = [], []
