"""`train`: vectors learned from text."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from w2v_cli.base.errors import OptionError
from w2v_cli.base.memory import size_of
from w2v_cli.base.messages import flag, log
from w2v_cli.figures.drawing import Picture, drawing
from w2v_cli.items.fading import with_fade
from w2v_cli.items.naming import NamesTable, check_names, read_names, with_names
from w2v_cli.jobs.inputs import CorpusLike, inputs_of
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.notebooks import progress_bar
from w2v_cli.jobs.options import Output, Plotting
from w2v_cli.model.model import Model
from w2v_cli.reading.corpus.reading import Corpus
from w2v_cli.reading.text.options import TrainingText
from w2v_cli.training import defaults
from w2v_cli.training.checkpoint import Checkpoint, claim
from w2v_cli.training.interrupts import Interrupts
from w2v_cli.training.objectives.choosing import objective_of
from w2v_cli.training.options import Recipe, RunOptions, TrainOptions
from w2v_cli.training.request import Request
from w2v_cli.training.runner import Runner
from w2v_cli.training.subwords import with_subwords
from w2v_cli.training.teacher.distillation import Distillation, answers_path
from w2v_cli.training.updating.earlier import Earlier
from w2v_cli.training.updating.inheriting import go_on_from, guessing_lengths
from w2v_cli.training.updating.merging import restored
from w2v_cli.vectors import WordVectors


class LossPlot(Plotting):
    def __post_init__(self) -> None:
        if str(self.size).isdecimal():  # as in gensim before 4.0, and the C tool
            raise OptionError(
                f"{flag.size} is a plot's size. For the vectors' length, use {flag.dim}."
            )
        super().__post_init__()


@job
def train(
    corpus: CorpusLike | None = None,
    *,
    output: Output = None,
    options: TrainOptions,
    names: NamesTable = None,
    text: TrainingText,
    run: RunOptions,
    plotting: LossPlot,
) -> WordVectors:
    """Train word2vec or GloVe on a path, some paths, or an iterable of token lists.

    A `config` may name the corpus instead, as "demo" does. With an `output`, the model is saved
    there and checkpoints are kept beside it. `init` may be a model, `cluster` a
    `distributed.Client`, and `teacher` a function from a list of strings to a matrix.
    In a notebook there is a progress bar, unless `progress=False`.
    """
    if corpus is None:
        raise TypeError("train(): give a corpus, or a config that names one, such as 'demo'.")
    inputs = inputs_of(corpus)
    check_outputs([inputs, text, options, names], model=output, plot=plotting.plot)
    if run.resume and not output:
        raise OptionError("resume needs the output beside which the checkpoint lies.")
    earlier, interrupts = None, Interrupts()
    if options.init is not None:
        earlier, text, options = go_on_from(options.init, text, options)
    objective_of(options)  # a loss that does not suit the architecture is refused at once
    item_names = read_names(names, text.encoding) if names else {}

    with ExitStack() as stack:
        stack.enter_context(progress_bar())
        if output:
            stack.enter_context(interrupts.handled())
            stack.enter_context(claim(output))
        model, checkpoint = _learn(
            Request(inputs, text, options, run, output, earlier), item_names, interrupts
        )
        del earlier  # Windows cannot replace a file that is still mapped
        if checkpoint:
            checkpoint.finish(model)
        if output and options.teacher is not None:
            answers_path(output).unlink(missing_ok=True)
    if output:
        size = size_of(output.stat().st_size)
        log.info(f"Wrote {output}: {len(model.words):,} words × {model.dim}, {size}.")
    if plotting.picture:
        plot_loss(model.facts.loss or (), plotting.picture)
    return WordVectors(model)


def _learn(
    request: Request, names: dict[str, str], interrupts: Interrupts
) -> tuple[Model, Checkpoint | None]:
    """Read, choose the recipe, fit, and then take each step from one model to the next."""
    options, earlier, threads = request.options, request.earlier, request.threads
    with request.cluster() as cluster, request.teacher() as teacher, request.read() as corpus:
        names = _all_names(names, corpus, earlier)

        distillation = Distillation.plan(teacher, corpus, options) if teacher else None
        own = distillation.own_options() if distillation else options
        recipe = defaults.resolve(own, corpus.vocabulary.counts, request.text.of_items)
        request.check_feasible(corpus, recipe, distillation)
        answers = distillation.ask(request.output, request.run.resume) if distillation else None
        request.announce(corpus, recipe)

        checkpoint = request.checkpoint(corpus, recipe)
        # A run that stopped while the teacher was asked has no checkpoint of its training.
        has_begun = not distillation or (checkpoint is not None and checkpoint.path.exists())
        runner = Runner(corpus, own, recipe, earlier, checkpoint, interrupts, cluster, threads)
        model = runner.train(request.run.resume and has_begun)
        model = with_fade(model, corpus, earlier.model if earlier and earlier.kept else None)

    if earlier:
        model = restored(model, earlier)
    if distillation and answers is not None:
        model = distillation.model(model, answers, threads)
    if earlier and (lengths := guessing_lengths(earlier, options)):
        model = with_subwords(model, lengths, threads)
    if names:
        model = with_names(model, names)
    return _with_facts(model, request, corpus, runner.recipe), checkpoint


def _all_names(given: dict[str, str], corpus: Corpus, earlier: Earlier | None) -> dict[str, str]:
    old = earlier.model if earlier else None
    if given:
        check_names(
            given, corpus.vocabulary.index | (old.vocabulary.index if old else {}), corpus.rules
        )
    return (old.names.of if old and old.names else {}) | given


def _with_facts(model: Model, request: Request, corpus: Corpus, recipe: Recipe) -> Model:
    options = request.stored_options(corpus, recipe)
    if model.contexts and model.contexts.trained.fade:
        options["fade"] = model.contexts.trained.fade
    if request.options.teacher is not None:
        options |= {"dim": model.dim, "teacher_budget": request.options.teacher_budget}
    init = request.earlier.digest if request.earlier else None
    facts = replace(
        model.facts, options=options, tokens=corpus.tokens_read, digest=corpus.digest, init=init
    )
    return replace(model, facts=facts)


def plot_loss(losses: Sequence[float], picture: Picture) -> None:
    """Draw the loss of each epoch, the first being epoch 1."""
    with drawing(picture, size=(7, 4.5)) as axes:
        axes.set(xlabel="epoch", ylabel="mean loss of an example")
        axes.plot(range(1, len(losses) + 1), losses, marker="o" if len(losses) <= 50 else "")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        axes.grid()
