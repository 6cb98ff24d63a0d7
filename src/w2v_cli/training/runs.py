"""`--runs`: each run's seed and documents, and the mean of them all."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.base.threads import single_threaded
from w2v_cli.model.matrices import best_rotation, unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Runs
from w2v_cli.model.storage import Dense
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.reading.corpus.spill import Spill
from w2v_cli.training.rounds import Draw
from w2v_cli.training.weights import in_parts

_FEW_DOCUMENTS = 20
_IDS_AT_ONCE = 1 << 20


def seed_of_run(seed: int, run: int) -> int:
    """A hash of both. With seed + run, --seed 1 and --seed 2 would share all runs but one."""
    return int(np.random.default_rng((seed, Draw.RUNS, run)).integers(2**53))


def check_documents(corpus: Corpus) -> None:
    documents = len(_ends(corpus))
    smaller = f"{flag.documents('paragraphs')} or {flag.documents('lines')} makes more of them."
    if documents < 2:
        raise DataError(f"{flag.bootstrap} resamples documents, and there is only one. {smaller}")
    if documents < _FEW_DOCUMENTS:
        log.warning(f"Resamples of only {documents} documents say little about noise. {smaller}")


def draw_counts(documents: int, seed: int, run: int, runs: int) -> Ints:
    """How often the run has each document, by the balanced bootstrap (Davison et al. 1986).

    `runs` copies of each document are divided among the runs. So all documents weigh the same in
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


class RunningMean:
    """Each run is rotated to fit the sum of those before it; but not if they share a start."""

    def __init__(self, runs: int, words: int, dim: int, rotate: bool) -> None:
        self._rotate = rotate
        self._units = np.zeros((runs, words, dim), np.float16)
        self._vectors, self._outputs, self._inputs = np.zeros((3, words, dim), np.float32)
        self._centre = np.zeros(dim, np.float32)

    def arrays(self, ended: int) -> dict[str, Array]:
        """All that the runs that have ended left here, by its name in a checkpoint."""
        sums = {"vectors": self._vectors, "outputs": self._outputs, "inputs": self._inputs}
        return {**sums, "centre": self._centre, "runs": self._units[:ended]} if ended else {}

    def add(self, number: int, run: Model) -> None:
        assert run.contexts
        vectors, (outputs, centre, inputs, _) = run.storage.matrix, run.contexts
        with single_threaded():
            rotation = self._rotation(vectors) if number and self._rotate else None

            def turned(matrix: Floats) -> Floats:
                return matrix if rotation is None else matrix @ rotation

            self._centre += turned(centre)
            for rows in in_parts(np.arange(len(vectors)), run.dim):
                own = turned(vectors[rows])
                self._units[number, rows] = unit_rows(own)
                self._vectors[rows] += own
                self._outputs[rows] += turned(outputs[rows]) * own.any(axis=1, keepdims=True)
                if inputs is not None:
                    self._inputs[rows] += turned(inputs[rows])

    def model(self, last: Model, resampled: bool) -> Model:
        """The last run, with each word's mean over the runs that trained it. This ends the sums."""
        assert last.contexts
        trained = np.sum([run.any(axis=1) for run in self._units], axis=0).clip(1)[:, None]
        inputs = None if last.contexts.inputs is None else self._inputs
        for total in (self._vectors, self._outputs, inputs):
            if total is not None:
                total /= trained
        contexts = last.contexts._replace(
            vectors=self._outputs, mean=self._centre / len(self._units), inputs=inputs
        )
        runs = Runs(self._units, resampled)
        return replace(last, storage=Dense(self._vectors), contexts=contexts, runs=runs)

    def _rotation(self, vectors: Floats) -> Floats:
        product = np.zeros((vectors.shape[1],) * 2)
        for rows in in_parts(np.arange(len(vectors)), vectors.shape[1]):
            product += unit_rows(vectors[rows]).T @ unit_rows(self._vectors[rows])
        return best_rotation(product)
