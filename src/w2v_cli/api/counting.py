"""`tfidf` and `ppmi`: vectors made by counting."""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar, Unpack

from w2v_cli.api.corpus import CorpusLike, inputs_of
from w2v_cli.api.job import check_outputs, job
from w2v_cli.api.keywords import PpmiKeywords, TfidfKeywords
from w2v_cli.api.listings import Listing, PpmiView, TfidfView
from w2v_cli.api.options import Saving
from w2v_cli.api.vectors import WordVectors
from w2v_cli.corpus.reading import Inputs
from w2v_cli.counting.build import pair_counts, term_counts
from w2v_cli.counting.counts import Counts
from w2v_cli.counting.options import CountingOptions, PpmiOptions, TfidfOptions
from w2v_cli.counting.ppmi import ppmi_model
from w2v_cli.counting.svd import reduce_if_asked
from w2v_cli.counting.tfidf import tfidf_model
from w2v_cli.errors import OptionError
from w2v_cli.formats.models import save_model
from w2v_cli.model.model import Model
from w2v_cli.options import as_flags, settings_of
from w2v_cli.progress import OnProgress, ignore_progress
from w2v_cli.text.options import TextOptions

Own = TypeVar("Own", bound=CountingOptions)
log = logging.getLogger(__name__)


class CountedVectors(WordVectors):
    """A model that can also list what its command prints."""

    def __init__(self, model: Model, listing: Callable[[], Listing] | None) -> None:
        super().__init__(model)
        self._listing = listing

    def listing(self) -> Listing:
        """The `columns`, and an iterator of the `rows`, that `top` and its like asked for."""
        if self._listing is None:
            raise OptionError("Ask for a listing when you make the model, such as with --top 10.")
        return self._listing()


@job("tfidf", TfidfOptions, TfidfView, TextOptions, Saving, shell_keys="corpus format")
def tfidf(
    corpus: CorpusLike | None = None,
    *,
    progress: OnProgress | None = None,
    **options: Unpack[TfidfKeywords],
) -> CountedVectors:
    """Words as vectors over documents."""
    own, view = TfidfOptions.pick(options), TfidfView.pick(options)
    return _count(corpus, options, own, view, term_counts, tfidf_model, progress or ignore_progress)


@job("ppmi", PpmiOptions, PpmiView, TextOptions, Saving, shell_keys="corpus format")
def ppmi(
    corpus: CorpusLike | None = None,
    *,
    progress: OnProgress | None = None,
    **options: Unpack[PpmiKeywords],
) -> CountedVectors:
    """Words as vectors over their neighbours."""
    own, view = PpmiOptions.pick(options), PpmiView.pick(options)
    return _count(corpus, options, own, view, pair_counts, ppmi_model, progress or ignore_progress)


def _count(
    corpus: CorpusLike | None,
    options: Mapping[str, Any],
    own: Own,
    view: TfidfView | PpmiView,
    count: Callable[[Inputs, TextOptions, Own, OnProgress], Counts],
    weigh: Callable[[Counts, Own], Model],
    progress: OnProgress,
) -> CountedVectors:
    text, output = TextOptions.pick(options), Saving.pick(options).output
    inputs = () if corpus is None else inputs_of(corpus)
    check_outputs([inputs, text, own], model=output, plot=view.plot, dense=own.svd is not None)
    counts = count(inputs, text, own, progress)
    weighed = weigh(counts, own)
    listing = partial(view.listing, weighed, counts)
    listing()  # so that an unknown word is refused before the SVD, and nothing is saved
    view.draw(weighed, counts)
    model = reduce_if_asked(weighed, own, progress)
    log.info(f"Weighed with {as_flags(model.facts.options)}")
    if output:
        save_model(model, output)
        cells = "" if own.svd else f", with {model.storage.matrix.nnz:,} cells above 0"
        log.info(f"Wrote {output}: {len(model.words):,} words × {model.dim:,}{cells}.")
    # A listing holds on to the counts, which can be many times the size of the model.
    is_asked = any(setting.name in options for setting in settings_of(type(view)))
    return CountedVectors(model, listing if is_asked else None)
