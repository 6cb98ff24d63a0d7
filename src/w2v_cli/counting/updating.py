"""`tfidf --init`: the counts of a saved index, with some documents added, replaced or dropped."""

from functools import partial

import numpy as np

from w2v_cli.base.errors import DataError
from w2v_cli.base.idle import refuse, used
from w2v_cli.base.messages import flag
from w2v_cli.counting.counts import Counts, count_in_documents
from w2v_cli.counting.options import TfidfOptions
from w2v_cli.counting.tfidf import default_prior
from w2v_cli.embedding.texts import rules_of
from w2v_cli.jobs.updating import Updating
from w2v_cli.model.columns import NO_COLUMNS
from w2v_cli.model.model import Model
from w2v_cli.model.revision import Revision, as_read, columns_kept, digest_after, revise
from w2v_cli.reading.corpus.reading import Inputs
from w2v_cli.reading.corpus.vocabulary import rank_words
from w2v_cli.reading.text.choosing import rules_for, without_text
from w2v_cli.reading.text.options import TextOptions

_AS_MADE = "to an index that was made otherwise"


def as_made(earlier: Model, options: TfidfOptions) -> TfidfOptions:
    """Its own options. Others may be given only if they agree, as a config that made it does."""
    made = dict(earlier.facts.options)
    if not earlier.documents:
        raise DataError(f"{flag.init} needs an index that `w2v tfidf` made.")
    if earlier.documents.counts is None:
        raise DataError("This index is of a release that saved no counts. Make it again, once.")
    if made.get("prior") == default_prior(earlier.documents.counts):
        del made["prior"]  # it follows the documents
    own = {
        name: made.get(name) for name in ("scheme", "k1", "b", "prior", "svd", "svd_power", "seed")
    }
    # A small matrix has fewer dimensions than were asked for.
    agree = {"svd"} if 0 < made.get("svd", 0) <= (options.svd or 0) else set()
    refuse(
        "counts", *(n for n in own.keys() - agree if own[n] != getattr(options, n)), when=_AS_MADE
    )
    used(*own)
    return TfidfOptions.of({name: value for name, value in own.items() if value is not None})


def updated_counts(
    earlier: Model, inputs: Inputs, text: TextOptions, updating: Updating
) -> tuple[Counts, Revision]:
    from scipy.sparse import csr_array, hstack

    assert earlier.documents
    keep, index = columns_kept(earlier, updating.keep), dict(earlier.vocabulary.index)
    new = None
    if inputs:
        _check_rules(earlier, text)
        text = as_read(text, earlier, inputs)
        new = count_in_documents(inputs, text, keep, partial(rules_of, earlier))
    else:
        without_text("without a corpus", but=["stopwords", "stem", "lemmas"])
    names = new.columns if new else []
    are_numbered = bool(new and new.reading and "last_number" in new.reading)
    revision = revise(earlier, names, are_numbered, updating.drop, text.encoding)

    matrix = earlier.documents.counts.astype(np.int32)
    if new:
        rows = np.array(
            [index.setdefault(word, len(index)) for word in new.vocabulary.words], np.int32
        )
        matrix.resize(len(index), matrix.shape[1])
        cells = new.matrix.tocoo()
        more = csr_array((cells.data, (rows[cells.row], cells.col)), (len(index), len(names)))
        matrix = hstack([matrix, more], format="csr")
    if not np.array_equal(revision.order, np.arange(matrix.shape[1])):
        matrix = matrix[:, revision.order]
    vocabulary, ranks = rank_words([*index], matrix.sum(axis=1).astype(np.int64))
    if not vocabulary:
        raise DataError("The documents that are left have no words.")
    matrix = matrix[np.argsort(ranks)[-len(vocabulary) :]]
    matrix.sort_indices()
    counts = Counts(
        vocabulary=vocabulary,
        rules=earlier.rules,
        matrix=matrix,
        columns=revision.names,
        options=earlier.facts.options,
        digest=digest_after(earlier, new.digest if new else None, revision),
        kept=revision.columns(earlier.columns, new.kept if new else NO_COLUMNS),
        reading=revision.reading,
        fresh=revision.fresh,
    )
    return counts, revision


def _check_rules(earlier: Model, text: TextOptions) -> None:
    made, rules, asked = earlier.facts.options, earlier.rules, rules_for(text)
    if made.get("min_count", 1) > 1 or made.get("max_vocab"):
        raise DataError(
            f"This index left out its rare words, so it cannot count them with new documents. "
            f"Make it without {flag.min_count} and {flag.max_vocab}."
        )
    other = [n for n in ("keep_case", "language") if getattr(asked, n) != getattr(rules, n)]
    other += ["phrases"] if text.phrases and not {*asked.phrases} <= {*rules.phrases} else []
    other += ["stopwords"] if rules_of(earlier, text) != rules else []
    refuse(*other, "min_count", "max_vocab", when=_AS_MADE)
