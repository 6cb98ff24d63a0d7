"""Tables for articles, in Markdown and in LaTeX. Users' text stays text in both."""

import re
from collections.abc import Iterable, Iterator, Sequence

# What Markdown, or GitHub's or Pandoc's, reads as markup; and what would make a link of an address.
_MARKDOWN = re.compile(r"""[\\`*_{}\[\]<>|&~^$@"']|:(?=[/\w])|(?<=www)\.|(?<=-)-|(?<=\.)\.""")
_LATEX = str.maketrans(
    {
        **{character: rf"\{character}" for character in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",  # German's babel makes a command of it
        # The `\\` that ends the row before would take either as its option.
        "[": "{[}",
        "*": "{*}",
    }
)
_LIGATURE = re.compile(r"([-',])(?=\1)")


def markdown_lines(
    columns: Sequence[str], rows: Iterable[Sequence[str]], flush_left: Sequence[bool]
) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(_MARKDOWN.sub(r"\\\g<0>", cell) for cell in cells) + " |"

    yield line(columns)
    yield "|" + "".join(" --- |" if left else " ---: |" for left in flush_left)
    yield from map(line, rows)


def latex_lines(
    columns: Sequence[str], rows: Iterable[Sequence[str]], flush_left: Sequence[bool]
) -> Iterator[str]:
    """A `tabular` that needs no package."""

    def line(cells: Iterable[str]) -> str:
        return " & ".join(map(_latex_cell, cells)) + r" \\"

    yield r"\begin{tabular}{" + "".join("l" if left else "r" for left in flush_left) + "}"
    yield from (r"\hline", line(columns), r"\hline")
    yield from map(line, rows)
    yield from (r"\hline", r"\end{tabular}")


def _latex_cell(text: str) -> str:
    if re.fullmatch(r"-\d+\.\d+", text):
        return f"${text}$"  # for a minus sign, and not a hyphen
    return _LIGATURE.sub(r"\1{}", text.translate(_LATEX))
