"""What differs between the runs of `--runs`: the seed, and with `--bootstrap` the documents."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np

from w2v_cli.arrays import Ints
from w2v_cli.corpus.reading import Corpus
from w2v_cli.corpus.spill import Spill
from w2v_cli.errors import DataError
from w2v_cli.training.rounds import Draw

log = logging.getLogger(__name__)
_FEW_DOCUMENTS = 20
_IDS_AT_ONCE = 1 << 20


def seed_of_run(seed: int, run: int) -> int:
    """A hash of both. With seed + run, --seed 1 and --seed 2 would share all runs but one."""
    return int(np.random.default_rng((seed, Draw.RUNS, run)).integers(2**53))


def check_documents(corpus: Corpus) -> None:
    documents = len(_ends(corpus))
    smaller = "--documents paragraphs or --documents lines makes more of them."
    if documents < 2:
        raise DataError(f"--bootstrap resamples documents, and there is only one. {smaller}")
    if documents < _FEW_DOCUMENTS:
        log.warning(f"Resamples of only {documents} documents say little about noise. {smaller}")


def draw_counts(documents: int, seed: int, run: int, runs: int) -> Ints:
    """How often the run has each document, by the balanced bootstrap (Davison et al. 1986).

    `runs` copies of each document are dealt among the runs. So all documents weigh the same in
    the mean, and no word is missing from every run.
    """
    random, left = np.random.default_rng((seed, Draw.DOCUMENTS)), np.full(documents, runs)
    for _ in range(run + 1):
        drawn: Ints = random.multivariate_hypergeometric(left, documents)
        left -= drawn
    return drawn


@contextmanager
def resampled(corpus: Corpus, seed: int, run: int, runs: int) -> Iterator[Corpus]:
    """The run's documents, with the whole corpus's vocabulary."""
    ends = _ends(corpus)
    counts = draw_counts(len(ends), seed, run, runs)
    with closing(Spill()) as ids:
        for copy in range(counts.max()):
            wanted = counts > copy
            for start in range(0, corpus.ids.size, _IDS_AT_ONCE):
                block = corpus.ids.read(start, start + _IDS_AT_ONCE)
                owners = np.searchsorted(ends, np.arange(start, start + len(block)), "right")
                if len(kept := block[wanted[owners]]):
                    ids.write(kept, at=ids.size)
        yield replace(corpus, ids=ids)


def _ends(corpus: Corpus) -> Ints:
    """Where each document that keeps a word ends."""
    return np.unique(corpus.document_ends[corpus.document_ends > 0])
