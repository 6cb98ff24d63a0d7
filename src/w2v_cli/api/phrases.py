"""`phrases`: collocations, for the `phrases` option of the functions that read a corpus."""

import logging
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from w2v_cli.api.corpus import CorpusLike, inputs_of
from w2v_cli.api.vectors import PathLike
from w2v_cli.corpus.reading import Inputs, read_corpus, rules_for, suited_to
from w2v_cli.corpus.token_lists import TokenLists
from w2v_cli.counting.collocations import PhraseOptions, default_min_count, find_collocations
from w2v_cli.files.atomic import check_output, write_atomically
from w2v_cli.options import refuse_unknown
from w2v_cli.progress import OnProgress, ignore_progress
from w2v_cli.text.options import TextOptions
from w2v_cli.text.phrase_file import Phrase, format_phrases, read_phrases

log = logging.getLogger(__name__)


def phrases(corpus: CorpusLike, *, output: PathLike | None = None, **options: Any) -> list[Phrase]:
    """The corpus's collocations as `(phrase, score, count)`, best first.

    The options are those of `w2v phrases`. `output` names a file to write them to, which
    `train(corpus, phrases=output)` then joins.
    """
    refuse_unknown(options, TextOptions, PhraseOptions)
    inputs, text = inputs_of(corpus), TextOptions.pick(options)
    path = None if output is None else Path(output)
    if path:
        files = [] if isinstance(inputs, TokenLists) else inputs
        check_output(path, filter(None, [*files, text.phrases]))
    return find_phrases(inputs, text, PhraseOptions.pick(options), path)


def find_phrases(
    inputs: Inputs,
    text: TextOptions,
    options: PhraseOptions,
    output: Path | None,
    progress: OnProgress = ignore_progress,
) -> list[Phrase]:
    """The phrases of an earlier pass stay in the list, so that one file holds them all."""
    rules = rules_for(replace(suited_to(inputs, text), phrases=None))
    earlier = read_phrases(text.phrases, rules) if text.phrases else []
    with read_corpus(
        inputs,
        text,
        rules=replace(rules, phrases=tuple(row.phrase for row in earlier)),
        default_min_count=default_min_count,
        mark_gaps=True,
        progress=progress,
    ) as corpus:
        found = sorted([*earlier, *find_collocations(corpus, options, progress)], key=_best_first)
    # `a_b c` and `a b_c` are one phrase; its best row is kept.
    rows = list({row.phrase: row for row in reversed(found)}.values())
    rows.sort(key=_best_first)
    if output:
        with write_atomically(output) as file:
            file.write(format_phrases(rows))
    _summarise(len(rows) - len(earlier), len(earlier), corpus.min_count, options, output)
    return rows


def _best_first(row: Phrase) -> tuple[float, int, str]:
    return math.inf if math.isnan(row.score) else -row.score, -(row.count or 0), row.phrase


def _summarise(
    new: int, earlier: int, min_count: int, options: PhraseOptions, output: Path | None
) -> None:
    limits = f"--threshold {options.threshold:g} and --min-count {min_count}"
    if new:
        log.info(f"Found {new:,} phrases at {limits}.")
    else:
        log.warning(f"No pair of words reaches {limits}. Lower either to find some.")
    if output:
        log.info(f"Wrote {output}" + (f", with the {earlier:,} given." if earlier else "."))
