"""`tfidf` and `ppmi`: vectors made by counting."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import refuse
from w2v_cli.base.messages import as_flags, flag, log
from w2v_cli.counting.counts import Counts, count_in_documents, count_in_windows
from w2v_cli.counting.listings import PpmiView, TfidfView
from w2v_cli.counting.options import PpmiOptions, TfidfOptions
from w2v_cli.counting.ppmi import ppmi_model
from w2v_cli.counting.stages import WeightedCounts
from w2v_cli.counting.svd import folded_into, reduce_if_asked
from w2v_cli.counting.table import read_counts
from w2v_cli.counting.tfidf import tfidf_model
from w2v_cli.counting.updating import as_made, updated_counts
from w2v_cli.jobs.inputs import CorpusLike, inputs_of, model_of
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Output
from w2v_cli.jobs.updating import Updating
from w2v_cli.model.formats.models import save_model
from w2v_cli.reading.corpus.reading import Inputs, read_corpus
from w2v_cli.reading.text.choosing import rules_for
from w2v_cli.reading.text.options import RunningText, TextOptions
from w2v_cli.vectors import WordVectors


@job
def tfidf(
    corpus: CorpusLike | None = None,
    *,
    output: Output = None,
    options: TfidfOptions,
    updating: Updating,
    view: TfidfView,
    text: TextOptions,
) -> WordVectors:
    """Words as vectors over documents: an index for `search`, and each document's keywords.

    With a keyword that shapes the listing, such as `top`, the model's `listing()` has its rows.
    """
    return _count(corpus, output, options, view, text, updating)


@job
def ppmi(
    corpus: CorpusLike | None = None,
    *,
    output: Output = None,
    options: PpmiOptions,
    view: PpmiView,
    text: RunningText,
) -> WordVectors:
    """Words as vectors over their neighbours, and their collocations.

    With a keyword that shapes the listing, such as `words`, the model's `listing()` has its rows.
    """
    return _count(corpus, output, options, view, text, Updating())


def _count(
    corpus: CorpusLike | None,
    output: Path | None,
    own: TfidfOptions | PpmiOptions,
    view: TfidfView | PpmiView,
    text: TextOptions,
    updating: Updating,
) -> WordVectors:
    inputs = () if corpus is None else inputs_of(corpus)
    earlier = None if updating.init is None else model_of(updating.init)
    if earlier and isinstance(own, TfidfOptions):
        earlier.verify()
        own = as_made(earlier, own)
    check_outputs(
        [inputs, text, own, view], model=output, plot=view.plot, dense=own.svd is not None
    )
    if earlier:
        counts, revision = updated_counts(earlier, inputs, text, updating)
    else:
        counts = _counts(inputs, text, own, updating.keep)
    sparse = tfidf_model(counts, own) if isinstance(own, TfidfOptions) else ppmi_model(counts, own)
    weighed = WeightedCounts(sparse, counts, own)
    listing = partial(view.listing, weighed)
    listing()  # so that an unknown word is refused before the SVD, and nothing is saved
    view.draw(weighed)
    model = (
        folded_into(earlier, sparse, revision)
        if earlier and own.svd
        else reduce_if_asked(sparse, own)
    )
    del earlier  # Windows cannot replace a file that is still mapped
    log.info(f"Weighed with {as_flags(model.facts.options)}")
    if output:
        save_model(model, output)
        cells = "" if own.svd else f", with {model.storage.matrix.nnz:,} cells above 0"
        log.info(f"Wrote {output}: {len(model.words):,} words × {model.dim:,}{cells}.")
    # A listing holds on to the counts, which can be many times the size of the model.
    return WordVectors(model, listing if view.given - {"encoding"} else None)


def _counts(
    inputs: Inputs, text: TextOptions, options: TfidfOptions | PpmiOptions, keep: Sequence[str]
) -> Counts:
    if bool(inputs) == bool(options.counts):
        raise OptionError(f"Give either a corpus or a table of {flag.counts}.")
    if options.counts:
        refuse("keep", when=f"to a table of {flag.counts}")
        return read_counts(options.counts, text, rules_for(text))
    if isinstance(options, PpmiOptions):
        with read_corpus(inputs, text, default_min_count=_min_count) as corpus:
            return count_in_windows(corpus, text, options.window)
    return count_in_documents(inputs, text, keep)


def _min_count(tokens: int) -> int:
    return 1 if tokens < 10_000 else 2 if tokens < 100_000 else 5
