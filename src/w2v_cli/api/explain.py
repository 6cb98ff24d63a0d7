"""`explain_*`: the steps of training. Each returns rows, which also have a `formula`."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeAlias, Unpack

import numpy as np

from w2v_cli.api.answers import RowFinder
from w2v_cli.api.asked import checked_word
from w2v_cli.api.corpus import CorpusLike, inputs_of
from w2v_cli.api.job import job
from w2v_cli.api.keywords import NoiseKeywords, PairsKeywords, ReadingKeywords, StepKeywords
from w2v_cli.api.options import Reading, Top, split_at_commas
from w2v_cli.api.vectors import ModelLike, model_of
from w2v_cli.corpus.reading import read_corpus
from w2v_cli.counting.table import read_counts
from w2v_cli.errors import DataError, OptionError, UnknownWordError, did_you_mean
from w2v_cli.options import Option, Options, as_flags
from w2v_cli.text.choosing import rules_for
from w2v_cli.text.options import TextOptions
from w2v_cli.text.tokens import TextRules
from w2v_cli.training import explanations
from w2v_cli.training.defaults import default_min_count, default_sample
from w2v_cli.training.explanations import Cosine, Explained, LabelledPair, NoiseRow, StepRow
from w2v_cli.training.options import NoisePower, SampleRuleOption, SampleThreshold, Seed

__all__ = ["Cosine", "Explained", "LabelledPair", "NoiseRow", "StepRow"]
log = logging.getLogger(__name__)
MAX_TEXT = 10_000
"""Characters that `explain pairs` takes."""

Negatives: TypeAlias = Annotated[
    tuple[str, ...], Option("Left out, they are drawn as in training.", metavar="A,B,C")
]


@dataclass(frozen=True, kw_only=True)
class PairsOptions(Options):
    word: Annotated[str | None, Option("Show only this word's pairs.")] = None
    window: Annotated[int, Option("Context words on each side.", low=1, high=100)] = 5
    neg: Annotated[int, Option("Negatives for each pair.", low=0, high=100)] = 5
    noise_power: NoisePower = 0.75
    seed: Seed = 1


@dataclass(frozen=True, kw_only=True)
class NoiseOptions(Options):
    counts: Annotated[
        Path | None, Option("Start from a table of words and counts.", metavar="TABLE.csv")
    ] = None
    noise_power: NoisePower = 0.75
    sample: SampleThreshold = None
    sample_rule: SampleRuleOption = "word2vec"
    top: Top = 10


@dataclass(frozen=True, kw_only=True)
class StepOptions(Reading):
    negatives: Negatives = ()
    lr: Annotated[
        float | None, Option("Auto: the model's first rate.", above=0, high=10**6, none="auto")
    ] = None
    seed: Seed = 1


@job("explain", PairsOptions, shell_keys="text format")
def explain_pairs(text: str, **options: Unpack[PairsKeywords]) -> Explained[LabelledPair]:
    """The positive pairs of a short text, over the whole window, each with its negatives."""
    settings, rules = PairsOptions.pick(options), TextRules()
    if len(checked_word(text)) > MAX_TEXT:
        raise OptionError(f"The text is over the limit of {MAX_TEXT:,} characters.")
    lines = [rules.split(line) for line in text.splitlines()]
    word = None if settings.word is None else rules.normalise(settings.word)
    tokens = [token for line in lines for token in line]
    if word is not None and word not in tokens:
        raise UnknownWordError(f"{word[:80]!r} is not in the text.{did_you_mean(word, tokens)}")
    shape = (settings.window, settings.neg, settings.noise_power, settings.seed)
    return explanations.pairs_of(lines, word, *shape)


@job("explain", NoiseOptions, TextOptions, shell_keys="corpus")
def explain_noise(
    corpus: CorpusLike | None = None, **options: Unpack[NoiseKeywords]
) -> Explained[NoiseRow]:
    """Each word's share of the text and of the negatives, and its chance to survive subsampling."""
    settings, text = NoiseOptions.pick(options), TextOptions.pick(options)
    if settings.counts and corpus is None:
        vocabulary = read_counts(settings.counts, text, rules_for(text)).vocabulary
    elif corpus is not None and not settings.counts:
        with read_corpus(inputs_of(corpus), text, default_min_count=default_min_count) as read:
            vocabulary = read.vocabulary
    else:
        raise OptionError("Give either a CORPUS or --counts TABLE.csv. --help shows an example.")
    sample = default_sample(len(vocabulary)) if settings.sample is None else settings.sample
    power, rule = settings.noise_power, settings.sample_rule
    log.info(f"With {as_flags({'noise_power': power, 'sample': sample, 'sample_rule': rule})}")
    return explanations.noise_of(vocabulary, power, sample, rule, settings.top)


@job("explain", StepOptions, shell_keys="model word context")
def explain_step(
    model: ModelLike, word: str, context: str, **options: Unpack[StepKeywords]
) -> Explained[StepRow]:
    """One step of skip-gram with negative sampling. The model is not changed."""
    settings = StepOptions.pick(options)
    opened = model_of(model, settings.encoding)
    if opened.contexts is None:
        raise DataError("A step needs output vectors, which only a model from `w2v train` has.")
    trained = opened.facts.options
    if "neg" not in trained:
        log.warning("This model was not trained with negatives, so it never took such a step.")
    pair = [opened.row(checked_word(each)) for each in (word, context)]
    negatives = [opened.row(each) for each in split_at_commas(settings.negatives)]
    if pair[1] in negatives:
        raise OptionError(f"{context[:80]!r} is the context, so it cannot be one of --negatives.")
    if not negatives:
        counts, random = opened.vocabulary.estimated_counts(), np.random.default_rng(settings.seed)
        power, neg = trained.get("noise_power", 0.75), trained.get("neg", 5)
        negatives = explanations.draw_negatives(counts, power, neg, pair, random)
    rate = settings.lr or trained.get("lr", 0.025)
    log.info(f"One step for {opened.words[pair[0]]!r} at --lr {rate:g}")
    return explanations.step_of(opened, pair[0], pair[1], negatives, rate)


@job("explain", Reading, shell_keys="a b")
def explain_cosine(
    model: ModelLike, a: str, b: str, **options: Unpack[ReadingKeywords]
) -> Explained[Cosine]:
    """The cosine of two words, with the dot product and the lengths that it comes from."""
    opened = model_of(model, Reading.pick(options).encoding)
    row = RowFinder(opened.with_guesses(map(checked_word, (a, b))), zero_allowed=False)
    return explanations.cosine_of(row.model, row(a), row(b))
