"""Skip-gram: a word predicts each word in its window, one pair at a time."""

from collections.abc import Iterator

from w2v_cli.base.arrays import Floats
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.engines.reference import Example, windows
from w2v_cli.training.engines.threaded import MakeTrainer
from w2v_cli.training.engines.vectorised import Batch, Predict, add_rows
from w2v_cli.training.objectives.negative_sampling import NegativeSampling
from w2v_cli.training.sampling import Sample


class Skipgram(NegativeSampling):
    initial_spread = 1
    epoch_factor = 1
    most_shards = 64
    cluster_refusal = None

    def examples(self, sample: Sample) -> Iterator[Example]:
        for centre, context in windows(sample):
            for word in context:
                yield Example([centre], word)

    def numpy_step(self, predict: Predict, v: Floats, u: Floats, batch: Batch) -> Tally:
        spans, neg = batch.spans, batch.neg
        step, tally = predict(v[spans.centres], u, spans.around, spans.in_window, batch)
        add_rows(v, spans.centres, step, (1 + neg) * spans.in_window.sum(axis=2), batch)
        return tally

    def compiled_trainer(self) -> MakeTrainer:
        from w2v_cli.training.engines.compiled.skipgram import SkipgramTrainer

        return SkipgramTrainer


OBJECTIVE = Skipgram()
