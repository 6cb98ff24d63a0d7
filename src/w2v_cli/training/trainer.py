"""The whole job: read the text, choose the options, train, and save."""

import logging
import zlib
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from w2v_cli import __version__
from w2v_cli.arrays import Ints
from w2v_cli.corpus.reading import Corpus, Inputs, read_corpus
from w2v_cli.corpus.token_lists import TokenLists
from w2v_cli.errors import DataError, OptionError
from w2v_cli.model.model import Model
from w2v_cli.options import as_flags
from w2v_cli.parallel import usable_cores
from w2v_cli.progress import OnProgress, ignore_progress
from w2v_cli.text.choosing import rules_for
from w2v_cli.text.options import TextOptions
from w2v_cli.training import defaults
from w2v_cli.training.checkpoint import Checkpoint
from w2v_cli.training.engines.base import Engine
from w2v_cli.training.interrupts import Interrupts
from w2v_cli.training.lock import claim
from w2v_cli.training.options import Recipe, RunOptions, TrainOptions
from w2v_cli.training.resampling import check_documents
from w2v_cli.training.resources import check_disk, check_memory
from w2v_cli.training.running import MakeEngine, Runner
from w2v_cli.training.warm_start import WarmStart
from w2v_cli.training.weights import Weights

log = logging.getLogger(__name__)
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
        _read(inputs, text, start, options, run, progress) as corpus,
    ):
        counts = corpus.vocabulary.counts
        recipe = defaults.resolve(options, counts, of_items=text.tokenizer == "items")
        on_cluster = bool(run.cluster) or client is not None
        _check_feasible(corpus, recipe, run, output, on_cluster, options)
        _announce(corpus, recipe, options)
        origin = {"digest": corpus.digest, **({"init": start.digest()} if start else {})}
        stored = _stored_options(corpus, text, options, recipe)
        identity = {"init": None, "runs": 1, **origin, **stored, "release": __version__}
        if options.bootstrap:
            identity["document_ends"] = zlib.crc32(corpus.document_ends.tobytes())
        if options.runs > 1:  # each run that has ended was blended with its spelling, or not
            identity |= {"subwords": options.subwords, "ngrams": str(options.lengths)}
        checkpoint = Checkpoint(output, identity, run.checkpoint_every) if output else None

        runner = Runner(
            corpus=corpus,
            options=options,
            recipe=recipe,
            start=start,
            checkpoint=checkpoint,
            interrupts=interrupts,
            make_engine=make_engine,
            progress=progress,
            threads=run.threads or usable_cores(),
        )
        model = runner.train(run.resume)
    stored = _stored_options(corpus, text, options, runner.recipe)
    facts = replace(model.facts, options=stored, tokens=corpus.tokens_read, digest=corpus.digest)
    return replace(model, facts=replace(facts, init=origin.get("init"))), checkpoint


def _read(
    inputs: Inputs,
    text: TextOptions,
    start: WarmStart | None,
    options: TrainOptions,
    run: RunOptions,
    progress: OnProgress,
) -> Corpus:
    rules = start.rules(rules_for(text)) if start and not isinstance(inputs, TokenLists) else None
    is_one_file = not isinstance(inputs, TokenLists) and len(inputs) == 1 and not inputs[0].is_dir()
    if options.bootstrap and is_one_file and text.context == "paragraphs" and not text.group_by:
        # A lone text's documents are otherwise its lines, which would cut the paragraphs up.
        text = replace(text, documents=text.documents or "paragraphs")
    return read_corpus(
        inputs,
        text,
        rules=rules,
        default_min_count=defaults.default_min_count,
        keep=start.index if start else (),
        by_document=options.bootstrap,
        hold_out_last=options.hold_out_last,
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
    options: TrainOptions,
) -> None:
    if corpus.ids.size == 2 * corpus.tokens_kept:  # every word is followed by a break
        raise DataError(
            "The text has no pairs: no line keeps two words. Put a sentence or more on each "
            "line, use --context paragraphs, or lower --min-count. A log of events needs "
            "--tokenizer items and --group-by."
        )
    recipe.objective.check_cost(corpus.vocabulary.counts, recipe)
    if options.bootstrap:
        check_documents(corpus)
    words = len(corpus.vocabulary)
    if run.memory_check:
        check_memory(words, corpus.ids.size, recipe, on_cluster, options.subwords, options.runs)
    if output:
        check_disk(words, recipe.dim, output, options.subwords, options.runs)


def _announce(corpus: Corpus, recipe: Recipe, options: TrainOptions) -> None:
    shown = recipe.in_use() | _run_options(options)
    what = " with the softmax" if shown.pop("loss_function", None) else ""
    arch, engine = shown.pop("arch"), shown.pop("engine")
    log.info(f"Training {arch}{what} on the {engine} engine with {as_flags(shown)}")
    if options.runs > 1 and options.init:
        log.warning("All the runs start from --init, so they cannot show that model's own noise.")
    if corpus.tokens_kept < _TOO_LITTLE_TEXT:
        log.info("So little text cannot teach meaning: good neighbours take about a million words.")


def _run_options(options: TrainOptions) -> dict[str, Any]:
    return {"runs": options.runs, "bootstrap": options.bootstrap} if options.runs > 1 else {}


def _stored_options(
    corpus: Corpus, text: TextOptions, options: TrainOptions, recipe: Recipe
) -> dict[str, Any]:
    limits = {"min_count": corpus.min_count, "max_vocab": text.max_vocab}
    held_out = {"hold_out_last": True, "group_by": text.group_by, "order_by": text.order_by}
    stored = {**recipe.in_use(), **limits, "context": text.context, **_run_options(options)}
    return stored | held_out if options.hold_out_last else stored
