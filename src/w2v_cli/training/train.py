"""`train`: vectors learned from text."""

import zlib
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from w2v_cli import __version__
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import idle
from w2v_cli.base.memory import size_of
from w2v_cli.base.messages import as_flags, flag, log
from w2v_cli.base.threads import usable_cores
from w2v_cli.jobs.inputs import CorpusLike, inputs_of
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.notebooks import progress_bar
from w2v_cli.jobs.options import PathLike, Plotting, Saving
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.reading import Corpus, Inputs, read_corpus
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.item_names import read_names
from w2v_cli.reading.text.choosing import rules_for
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.training import defaults
from w2v_cli.training.checkpoint import Checkpoint, claim
from w2v_cli.training.fading import with_fade
from w2v_cli.training.interrupts import Interrupts
from w2v_cli.training.naming import NameOptions, check_names, with_names
from w2v_cli.training.objectives.choosing import objective_of
from w2v_cli.training.options import Recipe, RunOptions, TrainOptions
from w2v_cli.training.plot import plot_loss
from w2v_cli.training.resources import check_disk, check_memory
from w2v_cli.training.runner import MakeEngine, Runner
from w2v_cli.training.runs import check_documents
from w2v_cli.training.subwords import with_subwords
from w2v_cli.training.teacher.answers import answers_path
from w2v_cli.training.teacher.distillation import Distillation
from w2v_cli.training.teacher.loading import Teacher, open_teacher
from w2v_cli.training.warm_start import WarmStart
from w2v_cli.vectors import WordVectors

_ENOUGH_TEXT = 1_000_000


@job(TrainOptions, NameOptions, TextOptions, RunOptions, Saving, Plotting)
def train(
    corpus: CorpusLike | None = None,
    *,
    output: PathLike | None = None,
    cluster: Any = None,
    **options: Any,
) -> WordVectors:
    """Train word2vec or GloVe on a path, some paths, or an iterable of token lists.

    A `config` may name the corpus instead, as "demo" does. With an `output`, the model is saved
    there and checkpoints are kept beside it. `init` may be a model, `cluster` a
    `distributed.Client`, and `teacher` a function from a list of strings to a matrix.
    In a notebook there is a progress bar, unless `progress=False`.
    """
    if corpus is None:
        raise TypeError("train(): give a corpus, or a config that names one, such as 'demo'.")
    if str(options.get("size")).isdecimal():  # as in gensim before 4.0, and the C tool
        raise OptionError(f"{flag.size} is a plot's size. For the vectors' length, use {flag.dim}.")
    text, training = TextOptions.pick(options), TrainOptions.pick(options)
    run, plotting = RunOptions.pick(options), Plotting.pick(options)
    inputs, path = inputs_of(corpus), Saving.pick(options, output=output).output
    table = NameOptions.pick(options).names
    check_outputs([inputs, text, training, table], model=path, plot=plotting.plot)
    if run.resume and not path:
        raise OptionError("resume needs the output beside which the checkpoint lies.")
    if not path:
        idle("checkpoint_every", when=f"without {flag.output}")
    start = None if training.init is None else WarmStart(training.init, options)
    if start:
        options |= start.inherited
        text, training = TextOptions.pick(options), TrainOptions.pick(options)
    objective_of(training)  # a loss that does not suit the architecture is refused at once
    names = read_names(table, text.encoding) if table else {}
    request, interrupts = _Request(inputs, text, training, run, path, cluster, names), Interrupts()
    with ExitStack() as stack:
        stack.enter_context(progress_bar())
        if path:
            stack.enter_context(interrupts.handled())
            stack.enter_context(claim(path))
        model, checkpoint = request.train(start, interrupts)
        del start  # Windows cannot replace a file that is still mapped
        if checkpoint:
            checkpoint.finish(model)
        if path and training.teacher is not None:
            answers_path(path).unlink(missing_ok=True)
    if path:
        size = size_of(path.stat().st_size)
        log.info(f"Wrote {path}: {len(model.words):,} words × {model.dim}, {size}.")
    if plotting.picture:
        plot_loss(model.facts.loss or (), plotting.picture)
    return WordVectors(model)


@dataclass(frozen=True)
class _Request:
    inputs: Inputs
    text: TextOptions
    options: TrainOptions
    run: RunOptions
    output: Path | None
    cluster: Any
    names: dict[str, str]

    def train(
        self, start: WarmStart | None, interrupts: Interrupts
    ) -> tuple[Model, Checkpoint | None]:
        options = start.suited(self.options) if start else self.options
        threads = self.run.threads or usable_cores()
        with (
            self._engines(threads) as make_engine,
            self._teacher(threads) as teacher,
            self._read(start) as corpus,
        ):
            names = (start.names if start else {}) | self.names
            if self.names:
                check_names(
                    self.names,
                    corpus.vocabulary.index | (start.index if start else {}),
                    corpus.rules,
                )
            distillation = Distillation.plan(teacher, corpus, options) if teacher else None
            own = distillation.own_options() if distillation else options
            recipe = defaults.resolve(own, corpus.vocabulary.counts, self.text.of_items)
            self._check_feasible(corpus, recipe, distillation)
            answers = distillation.ask(self.output, self.run) if distillation else None
            _announce(corpus, recipe, options, self.text)
            init = start.digest() if start else None
            checkpoint = self._checkpoint(corpus, recipe, init)
            runner = Runner(
                corpus, own, recipe, start, checkpoint, interrupts, make_engine, threads
            )
            # A run that stopped while the teacher was asked has no checkpoint of its training.
            has_begun = not distillation or (checkpoint is not None and checkpoint.path.exists())
            model = runner.train(self.run.resume and has_begun)
            model, fade = with_fade(model, corpus, start.fade if start and start.kept else None)
        model = start.finished(model) if start else model
        stored = self._stored_options(corpus, runner.recipe) | ({"fade": fade} if fade else {})
        if distillation and answers is not None:
            model = distillation.model(model, answers, threads)
            stored |= {"dim": model.dim, "teacher_budget": options.teacher_budget}
        if start and start.guessing_lengths:
            model = with_subwords(model, start.guessing_lengths, threads)
        model = with_names(model, names) if names else model
        facts = replace(
            model.facts, options=stored, tokens=corpus.tokens_read, digest=corpus.digest
        )
        return replace(model, facts=replace(facts, init=init)), checkpoint

    def _teacher(self, threads: int) -> AbstractContextManager[Teacher | None]:
        if self.options.teacher is None:
            return nullcontext()
        if self.text.of_items:
            raise OptionError(f"A {flag.teacher} knows words, and can say nothing of items' ids.")
        if self.text.stem:
            raise OptionError(f"A {flag.teacher} does not know stems. Use {flag.lemmas} instead.")
        return open_teacher(self.options.teacher, threads)

    def _engines(self, threads: int) -> AbstractContextManager[MakeEngine]:
        """A cluster is reached before the text is read, so that a wrong address fails at once."""
        if self.cluster in (None, ""):
            return nullcontext(partial(objective_of(self.options).engine, threads=threads))
        from w2v_cli.training.cluster.connection import cluster_engines

        return cluster_engines(self.cluster, self.options, threads)

    def _read(self, start: WarmStart | None) -> Corpus:
        inputs, is_taught = self.inputs, self.options.teacher is not None

        def rules_from(options: TextOptions) -> TextRules:
            asked = rules_for(options)
            return start.rules(asked) if start and not isinstance(inputs, TokenLists) else asked

        return read_corpus(
            inputs,
            self.text,
            rules_from=rules_from,
            default_min_count=defaults.taught_min_count
            if is_taught
            else defaults.default_min_count,
            keep=start.index if start else (),
            by_document=self.options.bootstrap,
            hold_out_last=self.options.hold_out_last,
            threads=self.run.threads,
        )

    def _check_feasible(
        self, corpus: Corpus, recipe: Recipe, distillation: Distillation | None
    ) -> None:
        if corpus.ids.size == 2 * corpus.tokens_kept:  # every word is followed by a break
            raise DataError(
                "The text has no pairs: no line keeps two words. Put a sentence or more on each "
                f"line, use {flag.context('paragraphs')}, or lower {flag.min_count}. A log of "
                f"events needs {flag.tokenizer('items')} and {flag.group_by}."
            )
        objective_of(recipe).check_cost(corpus.vocabulary.counts, recipe)
        options, words, on_cluster = self.options, len(corpus.vocabulary), bool(self.cluster)
        if options.bootstrap:
            check_documents(corpus)
        if self.run.memory_check:
            check_memory(words, corpus.ids.size, recipe, on_cluster, options.subwords, options.runs)
        if self.run.memory_check and distillation:
            distillation.check_memory(words)
        if self.output:
            check_disk(
                words,
                distillation.dim if distillation else recipe.dim,
                self.output,
                options.subwords,
                options.runs,
            )

    def _checkpoint(self, corpus: Corpus, recipe: Recipe, init: str | None) -> Checkpoint | None:
        options, stored = self.options, self._stored_options(corpus, recipe)
        identity = {
            "init": init,
            "runs": 1,
            "digest": corpus.digest,
            **stored,
            "release": __version__,
        }
        if options.bootstrap:
            identity["document_ends"] = zlib.crc32(corpus.document_ends.tobytes())
        if options.runs > 1:  # each run that has ended was blended with its spelling, or not
            identity |= {"subwords": options.subwords, "ngrams": str(options.lengths)}
        return Checkpoint(self.output, identity, self.run.checkpoint_every) if self.output else None

    def _stored_options(self, corpus: Corpus, recipe: Recipe) -> dict[str, Any]:
        text, used = self.text, objective_of(recipe).options_in_use(recipe)
        limits = {"min_count": corpus.min_count, "max_vocab": text.max_vocab}
        held_out = {"hold_out_last": True, "group_by": text.group_by, "order_by": text.order_by}
        stored = {**used, **limits, "context": text.context, **_run_options(self.options)}
        if self.options.init is not None and self.options.kept:
            stored["keep_old"] = self.options.kept
        return stored | held_out if self.options.hold_out_last else stored


def _announce(corpus: Corpus, recipe: Recipe, options: TrainOptions, text: TextOptions) -> None:
    shown = objective_of(recipe).options_in_use(recipe) | _run_options(options)
    what = " with the softmax" if shown.pop("loss_function", None) else ""
    arch, engine = shown.pop("arch"), shown.pop("engine")
    what += "" if options.teacher is None else ", to join to the teacher's vectors,"
    log.info(f"Training {arch}{what} on the {engine} engine with {as_flags(shown)}")
    if options.runs > 1 and options.init is not None:
        log.warning(
            f"All the runs start from {flag.init}, so they cannot show that model's own noise."
        )
    is_alone = options.teacher is None and options.init is None and not text.of_items
    if is_alone and corpus.tokens_read < _ENOUGH_TEXT:
        log.info(
            f"{corpus.tokens_read:,} words are too few for good neighbours, which take about a "
            f"million. Add text, learn from a {flag.teacher}, or go on from larger vectors with "
            f"{flag.init}."
        )


def _run_options(options: TrainOptions) -> dict[str, Any]:
    return {"runs": options.runs, "bootstrap": options.bootstrap} if options.runs > 1 else {}
