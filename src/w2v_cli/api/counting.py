"""`tfidf`, `ppmi` and `search` for Python programs."""

from typing import Any

from w2v_cli.api.corpus import CorpusLike, inputs_of
from w2v_cli.api.vectors import PathLike, WordVectors, checked_top, model_of
from w2v_cli.corpus.reading import Inputs
from w2v_cli.counting.build import pair_counts, term_counts
from w2v_cli.counting.options import PpmiOptions, TfidfOptions
from w2v_cli.counting.ppmi import ppmi_model
from w2v_cli.counting.svd import reduce_if_asked
from w2v_cli.counting.tfidf import tfidf_model
from w2v_cli.errors import OptionError
from w2v_cli.options import refuse_unknown
from w2v_cli.progress import ignore_progress
from w2v_cli.retrieval.search import open_index
from w2v_cli.text.options import TextOptions


def tfidf(corpus: CorpusLike | None = None, **options: Any) -> WordVectors:
    """Words as vectors over documents. The options are the command's, such as `scheme`."""
    refuse_unknown(options, TfidfOptions, TextOptions)
    own = TfidfOptions.pick(options)
    counts = term_counts(_inputs(corpus), TextOptions.pick(options), own, ignore_progress)
    return WordVectors(reduce_if_asked(tfidf_model(counts, own), own, ignore_progress))


def ppmi(corpus: CorpusLike | None = None, **options: Any) -> WordVectors:
    """Words as vectors over their neighbours. The options are the command's, such as `svd`."""
    refuse_unknown(options, PpmiOptions, TextOptions)
    own = PpmiOptions.pick(options)
    counts = pair_counts(_inputs(corpus), TextOptions.pick(options), own, ignore_progress)
    return WordVectors(reduce_if_asked(ppmi_model(counts, own), own, ignore_progress))


def search(
    model: WordVectors | PathLike,
    query: str | None = None,
    top: int | None = 10,
    *,
    like: str | None = None,
    corpus: CorpusLike | None = None,
    **options: Any,
) -> list[tuple[str, float]]:
    """The best documents and their scores, for a `query` or for being `like` a document.

    The documents are a tf-idf model's own. Or they are those of `corpus`, which is read by the
    `options` and ranked by centroids of the model's word vectors.
    """
    refuse_unknown(options, TextOptions)
    asked = [value for value in (query, like) if value is not None]
    if len(asked) != 1 or not isinstance(asked[0], str):
        raise OptionError("Give either query or like, as a string.")
    top = checked_top(top)
    index = open_index(model_of(model), _inputs(corpus), TextOptions.pick(options), ignore_progress)
    return (index.search if like is None else index.like)(asked[0], top)


def _inputs(corpus: CorpusLike | None) -> Inputs:
    return () if corpus is None else inputs_of(corpus)
