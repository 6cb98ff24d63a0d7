"""The text of CoNLL-U, the format of the Universal Dependencies treebanks."""

import re
from collections.abc import Iterable, Iterator

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag
from w2v_cli.reading.extraction.hyphens import UNSPACED

_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d+))?")
# The second range is Thai, Lao, Tibetan and Burmese, and the third is Khmer.
_UNSPACED = re.compile(f"[{UNSPACED}\u0e00-\u109f\u1780-\u17ff]")
_START = re.compile(
    r"\s*(#.*\n)*1(-\d+)?(\t[^\t\n]+){5}\t(\d+|_)\t[^\t\n\d]+(\t[^\t\n]+){2}\n[12]\t"
)


def is_conllu(start: str) -> bool:
    return bool(_START.match(start))


def conllu_text(blocks: Iterable[str], path: str) -> Iterator[str]:
    """A line for each sentence, as it was written: `du`, and not the `de le` that it stands for.

    The words of a script that has no spaces stay apart, as the treebank divides them.
    """
    sentence: list[str] = []
    covered = 0  # the last word of a multiword token
    lines = (line for block in blocks for line in block.removesuffix("\n").split("\n"))
    for number, line in enumerate(lines, 1):
        if not line.strip():
            if sentence:
                yield "".join(sentence).rstrip() + "\n"
            sentence, covered = [], 0
        elif not line.startswith("#"):
            fields = line.split("\t")
            if len(fields) != 10 or not (id := _ID.fullmatch(fields[0])):
                raise DataError(
                    f"{path}, line {number}: this is not CoNLL-U, which has an id and nine more "
                    f"columns with tabs between them. Export the words as plain text, or take "
                    f"every column with {flag.markup('none')}."
                )
            first, last, is_empty_node = id.groups()
            if int(first) > covered and not is_empty_node:
                is_joined = "SpaceAfter=No" in fields[9].split("|")
                if sentence and _UNSPACED.search(sentence[-2][-1:] + fields[1][:1]):
                    sentence[-1] = " "
                sentence += [fields[1], "" if is_joined else " "]
                covered = int(last or 0)
    yield "".join(sentence).rstrip()
