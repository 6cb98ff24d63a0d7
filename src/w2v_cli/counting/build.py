"""From what the user has, a corpus or a table, to the counts that `tfidf` and `ppmi` weigh."""

from w2v_cli.corpus.reading import Inputs, read_corpus, rules_for, suited_to
from w2v_cli.counting.counts import Counts, count_in_documents, count_in_windows
from w2v_cli.counting.options import CountingOptions, PpmiOptions, TfidfOptions
from w2v_cli.counting.table import read_counts
from w2v_cli.errors import OptionError
from w2v_cli.progress import OnProgress
from w2v_cli.text.options import TextOptions


def term_counts(
    inputs: Inputs, text: TextOptions, options: TfidfOptions, progress: OnProgress
) -> Counts:
    _check_one_source(inputs, options)
    if options.counts:
        return read_counts(options.counts, text, rules_for(text, options.stem))
    rules = rules_for(suited_to(inputs, text), options.stem)
    with read_corpus(inputs, text, rules=rules, by_document=True, progress=progress) as corpus:
        return count_in_documents(corpus, text, progress)


def pair_counts(
    inputs: Inputs, text: TextOptions, options: PpmiOptions, progress: OnProgress
) -> Counts:
    _check_one_source(inputs, options)
    if options.counts:
        return read_counts(options.counts, text, rules_for(text))
    with read_corpus(inputs, text, default_min_count=_min_count, progress=progress) as corpus:
        return count_in_windows(corpus, text, options.window, progress)


def _min_count(tokens: int) -> int:
    return 1 if tokens < 10_000 else 2 if tokens < 100_000 else 5


def _check_one_source(inputs: Inputs, options: CountingOptions) -> None:
    if bool(inputs) == bool(options.counts):
        raise OptionError("Give either a CORPUS or --counts TABLE.csv. --help shows an example.")
