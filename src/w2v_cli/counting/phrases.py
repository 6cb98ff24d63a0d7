"""`phrases`: collocations, for the `phrases` option of the functions that read a corpus."""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, pairwise
from pathlib import Path
from typing import Annotated

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import DefaultOutput, Option, Options
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.jobs.inputs import CorpusLike, inputs_of
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Output, Top
from w2v_cli.jobs.results import Listing
from w2v_cli.model.formats.extensions import warn_of_other_extension
from w2v_cli.reading.corpus.reading import Corpus, Inputs, read_corpus
from w2v_cli.reading.files.atomic import write_atomically
from w2v_cli.reading.files.outputs import previous_of, starting_as
from w2v_cli.reading.text.choosing import rules_for
from w2v_cli.reading.text.options import TextOptions, UnreducedText
from w2v_cli.reading.text.phrase_file import MAX_PHRASE_WORDS, Phrase, format_phrases, read_phrases
from w2v_cli.reading.text.tokens import TextRules

_BLOCK = 1 << 20
_PAIRS_PER_PASS = 1 << 23
_MAX_PASSES = 16
_LIST = starting_as("a list that `w2v phrases` wrote", rb"\W*phrase\W+score\W+count\b")


class PhraseOptions(Options):
    threshold: Annotated[
        float,
        Option("The lowest normalised PMI: 0 is chance, and 1 is never apart.", low=-1, high=1),
    ] = 0.5
    top: Top = None


@job
def phrases(
    corpus: CorpusLike, *, output: Output = None, options: PhraseOptions, text: UnreducedText
) -> Listing:
    """The corpus's collocations as `(phrase, score, count)`, best first: all, or the `top` ones.

    `output` names a file to write them all to, which `train(corpus, phrases=output)` then joins.
    """
    inputs = inputs_of(corpus)
    # A list that was typed by hand has no header. One that nobody named is kept, whatever it is.
    check_outputs(
        [inputs, text], other=(output, None if isinstance(output, DefaultOutput) else _LIST)
    )
    return Listing(Phrase._fields, _find(inputs, text, options, output)[: options.top])


def _find(
    inputs: Inputs,
    text: TextOptions,
    options: PhraseOptions,
    output: Path | None,
) -> list[Phrase]:
    """The phrases of an earlier pass stay in the list, so that one file holds them all."""
    earlier: list[Phrase] = []

    def rules_from(options: TextOptions) -> TextRules:
        rules = rules_for(replace(options, phrases=None))
        earlier[:] = read_phrases(options.phrases, rules) if options.phrases else []
        return replace(rules, phrases=(*rules.phrases, *(row.phrase for row in earlier)))

    with read_corpus(
        inputs, text, rules_from=rules_from, default_min_count=default_min_count, mark_gaps=True
    ) as corpus:
        rows = _listed(earlier, corpus, options.threshold)
        keep_as = _place_for_edits(output, rows, earlier, corpus) if output else None
    if output:
        with write_atomically(output, keep_as=keep_as) as file:
            file.write(format_phrases(rows))
        own = (".tsv", ".tab", ".txt")
        warn_of_other_extension(output, own, "tab-separated text", "End it in .tsv.")
    _summarise(len(rows) - len(earlier), len(earlier), corpus.min_count, options, output)
    return rows


def _listed(earlier: list[Phrase], corpus: Corpus, threshold: float) -> list[Phrase]:
    found = sorted([*earlier, *find_collocations(corpus, threshold)], key=_best_first)
    # `a_b c` and `a b_c` are one phrase; its best row is kept.
    return sorted({row.phrase: row for row in reversed(found)}.values(), key=_best_first)


def _place_for_edits(
    output: Path, rows: list[Phrase], earlier: list[Phrase], corpus: Corpus
) -> Path | None:
    """Where to keep the list that `rows` replace, unless some threshold would make it again."""
    if not output.exists() or not (listed := output.read_bytes()):
        return None
    scores, lines = re.findall(rb"\t(-?\d\.\d{6})\t\d+\n", listed), listed.splitlines()[1:]
    is_of_other_text = len(scores) == len(lines) and not {*lines} & {
        *format_phrases(rows).splitlines()
    }
    if is_of_other_text and not isinstance(output, DefaultOutput):
        return None
    if listed == format_phrases(_listed(earlier, corpus, min(map(float, scores), default=2))):
        return None
    first = previous_of(output)
    later = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
    return next(path for path in chain([first], later) if not os.path.lexists(path))


def _best_first(row: Phrase) -> tuple[float, int, str]:
    return math.inf if math.isnan(row.score) else -row.score, -(row.count or 0), row.phrase


def _summarise(
    new: int, earlier: int, min_count: int, options: PhraseOptions, output: Path | None
) -> None:
    limits = f"{flag.threshold(options.threshold)} and {flag.min_count(min_count)}"
    if new:
        log.info(f"Found {new:,} phrases at {limits}.")
    else:
        log.warning(f"No pair of words reaches {limits}. Lower either to find some.")
    if output:
        log.info(f"Wrote {output}" + (f", with the {earlier:,} given." if earlier else "."))


def default_min_count(tokens: int) -> int:
    """3 for a short text, 5 at a million, 11 at 17 million and 30 at a billion.

    PMI flatters rare pairs, and a larger corpus repeats more of them by accident.
    """
    return max(3, round(float(tokens**0.25) / 6))


def normalised_pmi(together: Ints, first: Ints, second: Ints, tokens: int) -> Floats:
    """ln(p(a, b) / (p(a) p(b))) / −ln p(a, b), where each p is a count over `tokens`."""
    surprise = np.log(tokens / together)
    scores: Floats = (np.log(tokens / first) + np.log(tokens / second)) / surprise - 1
    return scores


def find_collocations(corpus: Corpus, threshold: float) -> Iterator[Phrase]:
    """The pairs that reach the threshold and the corpus's minimum count, in no useful order.

    Read the corpus with `mark_gaps`, or words on either side of a dropped one would be a pair.
    """
    words, counts = corpus.vocabulary.words, corpus.vocabulary.counts
    report_progress(Progress("Counting pairs", 0, corpus.tokens_kept))
    for low, high in pairwise(_pass_bounds(counts)):
        pairs, together = _frequent(_sorted_pairs(corpus, low, high), corpus.min_count)
        first, second = pairs >> 32, pairs & 0xFFFFFFFF
        scores = normalised_pmi(together, counts[first], counts[second], corpus.tokens_read)
        scores = scores.round(6)  # as the file has them, so that what looks like a tie is one
        good = scores >= threshold
        columns = (column[good].tolist() for column in (first, second, scores, together))
        for a, b, score, times in zip(*columns, strict=True):
            if (phrase := f"{words[a]}_{words[b]}").count("_") < MAX_PHRASE_WORDS:
                yield Phrase(phrase, score, times)
        report_progress(Progress("Counting pairs", int(counts[:high].sum()), corpus.tokens_kept))


def _pass_bounds(counts: Ints) -> list[int]:
    """Ranges of first words. Taking one range a pass keeps the counts exact in little memory."""
    before = np.cumsum(counts) - counts
    size = max(_PAIRS_PER_PASS, int(counts.sum()) // _MAX_PASSES)
    return [*np.unique(before // size, return_index=True)[1].tolist(), len(counts)]


def _sorted_pairs(corpus: Corpus, low: int, high: int) -> Ints:
    """`first << 32 | second` for each pair of neighbours whose first word is in the range."""
    pairs, filled = np.empty(corpus.vocabulary.counts[low:high].sum(), np.int64), 0
    for start in range(0, corpus.ids.size, _BLOCK):
        ids = corpus.ids.read(start, start + _BLOCK + 1)
        first, second = ids[:-1], ids[1:]
        at = np.flatnonzero((first >= low) & (first < high) & (second >= 0))
        pairs[filled : filled + len(at)] = first.take(at).astype(np.int64) << 32 | second.take(at)
        filled += len(at)
    pairs[:filled].sort()
    return pairs[:filled]


def _frequent(ordered: Ints, min_count: int) -> tuple[Ints, Ints]:
    """The values that occur `min_count` times or more, and their counts."""
    ahead = ordered[min_count - 1 :]
    wanted = ordered[: len(ahead)] == ahead
    wanted[1:] &= ordered[1 : len(ahead)] != ordered[: max(0, len(ahead) - 1)]
    starts = np.flatnonzero(wanted)
    return ordered[starts], np.searchsorted(ordered, ordered[starts], side="right") - starts
