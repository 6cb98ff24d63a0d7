"""CBOW, the continuous bag of words: the mean of a window's words predicts its centre word."""

from collections.abc import Iterator

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.engines.reference import Example, windows
from w2v_cli.training.engines.threaded import MakeTrainer
from w2v_cli.training.engines.vectorised import Batch, Predict, add_rows
from w2v_cli.training.objectives.negative_sampling import NegativeSampling
from w2v_cli.training.options import EngineName
from w2v_cli.training.sampling import Sample
from w2v_cli.training.weights import SLICE, SlicedWeights, Weights


class Cbow(NegativeSampling):
    # A mean of random vectors is short, and slow to learn from, so they start longer.
    initial_spread = 10
    # CBOW takes one step for each word, where skip-gram takes one for each pair.
    epoch_factor = 2
    usual_bound = 32.0
    most_shards = 1
    cluster_refusal = (
        "CBOW cannot train on a cluster, since its threads must meet many times in a millisecond."
    )

    def row_length(self, dim: int, engine: EngineName) -> int:
        """An even number of slices, where there are several, so that two threads share evenly."""
        if engine != "numba" or dim <= SLICE:
            return super().row_length(dim, engine)
        return 2 * SLICE * -(-dim // (2 * SLICE))

    def layout(self, engine: EngineName) -> type[Weights]:
        return SlicedWeights if engine == "numba" else Weights

    def examples(self, sample: Sample) -> Iterator[Example]:
        for centre, context in windows(sample):
            yield Example(context, centre)

    def numpy_step(self, predict: Predict, v: Floats, u: Floats, batch: Batch) -> Tally:
        spans, neg = batch.spans, batch.neg
        in_window = spans.in_window
        sizes = in_window.sum(axis=2, keepdims=True)
        hidden = (in_window / np.maximum(sizes, 1)) @ v[spans.around]
        own_centre = np.eye(spans.centres.shape[1], dtype=np.float32) * (sizes > 0)
        step, tally = predict(hidden, u, spans.centres, own_centre, batch)
        # As in the C tool, each context word takes the whole step of every window that it is in.
        add_rows(v, spans.around, in_window.mT @ step, (1 + neg) * in_window.sum(axis=1), batch)
        return tally

    def compiled_trainer(self) -> MakeTrainer:
        from w2v_cli.training.engines.compiled.cbow import CbowTrainer

        return CbowTrainer


OBJECTIVE = Cbow()
