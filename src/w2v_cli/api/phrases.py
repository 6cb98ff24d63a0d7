"""`phrases`: collocations, for the `phrases` option of the functions that read a corpus."""

import logging
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from w2v_cli.api.corpus import CorpusLike, inputs_of
from w2v_cli.api.job import check_outputs, job
from w2v_cli.api.keywords import PhrasesKeywords
from w2v_cli.api.options import PathLike, Saving, Top
from w2v_cli.corpus.reading import Inputs, read_corpus, suited_to
from w2v_cli.counting.collocations import PhraseOptions, default_min_count, find_collocations
from w2v_cli.files.atomic import write_atomically
from w2v_cli.options import Options
from w2v_cli.progress import OnProgress, ignore_progress
from w2v_cli.text.choosing import rules_for
from w2v_cli.text.options import TextOptions
from w2v_cli.text.phrase_file import Phrase, format_phrases, read_phrases

__all__ = ["Phrase", "phrases"]
log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class _Listed(Options):
    top: Top = None


@job("phrases", PhraseOptions, TextOptions, Saving, _Listed, shell_keys="corpus format")
def phrases(
    corpus: CorpusLike,
    *,
    output: PathLike | None = None,
    progress: OnProgress | None = None,
    **options: Unpack[PhrasesKeywords],
) -> list[Phrase]:
    """The corpus's collocations as `(phrase, score, count)`, best first: all, or the `top` ones.

    `output` names a file to write them all to, which `train(corpus, phrases=output)` then joins.
    """
    text, own, top = (
        TextOptions.pick(options),
        PhraseOptions.pick(options),
        _Listed.pick(options).top,
    )
    inputs, path = inputs_of(corpus), Saving.pick(options, output=output).output
    check_outputs([inputs, text], table=path)
    return _find(inputs, text, own, path, progress or ignore_progress)[:top]


def _find(
    inputs: Inputs,
    text: TextOptions,
    options: PhraseOptions,
    output: Path | None,
    progress: OnProgress,
) -> list[Phrase]:
    """The phrases of an earlier pass stay in the list, so that one file holds them all."""
    rules = rules_for(replace(suited_to(inputs, text), phrases=None))
    earlier = read_phrases(text.phrases, rules) if text.phrases else []
    with read_corpus(
        inputs,
        text,
        rules=replace(rules, phrases=(*rules.phrases, *(row.phrase for row in earlier))),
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
