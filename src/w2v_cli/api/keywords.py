"""The keywords of each public function, for editors and type checkers.

These say only what a caller may pass. Defaults, bounds and help are in the `Options` groups, and
a test keeps the names in step.
"""

from collections.abc import Iterable
from typing import Literal, TypeAlias, TypedDict

from w2v_cli.api.options import PathLike

Words: TypeAlias = str | Iterable[str]
Auto: TypeAlias = Literal["auto"] | None


class ReadingKeywords(TypedDict, total=False):
    config: PathLike | None
    encoding: str


class TextKeywords(ReadingKeywords, total=False):
    tokenizer: str
    keep_case: bool
    language: str | None
    strip_accents: bool
    markup: str
    header: bool
    metadata: PathLike | None
    group_by: str | None
    order_by: str | None
    column: str | None
    id_column: str | None
    where: Words
    documents: str | None
    context: str
    stopwords: PathLike | Iterable[PathLike] | None
    phrases: PathLike | None
    min_count: int | Auto
    max_vocab: int | None


class PictureKeywords(TypedDict, total=False):
    title: str | None
    size: str | None
    dpi: int


class PlotKeywords(PictureKeywords, total=False):
    plot: PathLike | None


class SubwordKeywords(TypedDict, total=False):
    subwords: bool
    ngrams: str | None


class TrainKeywords(TextKeywords, SubwordKeywords, PlotKeywords, total=False):
    dim: int | None
    neg: int | Auto
    window: int | Auto
    loss: str
    x_max: float | Auto
    epochs: int | Auto
    lr: float | Auto
    min_lr: float | Auto
    sample: float | Auto
    sample_rule: str
    noise_power: float
    fixed_window: bool
    arch: str
    center: bool | Auto
    seed: int
    engine: str
    shards: int | Auto
    round_size: int | Auto
    init: PathLike | None
    hold_out_last: bool
    runs: int
    bootstrap: bool
    threads: int | Auto
    resume: bool
    checkpoint_every: float | Auto
    memory_check: bool


class CountingKeywords(TextKeywords, PlotKeywords, total=False):
    output: PathLike | None
    counts: PathLike | None
    svd: int | Literal["off"] | None
    svd_power: float | Auto
    seed: int
    memory_check: bool
    matrix: bool
    show: str | None
    axes: Words
    words: Words
    top: int | None


class TfidfKeywords(CountingKeywords, total=False):
    scheme: str
    stem: str | None
    k1: float
    b: float
    prior: float | Auto
    idf: bool


class PpmiKeywords(CountingKeywords, total=False):
    window: int
    alpha: float
    add_k: float
    shift: float
    min_pair_count: int | Auto
    columns: Words


class EmbedKeywords(TextKeywords, total=False):
    output: PathLike | None
    weighting: str
    whiten: bool


class ConcordanceKeywords(TextKeywords, PlotKeywords, total=False):
    near: str | None
    window: int
    width: int
    count: bool
    top: int | None


class ExploreKeywords(TextKeywords, total=False):
    frequent: int | Auto
    title: str | None


class PhrasesKeywords(TextKeywords, total=False):
    threshold: float
    top: int | None


class SimilarKeywords(ReadingKeywords, total=False):
    all: bool
    to: Words | None
    plus: Words
    minus: Words
    contexts: bool
    among: PathLike | Iterable[str] | None
    min_score: float | None
    odd_one_out: bool
    next: bool
    top: int | None


class AnalogyKeywords(ReadingKeywords, total=False):
    method: str
    keep_inputs: bool
    top: int | None


class PcaKeywords(ReadingKeywords, PictureKeywords, total=False):
    components: int
    neighbors: int
    pairs: bool
    frequent: int
    unit: bool
    origin: bool
    method: str
    stopwords: PathLike | Iterable[PathLike] | None


class ClustersKeywords(ReadingKeywords, PlotKeywords, total=False):
    k: int | Auto
    words: PathLike | list[str] | None
    frequent: int | Auto
    stopwords: PathLike | Iterable[PathLike] | None
    seed: int
    top: int | None


class EvalKeywords(TextKeywords, total=False):
    whiten: bool
    next_item: bool
    method: str
    limit: int | Literal["all"] | None


class DriftKeywords(ReadingKeywords, PlotKeywords, total=False):
    measure: str | None
    min_count: int
    neighbors: int | Auto


class WeatKeywords(ReadingKeywords, total=False):
    permutations: int
    seed: int


class ScoreKeywords(ReadingKeywords, PlotKeywords, total=False):
    against: PathLike | None
    column: str | None
    where: Words
    seed: int


class PairsKeywords(TypedDict, total=False):
    config: PathLike | None
    word: str | None
    window: int
    neg: int
    noise_power: float
    seed: int


class NoiseKeywords(TextKeywords, total=False):
    counts: PathLike | None
    noise_power: float
    sample: float | Auto
    sample_rule: str
    top: int | None


class StepKeywords(ReadingKeywords, total=False):
    negatives: Words
    lr: float | Auto
    seed: int


class DebiasKeywords(TypedDict, total=False):
    config: PathLike | None
    output: PathLike | None


class ConvertKeywords(ReadingKeywords, SubwordKeywords, total=False):
    limit: int | Literal["all"] | None
    header: bool
    underscores: bool
    dtype: str | None
    vectors_only: bool
