"""`explain_*`: the steps of training, laid out for a student. Each calls the code that trains."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError, OptionError, UnknownWordError
from w2v_cli.base.messages import as_flags, did_you_mean, flag, log, some_of
from w2v_cli.base.options import NotWith, Option, Options, word_list
from w2v_cli.counting.table import read_counts
from w2v_cli.jobs.chosen_words import words_of
from w2v_cli.jobs.inputs import CorpusLike, ModelLike, inputs_of, model_of
from w2v_cli.jobs.job import job
from w2v_cli.jobs.notebooks import preformatted
from w2v_cli.jobs.options import Seed, Top
from w2v_cli.jobs.results import Cells, Rows
from w2v_cli.model.lookup import RowFinder, checked_word
from w2v_cli.model.matrices import inverse_norms, row_products
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import best
from w2v_cli.model.storage import stored
from w2v_cli.model.subsampling import keep_probabilities
from w2v_cli.reading.corpus.chunks import BREAK
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.text.choosing import rules_for
from w2v_cli.reading.text.options import Encoding, RunningText
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.training.defaults import default_min_count, default_sample
from w2v_cli.training.engines.reference import Example, descend, log_sigmoid, windows
from w2v_cli.training.noise import noise_distribution
from w2v_cli.training.options import NoisePower, SampleRuleOption, SampleThreshold
from w2v_cli.training.sampling import Sample

MAX_TEXT = 10_000
"""Characters that `explain pairs` takes."""


class Explained(Rows):
    """Rows, with the formula behind them as lines in which the numbers are filled in."""

    def __init__(self, columns: str, rows: Iterable[Cells], formula: Sequence[str]) -> None:
        super().__init__(columns.split(), rows)
        self.formula = list(formula)

    def _html(self) -> str:
        return super()._html() + preformatted(self.formula)


class PairsOptions(Options):
    word: Annotated[str | None, Option("Show only this word's pairs.")] = None
    window: Annotated[int, Option("Context words on each side.", low=1, high=100)] = 5
    neg: Annotated[int, Option("Negatives for each pair.", low=0, high=100)] = 5
    noise_power: Annotated[NoisePower, NotWith("neg=0")] = 0.75
    seed: Annotated[Seed, NotWith("neg=0")] = 1


class NoiseOptions(Options):
    counts: Annotated[
        Path | None, Option("Start from a table of words and counts.", metavar="TABLE.csv")
    ] = None
    noise_power: NoisePower = 0.75
    sample: SampleThreshold = None
    sample_rule: Annotated[SampleRuleOption, NotWith("sample=0")] = "word2vec"
    top: Top = 10


class StepOptions(Options):
    negatives: Annotated[
        tuple[str, ...], word_list("Left out, they are drawn as in training.")
    ] = ()
    lr: Annotated[
        float | None, Option("Auto: the model's first rate.", above=0, high=10**6, none="auto")
    ] = None
    seed: Annotated[Seed, NotWith("negatives")] = 1
    encoding: Encoding = "utf-8"


@job
def explain_pairs(text: str, *, settings: PairsOptions) -> Explained:
    """The positive pairs of a short text, over the whole window, each with its negatives."""
    rules = TextRules()
    if len(checked_word(text)) > MAX_TEXT:
        raise OptionError(f"The text is over the limit of {MAX_TEXT:,} characters.")
    lines = [rules.split(line) for line in text.splitlines()]
    word = None if settings.word is None else rules.normalise(settings.word)
    tokens = [token for line in lines for token in line]
    if word is not None and word not in tokens:
        raise UnknownWordError(f"{word[:80]!r} is not in the text.{did_you_mean(word, tokens)}")
    window, neg, power = settings.window, settings.neg, settings.noise_power
    words, random = list(dict.fromkeys(tokens)), np.random.default_rng(settings.seed)
    index = {each: row for row, each in enumerate(words)}
    ids = np.array(
        [id for line in lines for id in (BREAK, *map(index.__getitem__, line))] + [BREAK]
    )
    is_centre = ids >= 0 if word is None else ids == index[word]
    counts, rows = np.bincount(ids[ids >= 0]), []
    for centre, contexts in windows(Sample(ids, np.where(is_centre, window, 0))):
        for context in contexts:
            rows.append((words[centre], words[context], 1))
            negatives = draw_negatives(counts, power, neg, [centre, context], random)
            rows += [(words[centre], words[negative], 0) for negative in negatives]
    if not rows:
        raise DataError("The text has no pairs. Give a line with two words or more.")
    positives = len(rows) // (1 + neg)
    formula = [
        f"Label 1: each word within {window} of the word, which makes {positives:,} pairs.",
        f"Label 0: {neg} for each pair × {positives:,} = {neg * positives:,} negatives, "
        f"drawn in proportion to count^{power:g}.",
    ]
    return Explained("word context label", rows, formula)


def draw_negatives(
    counts: Ints, power: float, neg: int, pair: list[int], random: np.random.Generator
) -> list[int]:
    """Training wastes a draw of the context. For clarity, neither word of the pair is drawn."""
    if not neg:
        return []
    noise = noise_distribution(counts, power)
    noise[pair] = 0
    if not noise.any():
        raise DataError("There is no other word to draw as a negative. Give a longer text.")
    negatives: list[int] = random.choice(len(noise), neg, p=noise / noise.sum()).tolist()
    return negatives


@job
def explain_noise(
    corpus: CorpusLike | None = None, *, settings: NoiseOptions, text: RunningText
) -> Explained:
    """Each word's share of the text and of the negatives, and its chance to survive subsampling."""
    if settings.counts and corpus is None:
        vocabulary = read_counts(settings.counts, text, rules_for(text)).vocabulary
    elif corpus is not None and not settings.counts:
        with read_corpus(inputs_of(corpus), text, default_min_count=default_min_count) as read:
            vocabulary = read.vocabulary
    else:
        raise OptionError(f"Give either a corpus or a table of {flag.counts}.")
    sample = default_sample(len(vocabulary)) if settings.sample is None else settings.sample
    power, rule = settings.noise_power, settings.sample_rule
    log.info(f"With {as_flags({'noise_power': power, 'sample': sample, 'sample_rule': rule})}")
    counts, total = vocabulary.counts, int(vocabulary.counts.sum())
    noise, keep = noise_distribution(counts, power), keep_probabilities(counts, sample, rule)
    p, rows = counts / total, best(counts.astype(float), settings.top)
    ratio = f"{sample:g} / {p[0]:.4g}"
    kept = f"min(1, √({ratio})" + (f" + {ratio})" if rule == "word2vec" else ")")
    formula = [
        f"For {vocabulary.words[0]!r}:",
        f"p       = count / tokens = {counts[0]} / {total} = {p[0]:.4f}",
        f"p_noise = count^α / Σ count^α = {counts[0]}^{power:g} / "
        f"{(counts.astype(float) ** power).sum():.4f} = {noise[0]:.4f}",
        f"p_keep  = {kept} = {keep[0]:.4f}" if sample else f"p_keep  = 1, with {flag.sample(0)}",
    ]
    words = [vocabulary.words[row] for row in rows]
    columns = (column[rows].tolist() for column in (counts, p, noise, keep))
    return Explained("word count p p_noise p_keep", zip(words, *columns, strict=True), formula)


@job
def explain_step(model: ModelLike, word: str, context: str, *, settings: StepOptions) -> Explained:
    """One step of skip-gram with negative sampling. The model is not changed."""
    opened = model_of(model, settings.encoding)
    if opened.contexts is None:
        raise opened.no_contexts("A step")
    trained = opened.contexts.trained
    if trained.neg is None:
        log.warning("This model was not trained with negatives, so it never took such a step.")
    pair = [opened.row(checked_word(each)) for each in (word, context)]
    negatives = list(
        map(opened.row, words_of(settings.negatives, settings.encoding, opened, patterns=False))
    )
    if pair[1] in negatives:
        raise OptionError(
            f"{context[:80]!r} is the context, so it cannot be one of {flag.negatives}."
        )
    if not negatives:
        counts, random = opened.vocabulary.estimated_counts(), np.random.default_rng(settings.seed)
        power, neg = 0.75 if trained.noise_power is None else trained.noise_power, trained.neg or 5
        negatives = draw_negatives(counts, power, neg, pair, random)
    rate = settings.lr or trained.lr
    log.info(f"One step for {opened.words[pair[0]]!r} at {flag.lr(rate)}")
    return step_of(opened, pair[0], pair[1], negatives, rate)


def step_of(model: Model, word: int, context: int, negatives: list[int], rate: float) -> Explained:
    """One step on copies of the rows. `gradient` is that of the loss with respect to `dot`."""
    assert model.contexts
    rows, places = np.unique([context, *negatives], return_inverse=True)
    v, u = model.as_trained([word]).astype(float), model.contexts.vectors[rows].astype(float)
    labels, dots = np.arange(len(places)) == 0, u[places] @ v[0]
    sigmoids, losses = np.exp(log_sigmoid(dots)), -log_sigmoid(np.where(labels, dots, -dots))
    loss = descend(v, u, Example([0], places[0]), places[1:], rate)
    columns = (labels.astype(int), dots, sigmoids, losses, sigmoids - labels, u[places] @ v[0])
    names = [model.words[row] for row in (context, *negatives)]
    terms = [f"−log σ({dots[0]:.4f})", *(f"− log σ({-dot:.4f})" for dot in dots[1:])]
    formula = [
        f"loss     = {' '.join(terms)} = {loss:.4f}",
        f"gradient = σ(dot) − label = {sigmoids[0]:.4f} − 1 = {sigmoids[0] - 1:.4f}, "
        f"for {names[0]!r}",
        f"Each u moves by −{rate:g} × gradient × v, and v by −{rate:g} × Σ gradient × u.",
    ]
    cells = zip(names, *(column.tolist() for column in columns), strict=True)
    step = Explained("word label dot sigmoid loss gradient dot_after", cells, formula)
    _explain_wrong_ways(step)
    return step


def _explain_wrong_ways(rows: Rows) -> None:
    wrong = {row.word: row.label for row in rows if (row.dot_after - row.dot) * row.gradient > 0}
    for label, moved in ((0, "closer, though a negative"), (1, "away, though the context")):
        if names := [repr(word) for word in wrong if wrong[word] == label]:
            log.info(
                f"Moved {moved}: {some_of(names)}. Its own u went the right way, but v follows "
                "the sum of all the rows' gradients, and the others outweighed this one."
            )


@job
def explain_cosine(model: ModelLike, a: str, b: str, *, encoding: Encoding = "utf-8") -> Explained:
    """The cosine of two words, with the dot product and the lengths that it comes from."""
    opened = model_of(model, encoding)
    row = RowFinder(opened.with_guesses(map(checked_word, (a, b))), zero_allowed=False)
    first, second = (row.model.take([row(word)]).astype(float) for word in (a, b))
    dot = float(row_products(first, second)[0])
    cosine = float(stored(first).cosines(second)[0, 0])
    length_a, length_b = (float(1 / inverse_norms(each)[0]) for each in (first, second))
    degrees = float(np.degrees(np.arccos(cosine)))
    formula = [
        f"cosine  = a·b / (|a| |b|) = {dot:.4f} / ({length_a:.4f} × {length_b:.4f}) = {cosine:.4f}",
        f"degrees = arccos({cosine:.4f}) = {degrees:.1f}",
    ]
    cells = (dot, length_a, length_b, cosine, degrees)
    return Explained("dot length_a length_b cosine degrees", [cells], formula)
