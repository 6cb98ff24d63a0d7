"""What the program chose for itself while it read a corpus."""

from dataclasses import dataclass, field

from w2v_cli.base.messages import flag, log


@dataclass
class Decisions:
    text_columns: dict[str, None] = field(default_factory=dict)
    """Those of tables, unless they were named or are the usual ones."""
    unwrapped: int = 0
    as_html: int = 0
    """These two count files and cells."""
    had_addresses: bool = False
    is_cut_by_icu: bool = False
    xml_roots: set[str] = field(default_factory=set)
    """The unknown kinds of XML, each of which is announced once."""

    def report(self) -> None:
        """In one line, each with the flag that overrules it."""
        wrapped, html = ("text" if n == 1 else "texts" for n in (self.unwrapped, self.as_html))
        columns = " and ".join(f"{name!r:.60}" for name in self.text_columns)
        said = {
            f"took the text from the column {columns}": (bool(columns), flag.column),
            "cut the words with ICU": (self.is_cut_by_icu, flag.tokenizer("words")),
            f"unwrapped {self.unwrapped:,} hard-wrapped {wrapped}": (
                self.unwrapped,
                flag.context("lines"),
            ),
            f"read {self.as_html:,} {html} as HTML": (self.as_html, flag.markup("none")),
            "left out web addresses or labels": (self.had_addresses, flag.tokenizer("whitespace")),
        }
        if made := [f"{what} (unless {option})" for what, (times, option) in said.items() if times]:
            line = "; ".join(made)
            log.info(f"{line[0].upper()}{line[1:]}.")
