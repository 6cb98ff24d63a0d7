"""A whole run: read the text, choose the options, train, and save."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from w2v_cli import __version__
from w2v_cli.arrays import Floats, Ints
from w2v_cli.corpus.reading import Corpus, Inputs, read_corpus
from w2v_cli.corpus.token_lists import TokenLists
from w2v_cli.errors import DataError, OptionError
from w2v_cli.model.facts import Contexts, Facts
from w2v_cli.model.model import Model
from w2v_cli.model.storage import Dense
from w2v_cli.options import as_flags
from w2v_cli.parallel import usable_cores
from w2v_cli.progress import OnProgress, Progress, ignore_progress
from w2v_cli.text.choosing import rules_for
from w2v_cli.text.options import TextOptions
from w2v_cli.training import defaults
from w2v_cli.training.blending import blended
from w2v_cli.training.checkpoint import Checkpoint, History
from w2v_cli.training.engines.base import Engine
from w2v_cli.training.interrupts import AtStake, Interrupts
from w2v_cli.training.lock import claim
from w2v_cli.training.loop import DivergedError, Loop
from w2v_cli.training.options import Recipe, RunOptions, TrainOptions
from w2v_cli.training.resources import check_disk, check_memory
from w2v_cli.training.rounds import Plan
from w2v_cli.training.untrained import untrained_words
from w2v_cli.training.warm_start import WarmStart
from w2v_cli.training.weights import Weights

log = logging.getLogger(__name__)
MakeEngine: TypeAlias = Callable[[Weights, Ints, Recipe], Engine]
_TOO_LITTLE_TEXT = 10_000


def train_model(
    inputs: Inputs,
    text: TextOptions,
    options: TrainOptions,
    run: RunOptions,
    output: Path | None = None,
    progress: OnProgress = ignore_progress,
    client: Any = None,
) -> Model:
    """Train, and with an `output` keep checkpoints beside it and save the model there."""
    if run.resume and not output:
        raise OptionError("resume needs the output beside which the checkpoint lies.")
    interrupts = Interrupts()
    with ExitStack() as stack:
        if output:
            stack.enter_context(interrupts.handled())
            stack.enter_context(claim(output))
        model, checkpoint = _train(inputs, text, options, run, output, progress, client, interrupts)
        if checkpoint:
            checkpoint.finish(model)
    return model


def _train(
    inputs: Inputs,
    text: TextOptions,
    options: TrainOptions,
    run: RunOptions,
    output: Path | None,
    progress: OnProgress,
    client: Any,
    interrupts: Interrupts,
) -> tuple[Model, Checkpoint | None]:
    """Once this returns, the `--init` model is no longer mapped, so Windows may replace it."""
    _ = options.objective  # a loss that does not suit the architecture is refused at once
    start = WarmStart(options.init, text.encoding) if options.init else None
    options = start.suited(options) if start else options
    with (
        _engines(options, run, client) as make_engine,
        _read(inputs, text, start, options.hold_out_last, run, progress) as corpus,
    ):
        vocabulary, counts = corpus.vocabulary, corpus.vocabulary.counts
        recipe = defaults.resolve(options, counts, of_items=text.tokenizer == "items")
        on_cluster = bool(run.cluster) or client is not None
        _check_feasible(corpus, recipe, run, output, on_cluster, options.subwords)
        _announce(corpus, recipe)
        origin = {"digest": corpus.digest, **({"init": start.digest()} if start else {})}
        stored = _stored_options(corpus, text, options, recipe)
        identity = {"init": None, **origin, **stored, "release": __version__}
        checkpoint = Checkpoint(output, identity, run.checkpoint_every) if output else None

        def attempt(recipe: Recipe, resume: bool) -> tuple[Weights, Loop]:
            weights = recipe.objective.initial_weights(len(vocabulary), recipe)
            if start:
                start.fill(weights, vocabulary, corpus.rules)
            history = checkpoint.start(weights, resume) if checkpoint else History()
            with recipe.objective.plan(corpus, recipe, progress) as plan:
                loop = Loop(plan, len(vocabulary), history, checkpoint, interrupts)
                if history.rounds:
                    log.info(f"Resuming at {history.rounds / plan.round_count:.0%}.")
                loop.run(make_engine(weights, counts, recipe), corpus.tokens_kept, progress)
            return weights, loop

        if checkpoint and (shards := checkpoint.shards()):
            recipe = replace(recipe, shards=shards)
        weights, loop = _with_fewer_shards_if_needed(attempt, recipe, counts, run.resume)
        recipe, history = loop.plan.recipe, loop.history
        if not any(history.examples):
            raise DataError(
                f"--sample {recipe.sample:g} left no pairs. Raise it, or use --sample 0."
            )
        if checkpoint:
            interrupts.at_stake = AtStake.SAVING
        with loop.between_rounds():
            untrained = untrained_words(weights, Plan(corpus.ids, recipe), counts, interrupts.check)
            _warn_of_untrained([vocabulary.words[rank] for rank in untrained])
            progress(Progress("Saving"))

    # No checkpoint can be made from here on, so a signal waits until the model is saved.
    v, u = weights.into_rank_order()
    v[untrained] = 0
    if start:
        vocabulary, v, u = start.merge(vocabulary, v, u)
    vectors = recipe.objective.word_vectors(v, u)
    mean = _center(vectors, recipe)
    if vectors is not v:
        np.subtract(v, mean, out=v, where=v.any(axis=1, keepdims=True))
    model = Model(
        vocabulary=vocabulary,
        storage=Dense(vectors),
        facts=Facts(
            kind=recipe.objective.kind,
            options=_stored_options(corpus, text, options, recipe),
            tokens=corpus.tokens_read,
            digest=corpus.digest,
            loss=history.losses(),
            init=origin.get("init"),
        ),
        rules=corpus.rules,
        contexts=Contexts(u, mean, None if vectors is v else v),
    )
    if options.subwords:
        model = blended(model, options.lengths, run.threads or usable_cores())
    return model, checkpoint


def _with_fewer_shards_if_needed(
    attempt: Callable[[Recipe, bool], tuple[Weights, Loop]],
    recipe: Recipe,
    counts: Ints,
    resume: bool,
) -> tuple[Weights, Loop]:
    """Whether crowded shards diverge depends on the text and the rate, so they get their try."""
    try:
        return attempt(recipe, resume)
    except DivergedError:
        if (shards := defaults.uncrowded_shards(counts, recipe)) == recipe.shards:
            raise
    log.warning(
        f"Training diverged at --shards {recipe.shards}, where the commonest word fills much of "
        f"its shard. Starting again with --shards {shards}."
    )
    return attempt(replace(recipe, shards=shards), False)


def _warn_of_untrained(words: list[str]) -> None:
    if words:
        log.warning(
            f"Words that never had a neighbour to learn from: {len(words):,}, such as "
            f"{words[0]!r}. They get zero vectors, and are similar to nothing."
        )


def _read(
    inputs: Inputs,
    text: TextOptions,
    start: WarmStart | None,
    hold_out_last: bool,
    run: RunOptions,
    progress: OnProgress,
) -> Corpus:
    rules = start.rules(rules_for(text)) if start and not isinstance(inputs, TokenLists) else None
    return read_corpus(
        inputs,
        text,
        rules=rules,
        default_min_count=defaults.default_min_count,
        keep=start.index if start else (),
        hold_out_last=hold_out_last,
        threads=run.threads,
        progress=progress,
    )


def _engines(
    options: TrainOptions, run: RunOptions, client: Any
) -> AbstractContextManager[MakeEngine]:
    """A cluster is reached before the text is read, so that a wrong address fails at once."""
    threads = run.threads or usable_cores()
    if run.cluster or client is not None:
        from w2v_cli.training.cluster.connection import cluster_engines

        return cluster_engines(client if client is not None else run.cluster, options, threads)
    return nullcontext(partial(_local_engine, threads=threads))


def _local_engine(weights: Weights, counts: Ints, recipe: Recipe, threads: int) -> Engine:
    return recipe.objective.engine(weights, counts, recipe, threads)


def _check_feasible(
    corpus: Corpus,
    recipe: Recipe,
    run: RunOptions,
    output: Path | None,
    on_cluster: bool,
    subwords: bool,
) -> None:
    if corpus.ids.size == 2 * corpus.tokens_kept:  # every word is followed by a break
        raise DataError(
            "The text has no pairs: no line keeps two words. Put a sentence or more on each "
            "line, use --context paragraphs, or lower --min-count. A log of events needs "
            "--tokenizer items and --group-by."
        )
    recipe.objective.check_cost(corpus.vocabulary.counts, recipe)
    if run.memory_check:
        check_memory(len(corpus.vocabulary), corpus.ids.size, recipe, on_cluster, subwords)
    if output:
        check_disk(len(corpus.vocabulary), recipe.dim, output, subwords)


def _announce(corpus: Corpus, recipe: Recipe) -> None:
    shown = recipe.in_use()
    what = " with the softmax" if shown.pop("loss_function", None) else ""
    arch, engine = shown.pop("arch"), shown.pop("engine")
    log.info(f"Training {arch}{what} on the {engine} engine with {as_flags(shown)}")
    if corpus.tokens_kept < _TOO_LITTLE_TEXT:
        log.info("So little text cannot teach meaning: good neighbours take about a million words.")


def _stored_options(
    corpus: Corpus, text: TextOptions, options: TrainOptions, recipe: Recipe
) -> dict[str, Any]:
    limits = {"min_count": corpus.min_count, "max_vocab": text.max_vocab}
    held_out = {"hold_out_last": True, "group_by": text.group_by, "order_by": text.order_by}
    stored = {**recipe.in_use(), **limits, "context": text.context}
    return stored | held_out if options.hold_out_last else stored


def _center(v: Floats, recipe: Recipe) -> Floats:
    """Subtract the mean vector in place, if asked to, and return what was subtracted.

    Zero vectors stand for untrained words. They are no part of the mean, and stay zero.
    """
    trained = v.any(axis=1, keepdims=True)
    mean: Floats = (v.sum(axis=0, dtype=np.float64) / max(1, trained.sum())).astype(np.float32)
    if not (np.abs(mean) < 1e6).all():  # the last updates come after the last loss
        raise DivergedError(recipe)
    if not recipe.center:
        return np.zeros_like(mean)
    np.subtract(v, mean, out=v, where=trained)
    return mean
