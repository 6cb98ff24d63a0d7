"""`explain_*`: the steps of training. Each returns rows, which also have a `formula`."""

from pathlib import Path
from typing import Annotated

import numpy as np

from w2v_cli.base.errors import OptionError, UnknownWordError
from w2v_cli.base.messages import as_flags, did_you_mean, flag, log
from w2v_cli.base.options import NotWith, Option, Options, word_list
from w2v_cli.counting.table import read_counts
from w2v_cli.explain import formulas
from w2v_cli.explain.formulas import Explained
from w2v_cli.jobs.chosen_words import words_of
from w2v_cli.jobs.inputs import CorpusLike, ModelLike, inputs_of, model_of
from w2v_cli.jobs.job import job
from w2v_cli.jobs.options import Seed, Top
from w2v_cli.model.lookup import RowFinder, checked_word
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.text.choosing import rules_for
from w2v_cli.reading.text.options import Encoding, RunningText
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.training.defaults import default_min_count, default_sample
from w2v_cli.training.options import NoisePower, SampleRuleOption, SampleThreshold

MAX_TEXT = 10_000
"""Characters that `explain pairs` takes."""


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
    shape = (settings.window, settings.neg, settings.noise_power, settings.seed)
    return formulas.pairs_of(lines, word, *shape)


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
    return formulas.noise_of(vocabulary, power, sample, rule, settings.top)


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
        negatives = formulas.draw_negatives(counts, power, neg, pair, random)
    rate = settings.lr or trained.lr
    log.info(f"One step for {opened.words[pair[0]]!r} at {flag.lr(rate)}")
    return formulas.step_of(opened, pair[0], pair[1], negatives, rate)


@job
def explain_cosine(model: ModelLike, a: str, b: str, *, encoding: Encoding = "utf-8") -> Explained:
    """The cosine of two words, with the dot product and the lengths that it comes from."""
    opened = model_of(model, encoding)
    row = RowFinder(opened.with_guesses(map(checked_word, (a, b))), zero_allowed=False)
    return formulas.cosine_of(row.model, row(a), row(b))
