# Written by `make docs`. Do not edit.
# mypy: disable-error-code="overload-overlap"

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack, overload

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError as DataError
from w2v_cli.base.errors import OptionError as OptionError
from w2v_cli.base.errors import UnknownWordError as UnknownWordError
from w2v_cli.base.errors import W2VError as W2VError
from w2v_cli.base.progress import OnProgress
from w2v_cli.bias.scores import BiasScores
from w2v_cli.bias.weat import Weat
from w2v_cli.change.most_changed import Change
from w2v_cli.change.trajectories import Stage
from w2v_cli.documents.embed import TextsLike
from w2v_cli.documents.judging import RankingScore
from w2v_cli.documents.search import Hit, Match, Paths, QuotedHit, QuotedMatch
from w2v_cli.evaluation.scores import Score
from w2v_cli.explain.formulas import Cosine, Explained, LabelledPair, NoiseRow, StepRow
from w2v_cli.figures.drawing import Axes
from w2v_cli.jobs.inputs import CorpusLike, LoadedModel, ModelLike, ModelsLike
from w2v_cli.jobs.options import PathLike, Words
from w2v_cli.jobs.results import OnError, Rows
from w2v_cli.maps.clusters import Member
from w2v_cli.maps.pca import Components
from w2v_cli.passages.uses import Passage, Usage
from w2v_cli.queries.answers import Answer
from w2v_cli.queries.weights import WeightedWords
from w2v_cli.reading.specs import SpecLike
from w2v_cli.reading.text.phrase_file import Phrase
from w2v_cli.training.options import TeacherFunction
from w2v_cli.vectors import WordVectors as WordVectors
from w2v_cli.vectors import from_arrays as from_arrays
from w2v_cli.vectors import load as load

__version__: str
_TOPICS: dict[str, dict[str, list[str]]]
_COMMANDS: dict[str, list[str]]

class _Reading(TypedDict, total=False):
    tokenizer: str
    keep_case: bool
    language: str | None
    strip_accents: bool
    lemmas: str | None
    stem: str | None
    encoding: str
    markup: str
    header: bool
    column: str | None
    id_column: str | None
    where: str | Iterable[str]
    metadata: PathLike | None
    group_by: str | None
    bin: int | None
    order_by: str | None
    documents: str | None
    context: str
    stopwords: PathLike | Iterable[PathLike] | None
    phrases: PathLike | None
    min_count: int | Literal["auto"] | None
    max_vocab: int | None

def analogy(
    model: ModelLike,
    *words: str | Iterable[Sequence[str]],
    on_error: OnError | None = None,
    method: str = "add",
    keep_inputs: bool = False,
    top: int | Literal["all"] | None = 10,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Rows[Answer]: ...
def bias_score(
    models: ModelsLike,
    spec: SpecLike,
    *,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    against: PathLike | None = None,
    column: str | None = None,
    where: str | Iterable[str] = (),
    seed: int = 0,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> BiasScores: ...
def clusters(
    model: ModelLike,
    word: Words = (),
    *,
    words: PathLike | list[str] | None = None,
    encoding: str = "utf-8",
    k: int | Literal["auto"] | None = None,
    frequent: int | Literal["auto"] | None = None,
    stopwords: PathLike | Iterable[PathLike] | None = None,
    seed: int = 0,
    top: int | Literal["all"] | None = None,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Rows[Member]: ...
def compare(
    model: ModelLike,
    corpus: CorpusLike,
    *,
    on_error: OnError | None = None,
    word: str | Iterable[str] = (),
    by: str | None = None,
    distinctive: bool = False,
    to: str | Iterable[str] = (),
    passages: bool = False,
    test: bool = False,
    control: str | Iterable[str] = (),
    shuffle_by: str | None = None,
    width: int = 60,
    seed: int = 1,
    top: int | Literal["all"] | None = 10,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Any]: ...
@overload
def concordance(
    query: str,
    corpus: CorpusLike,
    *,
    count: Literal[True],
    also: str | Iterable[str] = (),
    near: str | None = None,
    window: int = 5,
    width: int = 40,
    top: int | Literal["all"] | None = 10,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Usage]: ...
@overload
def concordance(
    query: str,
    corpus: CorpusLike,
    *,
    count: Literal[False] = False,
    also: str | Iterable[str] = (),
    near: str | None = None,
    window: int = 5,
    width: int = 40,
    top: int | Literal["all"] | None = 10,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Passage]: ...
@overload
def concordance(
    query: str,
    corpus: CorpusLike,
    *,
    also: str | Iterable[str] = (),
    near: str | None = None,
    window: int = 5,
    width: int = 40,
    count: bool = False,
    top: int | Literal["all"] | None = 10,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Any]: ...
def convert(
    model: ModelLike,
    output: PathLike,
    *,
    encoding: str = "utf-8",
    limit: int | Literal["all"] | None = None,
    header: bool = True,
    underscores: bool = False,
    dtype: str | None = None,
    vectors_only: bool = False,
    normalize: bool = False,
    index: bool = False,
    layout: str | None = None,
    subwords: bool = False,
    ngrams: str | None = None,
    names: PathLike | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> WordVectors: ...
def debias(
    model: ModelLike,
    spec: SpecLike,
    *,
    encoding: str = "utf-8",
    output: PathLike | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> WordVectors: ...
def drift(
    models: ModelsLike,
    top: int | None = 10,
    *,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    measure: str | None = None,
    min_count: int = 20,
    neighbors: int | Literal["auto"] | None = None,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Rows[Change]: ...
def embed(
    model: ModelLike,
    texts: TextsLike | PathLike | Iterable[os.PathLike[str]],
    *,
    weighting: str = "sif",
    whiten: bool = False,
    output: PathLike | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Floats: ...
def evaluate(
    models: ModelsLike,
    *benchmarks: PathLike,
    method: str = "add",
    limit: int | Literal["all"] | None = 30000,
    whiten: bool = False,
    next_item: bool = False,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Score]: ...
def explain_cosine(
    model: ModelLike,
    a: str,
    b: str,
    *,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Explained[Cosine]: ...
def explain_noise(
    corpus: CorpusLike | None = None,
    *,
    counts: PathLike | None = None,
    noise_power: float = 0.75,
    sample: float | Literal["auto"] | None = None,
    sample_rule: str = "word2vec",
    top: int | Literal["all"] | None = 10,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Explained[NoiseRow]: ...
def explain_pairs(
    text: str,
    *,
    word: str | None = None,
    window: int = 5,
    neg: int = 5,
    noise_power: float = 0.75,
    seed: int = 1,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Explained[LabelledPair]: ...
def explain_step(
    model: ModelLike,
    word: str,
    context: str,
    *,
    encoding: str = "utf-8",
    negatives: str | Iterable[str] = (),
    lr: float | Literal["auto"] | None = None,
    seed: int = 1,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Explained[StepRow]: ...
def explore(
    models: ModelsLike,
    output: PathLike,
    *,
    corpus: CorpusLike | None = None,
    frequent: int | Literal["auto"] | None = None,
    include: PathLike | Iterable[PathLike] = (),
    names: PathLike | None = None,
    keep: str | Iterable[str] = (),
    title: str | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Path: ...
def info(
    model: ModelLike,
    *,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> dict[str, Any]: ...
def pca(
    model: ModelLike,
    words: Words = (),
    *,
    plot: PathLike | bool | Axes | None = None,
    method: str = "pca",
    components: int = 2,
    neighbors: int = 0,
    pairs: bool = False,
    frequent: int = 50,
    stopwords: PathLike | Iterable[PathLike] | None = None,
    unit: bool = False,
    origin: bool = False,
    color_by: str | None = None,
    metadata: PathLike | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Components: ...
def phrases(
    corpus: CorpusLike,
    *,
    output: PathLike | None = None,
    threshold: float = 0.5,
    top: int | Literal["all"] | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Phrase]: ...
def ppmi(
    corpus: CorpusLike | None = None,
    *,
    counts: PathLike | None = None,
    svd: int | Literal["off"] | None = None,
    svd_power: float | Literal["auto"] | None = None,
    seed: int = 1,
    memory_check: bool = True,
    window: int = 4,
    alpha: float = 0.75,
    add_k: float = 0.0,
    shift: float = 1.0,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    matrix: bool = False,
    words: str | Iterable[str] = (),
    top: int | Literal["all"] | None = 10,
    show: str | None = None,
    axes: str | Iterable[str] = (),
    min_pair_count: int | Literal["auto"] | None = None,
    columns: str | Iterable[str] = (),
    output: PathLike | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> WordVectors: ...
def recommend(
    model: ModelLike,
    items: Words | None = None,
    *,
    history: CorpusLike | None = None,
    among: PathLike | Iterable[str] | None = None,
    exclude: PathLike | Iterable[str] | None = None,
    repeats: bool = False,
    fade: float | Literal["auto"] | None = None,
    top: int | Literal["all"] | None = 10,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Any]: ...
def score(
    model: ModelLike,
    corpus: CorpusLike,
    *,
    toward: PathLike | Iterable[PathLike] | Mapping[str, Any] = (),
    away: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    by: str | None = None,
    drivers: bool = False,
    top: int | Literal["all"] | None = 10,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Any]: ...
@overload
def search(
    model: ModelLike,
    query: None = None,
    *,
    qrels: PathLike,
    top: int | None = 10,
    like: Words | None = None,
    corpus: CorpusLike | LoadedModel | None = None,
    queries: PathLike | None = None,
    snippets: Paths = (),
    on_error: OnError | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[RankingScore]: ...
@overload
def search(
    model: ModelLike,
    query: str,
    top: int | None = 10,
    *,
    snippets: Paths,
    like: Words | None = None,
    corpus: CorpusLike | LoadedModel | None = None,
    queries: PathLike | None = None,
    on_error: OnError | None = None,
    qrels: PathLike | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[QuotedMatch]: ...
@overload
def search(
    model: ModelLike,
    query: str,
    top: int | None = 10,
    *,
    like: Words | None = None,
    corpus: CorpusLike | LoadedModel | None = None,
    queries: PathLike | None = None,
    snippets: Paths = (),
    on_error: OnError | None = None,
    qrels: PathLike | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Match]: ...
@overload
def search(
    model: ModelLike,
    query: None = None,
    *,
    like: str,
    snippets: Paths,
    top: int | None = 10,
    corpus: CorpusLike | LoadedModel | None = None,
    queries: PathLike | None = None,
    on_error: OnError | None = None,
    qrels: PathLike | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[QuotedMatch]: ...
@overload
def search(
    model: ModelLike,
    query: None = None,
    *,
    like: str,
    top: int | None = 10,
    corpus: CorpusLike | LoadedModel | None = None,
    queries: PathLike | None = None,
    snippets: Paths = (),
    on_error: OnError | None = None,
    qrels: PathLike | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Match]: ...
@overload
def search(
    model: ModelLike,
    query: None = None,
    *,
    snippets: Paths,
    top: int | None = 10,
    like: Words | None = None,
    corpus: CorpusLike | LoadedModel | None = None,
    queries: PathLike | None = None,
    on_error: OnError | None = None,
    qrels: PathLike | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[QuotedHit]: ...
@overload
def search(
    model: ModelLike,
    query: None = None,
    top: int | None = 10,
    *,
    like: Words | None = None,
    corpus: CorpusLike | LoadedModel | None = None,
    queries: PathLike | None = None,
    snippets: Paths = (),
    on_error: OnError | None = None,
    qrels: PathLike | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Hit]: ...
def senses(
    model: ModelLike,
    word: str,
    corpus: CorpusLike,
    *,
    k: int | Literal["auto"] | None = None,
    by: str | None = None,
    passages: bool = False,
    width: int = 60,
    seed: int = 1,
    top: int | Literal["all"] | None = 10,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> Rows[Any]: ...
def similar(
    model: ModelLike,
    words: Words | Floats | None = None,
    *,
    among: PathLike | Iterable[str] | int | None = None,
    plus: WeightedWords = (),
    minus: WeightedWords = (),
    on_error: OnError | None = None,
    all: bool = False,
    to: str | Iterable[str] | None = None,
    contexts: bool = False,
    next: bool = False,
    min_score: float | None = None,
    odd_one_out: bool = False,
    once: bool = False,
    exact: bool = False,
    top: int | Literal["all"] | None = 10,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Rows[Answer]: ...
def tfidf(
    corpus: CorpusLike | None = None,
    *,
    counts: PathLike | None = None,
    svd: int | Literal["off"] | None = None,
    svd_power: float | Literal["auto"] | None = None,
    seed: int = 1,
    memory_check: bool = True,
    scheme: str = "textbook",
    k1: float = 1.5,
    b: float = 0.75,
    prior: float | Literal["auto"] | None = None,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    matrix: bool = False,
    words: str | Iterable[str] = (),
    top: int | Literal["all"] | None = 10,
    show: str | None = None,
    axes: str | Iterable[str] = (),
    idf: bool = False,
    output: PathLike | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> WordVectors: ...
def train(
    corpus: CorpusLike | None = None,
    *,
    output: PathLike | None = None,
    cluster: Any = None,
    subwords: bool = False,
    ngrams: str | None = None,
    dim: int | None = None,
    neg: int | Literal["auto"] | None = None,
    window: int | Literal["auto"] | None = None,
    epochs: int | Literal["auto"] | None = None,
    lr: float | Literal["auto"] | None = None,
    min_lr: float | Literal["auto"] | None = None,
    sample: float | Literal["auto"] | None = None,
    sample_rule: str = "word2vec",
    noise_power: float = 0.75,
    fixed_window: bool = False,
    arch: str = "skipgram",
    loss: str = "negative",
    x_max: float | Literal["auto"] | None = None,
    center: bool | Literal["auto"] | None = None,
    seed: int = 1,
    engine: str = "numba",
    shards: int | Literal["auto"] | None = None,
    round_size: int | Literal["auto"] | None = None,
    init: PathLike | LoadedModel | None = None,
    keep_old: str | float | int | None = None,
    teacher: PathLike | TeacherFunction | None = None,
    teacher_budget: int = 1200000,
    hold_out_last: bool = False,
    runs: int = 1,
    bootstrap: bool = False,
    names: PathLike | None = None,
    threads: int | Literal["auto"] | None = None,
    resume: bool = False,
    checkpoint_every: float | Literal["auto"] | None = None,
    memory_check: bool = True,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading],
) -> WordVectors: ...
def trajectory(
    models: ModelsLike,
    word: str | Sequence[str] = (),
    *,
    toward: SpecLike | None = None,
    on_error: OnError | None = None,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    measure: str | None = None,
    min_count: int = 20,
    neighbors: int | Literal["auto"] | None = None,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Rows[Stage]: ...
def weat(
    models: ModelsLike,
    spec: SpecLike,
    *,
    permutations: int = 100000,
    seed: int = 0,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Rows[Weat]: ...
