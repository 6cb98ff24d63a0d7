"""CBOW, the continuous bag of words: the mean of a window's words predicts its centre word."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.engines.reference import Example, windows
from w2v_cli.training.engines.vectorised import Predict, Spans, add_rows
from w2v_cli.training.objectives.negative_sampling import NegativeSampling
from w2v_cli.training.sampling import Sample

if TYPE_CHECKING:
    from w2v_cli.training.engines.compiled.engine import MakeStage


class Cbow(NegativeSampling):
    # A mean of random vectors is short, and slow to learn from, so they start longer.
    initial_spread = 10
    # CBOW takes one step for each word, where skip-gram takes one for each pair.
    epoch_factor = 2
    most_shards = 16
    cluster_refusal = (
        "CBOW cannot train on a cluster, since each example needs words of many shards."
    )

    def examples(self, sample: Sample) -> Iterator[Example]:
        for centre, context in windows(sample):
            yield Example(context, centre)

    def numpy_step(
        self,
        predict: Predict,
        v: Floats,
        u: Floats,
        spans: Spans,
        noise: Ints,
        neg: int,
        rate: float,
    ) -> Tally:
        in_window = spans.in_window
        sizes = in_window.sum(axis=2, keepdims=True)
        hidden = (in_window / np.maximum(sizes, 1)) @ v[spans.around]
        own_centre = np.eye(spans.centres.shape[1], dtype=np.float32) * (sizes > 0)
        step, tally = predict(hidden, u, spans.centres, own_centre, noise, neg, rate)
        # As in the C tool, each context word takes the whole step of every window that it is in.
        add_rows(v, spans.around, in_window.mT @ step, (1 + neg) * in_window.sum(axis=1), rate)
        return tally

    def compiled_stage(self) -> "MakeStage":
        from w2v_cli.training.engines.compiled.cbow import CbowStage

        return CbowStage


OBJECTIVE = Cbow()
