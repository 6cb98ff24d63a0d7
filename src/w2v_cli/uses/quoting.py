"""Chosen uses as they were written, from a second reading of the corpus."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag, unlogged
from w2v_cli.base.options import Option
from w2v_cli.embedding.annotated import AnnotatedCorpus
from w2v_cli.jobs.inputs import quotable
from w2v_cli.matching.passages import passages
from w2v_cli.reading.corpus.reading import Inputs, documents_in
from w2v_cli.reading.files.sources import STDIN
from w2v_cli.uses.finding import Uses

Quote: TypeAlias = tuple[str | int, ...]
Width: TypeAlias = Annotated[
    int, Option("Characters to show on each side of --passages.", low=0, high=10_000)
]


def check_quotable(inputs: Inputs) -> None:
    if any(path == STDIN or path.is_fifo() for path in quotable(inputs)):
        raise OptionError(f"{flag.passages} reads the text twice, so give a file and not a pipe.")


def quoted(
    read: AnnotatedCorpus, wanted: Sequence[tuple[Uses, Ints]], width: int
) -> list[list[Quote]]:
    """For each word, a passage for each of its chosen uses. In a group, it ends in its source."""
    keys = [_keys(read.corpus.document_names, uses, chosen) for uses, chosen in wanted]
    found: list[dict[tuple[str, int], Quote | None]] = [dict.fromkeys(each) for each in keys]
    documents = [{name for name, _ in each} for each in keys]
    seen: list[Counter[str]] = [Counter() for _ in keys]
    with unlogged():
        again = documents_in(
            quotable(read.inputs), read.text, read.corpus.rules, columns=read.columns
        )
        for stretch in again.stretches():
            name, source = stretch.document, [stretch.source] if read.text.group_by else []
            for (uses, _), names, counts, own in zip(wanted, documents, seen, found, strict=True):
                for passage in passages(stretch, [uses.pattern], width) if name in names else ():
                    if (name, counts[name]) in own:
                        own[name, counts[name]] = (*passage, *source)
                    counts[name] += 1
    if any(None in own.values() for own in found):
        raise DataError("The text changed while it was being read. Try again.")
    return [[*filter(None, map(own.get, each))] for own, each in zip(found, keys, strict=True)]


def _keys(names: list[str], uses: Uses, chosen: Ints) -> list[tuple[str, int]]:
    """A document's name, which others may share, and how many matches come earlier under it."""
    before, earlier = {}, Counter[str]()
    for document in np.flatnonzero(uses.matches).tolist():
        before[document] = earlier[names[document]]
        earlier[names[document]] += int(uses.matches[document])
    places = zip(uses.documents[chosen].tolist(), uses.ordinals[chosen].tolist(), strict=True)
    return [(names[document], before[document] + ordinal) for document, ordinal in places]
