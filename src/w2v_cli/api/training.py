"""`train`: vectors learned from text."""

import logging
from typing import Any, Unpack

from w2v_cli.api.corpus import CorpusLike, inputs_of
from w2v_cli.api.job import check_outputs, job
from w2v_cli.api.keywords import TrainKeywords
from w2v_cli.api.options import PathLike, Plotting, Saving
from w2v_cli.api.vectors import WordVectors
from w2v_cli.memory import size_of
from w2v_cli.plots.loss import plot_loss
from w2v_cli.progress import OnProgress, ignore_progress
from w2v_cli.text.options import TextOptions
from w2v_cli.training.options import RunOptions, TrainOptions
from w2v_cli.training.trainer import train_model

log = logging.getLogger(__name__)


@job("train", TrainOptions, TextOptions, RunOptions, Saving, Plotting, shell_keys="corpus format")
def train(
    corpus: CorpusLike,
    *,
    output: PathLike | None = None,
    progress: OnProgress | None = None,
    cluster: Any = None,
    **options: Unpack[TrainKeywords],
) -> WordVectors:
    """Train word2vec or GloVe on a path, some paths, or an iterable of token lists.

    With an `output`, the model is saved there and checkpoints are kept beside it. `cluster` is an
    address, "local", or a `distributed.Client`.
    """
    address, client = (cluster, None) if isinstance(cluster, str) else (None, cluster)
    text, training = TextOptions.pick(options), TrainOptions.pick(options)
    run, plotting = RunOptions.pick(options, cluster=address), Plotting.pick(options)
    inputs, path = inputs_of(corpus), Saving.pick(options, output=output).output
    check_outputs([inputs, text, training], model=path, plot=plotting.plot)
    model = train_model(inputs, text, training, run, path, progress or ignore_progress, client)
    if path:
        size = size_of(path.stat().st_size)
        log.info(f"Wrote {path}: {len(model.words):,} words × {model.dim}, {size}.")
    if plotting.picture:
        plot_loss(model.facts.loss or (), plotting.picture)
    return WordVectors(model)
