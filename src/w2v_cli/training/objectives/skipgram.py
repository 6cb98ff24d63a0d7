"""Skip-gram: a word predicts each word in its window, one pair at a time."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from w2v_cli.arrays import Floats, Ints
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.engines.reference import Example, windows
from w2v_cli.training.engines.vectorised import Predict, Spans, add_rows
from w2v_cli.training.objectives.negative_sampling import NegativeSampling
from w2v_cli.training.sampling import Sample

if TYPE_CHECKING:
    from w2v_cli.training.engines.compiled.engine import MakeStage


class Skipgram(NegativeSampling):
    initial_spread = 1
    epoch_factor = 1
    most_shards = 64
    cluster_refusal = None

    def examples(self, sample: Sample) -> Iterator[Example]:
        for centre, context in windows(sample):
            for word in context:
                yield Example([centre], word)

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
        step, tally = predict(v[spans.centres], u, spans.around, spans.in_window, noise, neg, rate)
        add_rows(v, spans.centres, step, (1 + neg) * spans.in_window.sum(axis=2), rate)
        return tally

    def compiled_stage(self) -> "MakeStage":
        from w2v_cli.training.engines.compiled.skipgram import SkipgramStage

        return SkipgramStage


OBJECTIVE = Skipgram()
