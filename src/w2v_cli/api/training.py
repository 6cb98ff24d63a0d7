"""`train`, for Python."""

from pathlib import Path
from typing import Any

from w2v_cli.api.corpus import CorpusLike, inputs_of
from w2v_cli.api.vectors import PathLike, WordVectors
from w2v_cli.options import refuse_unknown
from w2v_cli.progress import OnProgress, ignore_progress
from w2v_cli.text.options import TextOptions
from w2v_cli.training.options import RunOptions, TrainOptions
from w2v_cli.training.trainer import train_model


def train(
    corpus: CorpusLike,
    *,
    output: PathLike | None = None,
    progress: OnProgress | None = None,
    cluster: Any = None,
    **options: Any,
) -> WordVectors:
    """Train word2vec on a path, some paths, or an iterable of token lists.

    The options are the flags of `w2v train`, such as `dim=100` and `min_count=5`. With an
    `output`, the model is saved there and checkpoints are kept beside it. `cluster` is an
    address, "local", or a `distributed.Client`.
    """
    refuse_unknown(options, TextOptions, TrainOptions, RunOptions)
    address, client = (cluster, None) if isinstance(cluster, str) else (None, cluster)
    text, training = TextOptions.pick(options), TrainOptions.pick(options)
    run = RunOptions.pick({**options, "cluster": address})
    inputs, path = inputs_of(corpus), None if output is None else Path(output)
    model = train_model(inputs, text, training, run, path, progress or ignore_progress, client)
    return WordVectors(model)
