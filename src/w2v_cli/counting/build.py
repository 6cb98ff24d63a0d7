"""From what the user has, a corpus or a table, to the counts that `tfidf` and `ppmi` weigh."""

import logging

from w2v_cli.corpus.reading import Inputs, read_corpus, suited_to
from w2v_cli.counting.counts import Counts, count_in_documents, count_in_windows
from w2v_cli.counting.options import CountingOptions, PpmiOptions, TfidfOptions
from w2v_cli.counting.table import read_counts
from w2v_cli.errors import OptionError
from w2v_cli.options import Options, settings_of
from w2v_cli.progress import OnProgress
from w2v_cli.text.choosing import rules_for
from w2v_cli.text.options import TextOptions

log = logging.getLogger(__name__)
_FOR_TABLES = {
    "encoding",
    "keep_case",
    "language",
    "strip_accents",
    "stopwords",
    "min_count",
    "max_vocab",
}
"""The text options that shape a table of counts as they would a corpus."""
_FOR_QUERIES = {"tokenizer", "phrases"}
"""These leave a table's words whole, but the model keeps them for reading queries."""


def term_counts(
    inputs: Inputs, text: TextOptions, options: TfidfOptions, progress: OnProgress
) -> Counts:
    _check_one_source(inputs, options)
    if options.counts:
        _warn_of_unused(text, options)
        return read_counts(options.counts, text, rules_for(text, options.stem))
    rules = rules_for(suited_to(inputs, text), options.stem)
    with read_corpus(inputs, text, rules=rules, by_document=True, progress=progress) as corpus:
        return count_in_documents(corpus, text, progress)


def pair_counts(
    inputs: Inputs, text: TextOptions, options: PpmiOptions, progress: OnProgress
) -> Counts:
    _check_one_source(inputs, options)
    if options.counts:
        _warn_of_unused(text, options)
        return read_counts(options.counts, text, rules_for(text))
    with read_corpus(inputs, text, default_min_count=_min_count, progress=progress) as corpus:
        return count_in_windows(corpus, text, options.window, progress)


def _min_count(tokens: int) -> int:
    return 1 if tokens < 10_000 else 2 if tokens < 100_000 else 5


def _warn_of_unused(text: TextOptions, options: CountingOptions) -> None:
    """This warns and does not refuse, since one config's top-level keys serve every command."""
    text_names = {setting.name for setting in settings_of(TextOptions)}
    unused = _flags_set(text, text_names - _FOR_TABLES - _FOR_QUERIES)
    if unused := unused + _flags_set(options, {"window"}):
        log.warning(f"Ignored with --counts, as the table is already counted: {', '.join(unused)}.")
    if for_queries := _flags_set(text, _FOR_QUERIES):
        log.warning(
            "With --counts, the table's words are neither split nor joined. "
            f"Used only for later queries: {', '.join(for_queries)}."
        )


def _flags_set(options: Options, names: set[str]) -> list[str]:
    """The flags of those named options whose values are not their defaults."""
    named = (setting for setting in settings_of(type(options)) if setting.name in names)
    return [setting.label for setting in named if getattr(options, setting.name) != setting.default]


def _check_one_source(inputs: Inputs, options: CountingOptions) -> None:
    if bool(inputs) == bool(options.counts):
        raise OptionError("Give either a CORPUS or --counts TABLE.csv. --help shows an example.")
