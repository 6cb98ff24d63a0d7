# Written by `make docs`. Do not edit.

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.base.errors import DataError as DataError
from w2v_cli.base.errors import OptionError as OptionError
from w2v_cli.base.errors import UnknownWordError as UnknownWordError
from w2v_cli.base.errors import W2VError as W2VError
from w2v_cli.base.progress import OnProgress
from w2v_cli.bias.scores import BiasScores
from w2v_cli.documents.embed import TextsLike
from w2v_cli.explain.formulas import Explained
from w2v_cli.figures.drawing import Axes
from w2v_cli.jobs.inputs import CorpusLike, Frame, LoadedModel, ModelLike, ModelsLike
from w2v_cli.jobs.options import PathLike, Words
from w2v_cli.jobs.results import OnError, Rows
from w2v_cli.maps.pca import Components
from w2v_cli.queries.weights import WeightedWords
from w2v_cli.reading.specs import SpecLike
from w2v_cli.training.options import DaskClient, TeacherFunction
from w2v_cli.vectors import WordVectors as WordVectors
from w2v_cli.vectors import from_arrays as from_arrays
from w2v_cli.vectors import load as load

__version__: str
_TOPICS: dict[str, dict[str, list[str]]]
_COMMANDS: dict[str, list[str]]

class _Reading1(TypedDict, total=False):
    tokenizer: str
    strip_accents: bool
    lemmas: str | None
    stem: str | None
    encoding: str
    markup: str
    header: bool
    column: str | Iterable[str]
    id_column: str | None
    where: str | Iterable[str]
    metadata: PathLike | Frame | None
    group_by: str | Iterable[str]
    bin: str | float | int | None
    order_by: str | None
    documents: str | None
    context: str
    stopwords: PathLike | Iterable[PathLike] | None

class _Reading2(TypedDict, total=False):
    tokenizer: str
    keep_case: bool
    language: str | None
    strip_accents: bool
    lemmas: str | None
    stem: str | None
    encoding: str
    markup: str
    header: bool
    column: str | Iterable[str]
    id_column: str | None
    where: str | Iterable[str]
    metadata: PathLike | Frame | None
    group_by: str | Iterable[str]
    bin: str | float | int | None
    order_by: str | None
    documents: str | None
    context: str
    stopwords: PathLike | Iterable[PathLike] | None
    phrases: PathLike | None

class _Reading3(TypedDict, total=False):
    tokenizer: str
    strip_accents: bool
    lemmas: str | None
    stem: str | None
    encoding: str
    markup: str
    header: bool
    column: str | Iterable[str]
    id_column: str | None
    where: str | Iterable[str]
    metadata: PathLike | Frame | None
    group_by: str | Iterable[str]
    bin: str | float | int | None
    order_by: str | None
    documents: str | None
    context: str
    stopwords: PathLike | Iterable[PathLike] | None
    min_count: int | Literal["auto"] | None
    max_vocab: int | None

class _Reading4(TypedDict, total=False):
    tokenizer: str
    encoding: str
    header: bool
    column: str | Iterable[str]
    id_column: str | None
    where: str | Iterable[str]
    metadata: PathLike | Frame | None
    group_by: str | Iterable[str]
    bin: str | float | int | None
    order_by: str | None

class _Reading5(TypedDict, total=False):
    tokenizer: str
    keep_case: bool
    language: str | None
    strip_accents: bool
    lemmas: str | None
    stem: str | None
    encoding: str
    markup: str
    header: bool
    column: str | Iterable[str]
    where: str | Iterable[str]
    metadata: PathLike | Frame | None
    group_by: str | Iterable[str]
    bin: str | float | int | None
    order_by: str | None
    context: str
    stopwords: PathLike | Iterable[PathLike] | None
    phrases: PathLike | None
    min_count: int | Literal["auto"] | None
    max_vocab: int | None

class _Reading6(TypedDict, total=False):
    tokenizer: str
    keep_case: bool
    language: str | None
    strip_accents: bool
    encoding: str
    markup: str
    header: bool
    column: str | Iterable[str]
    where: str | Iterable[str]
    metadata: PathLike | Frame | None
    group_by: str | Iterable[str]
    bin: str | float | int | None
    order_by: str | None
    context: str
    stopwords: PathLike | Iterable[PathLike] | None
    phrases: PathLike | None
    min_count: int | Literal["auto"] | None
    max_vocab: int | None

class _Reading7(TypedDict, total=False):
    tokenizer: str
    keep_case: bool
    language: str | None
    strip_accents: bool
    lemmas: str | None
    stem: str | None
    encoding: str
    markup: str
    header: bool
    column: str | Iterable[str]
    id_column: str | None
    where: str | Iterable[str]
    metadata: PathLike | Frame | None
    group_by: str | Iterable[str]
    bin: str | float | int | None
    order_by: str | None
    documents: str | None
    context: str
    stopwords: PathLike | Iterable[PathLike] | None
    phrases: PathLike | None
    min_count: int | Literal["auto"] | None
    max_vocab: int | None

class _Reading8(TypedDict, total=False):
    tokenizer: str
    keep_case: bool
    language: str | None
    strip_accents: bool
    lemmas: str | None
    stem: str | None
    encoding: str
    markup: str
    header: bool
    column: str | Iterable[str]
    where: str | Iterable[str]
    metadata: PathLike | Frame | None
    group_by: str | Iterable[str]
    bin: str | float | int | None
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
) -> Rows: ...
def bias_score(
    models: ModelsLike,
    spec: SpecLike,
    *,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    against: PathLike | Frame | None = None,
    column: str | None = None,
    where: str | Iterable[str] = (),
    seed: int = 0,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> BiasScores: ...
def clusters(
    model: ModelLike,
    words: PathLike | Iterable[PathLike] = (),
    *,
    corpus: CorpusLike | LoadedModel | None = None,
    k: int | Literal["auto"] | None = None,
    frequent: int | Literal["auto"] | None = None,
    by: str | Iterable[str] = (),
    passages: bool = False,
    keep: str | Iterable[str] = (),
    seed: int = 0,
    top: int | Literal["all"] | None = None,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading1],
) -> Rows: ...
def compare(
    model: ModelLike,
    corpus: CorpusLike,
    *,
    on_error: OnError | None = None,
    word: PathLike | Iterable[PathLike] = (),
    by: str | Iterable[str] = (),
    distinctive: bool = False,
    to: PathLike | Iterable[PathLike] = (),
    passages: bool = False,
    test: bool = False,
    control: str | Iterable[str] = (),
    shuffle_by: str | None = None,
    window: int = 6,
    transform: PathLike | Array | None = None,
    width: int = 60,
    seed: int = 1,
    top: int | Literal["all"] | None = 10,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading1],
) -> Rows: ...
def concordance(
    query: str | None = None,
    corpus: CorpusLike | None = None,
    *,
    also: PathLike | Iterable[PathLike] = (),
    words: PathLike | Iterable[PathLike] = (),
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
    **reading: Unpack[_Reading2],
) -> Rows: ...
def convert(
    model: ModelLike,
    output: PathLike | None,
    *,
    subwords: bool = False,
    ngrams: str | None = None,
    limit: int | Literal["all"] | None = None,
    header: bool = True,
    underscores: bool = False,
    dtype: str | None = None,
    vectors_only: bool = False,
    normalize: bool = False,
    index: bool = False,
    layout: str | None = None,
    names: PathLike | Frame | None = None,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> WordVectors: ...
def debias(
    model: ModelLike,
    spec: SpecLike,
    *,
    output: PathLike | None = None,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> WordVectors: ...
def drift(
    models: ModelsLike,
    top: int | Literal["all"] | None = 10,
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
) -> Rows: ...
def embed(
    model: ModelLike,
    texts: TextsLike | Frame | PathLike | Iterable[os.PathLike[str]] | None = None,
    *,
    output: PathLike | None = None,
    weighting: str = "sif",
    whiten: bool = False,
    keep: str | Iterable[str] = (),
    init: PathLike | LoadedModel | None = None,
    drop: PathLike | Iterable[PathLike] = (),
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading3],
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
    **reading: Unpack[_Reading4],
) -> Rows: ...
def explain_cosine(
    model: ModelLike,
    a: str,
    b: str,
    *,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Explained: ...
def explain_noise(
    corpus: CorpusLike | None = None,
    *,
    counts: PathLike | Frame | None = None,
    noise_power: float = 0.75,
    sample: float | Literal["auto"] | None = None,
    sample_rule: str = "word2vec",
    top: int | Literal["all"] | None = 10,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading5],
) -> Explained: ...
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
) -> Explained: ...
def explain_step(
    model: ModelLike,
    word: str,
    context: str,
    *,
    negatives: PathLike | Iterable[PathLike] = (),
    lr: float | Literal["auto"] | None = None,
    seed: int = 1,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Explained: ...
def explore(
    models: ModelsLike,
    output: PathLike | None,
    *,
    corpus: CorpusLike | None = None,
    frequent: int | Literal["auto"] | None = None,
    include: PathLike | Iterable[PathLike] = (),
    names: PathLike | Frame | None = None,
    keep: str | Iterable[str] = (),
    title: str | None = None,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading1],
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
    method: str = "pca",
    components: int = 2,
    neighbors: int = 0,
    pairs: bool = False,
    frequent: int = 50,
    stopwords: PathLike | Iterable[PathLike] | None = None,
    unit: bool = False,
    origin: bool = False,
    color_by: str | None = None,
    metadata: PathLike | Frame | None = None,
    encoding: str = "utf-8",
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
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
    **reading: Unpack[_Reading6],
) -> Rows: ...
def ppmi(
    corpus: CorpusLike | None = None,
    *,
    output: PathLike | None = None,
    counts: PathLike | Frame | None = None,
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
    words: PathLike | Iterable[PathLike] = (),
    top: int | Literal["all"] | None = 10,
    show: str | None = None,
    axes: PathLike | Iterable[PathLike] = (),
    min_pair_count: int | Literal["auto"] | None = None,
    columns: PathLike | Iterable[PathLike] = (),
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading5],
) -> WordVectors: ...
def recommend(
    model: ModelLike,
    items: Words | None = None,
    *,
    history: CorpusLike | None = None,
    among: PathLike | Iterable[str | int] | int | None = None,
    exclude: PathLike | Iterable[PathLike] | None = None,
    repeats: bool = False,
    fade: float | Literal["auto"] | None = None,
    top: int | Literal["all"] | None = 10,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading4],
) -> Rows: ...
def score(
    model: ModelLike,
    corpus: CorpusLike,
    *,
    toward: PathLike | Iterable[PathLike] | Mapping[str, Any] = (),
    away: PathLike | Iterable[PathLike] = (),
    keep: str | Iterable[str] = (),
    by: str | Iterable[str] = (),
    drivers: bool = False,
    passages: bool = False,
    validate: str | None = None,
    top: int | Literal["all"] | None = 10,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading1],
) -> Rows: ...
def search(
    model: ModelLike,
    query: Words | None = None,
    top: int | Literal["all"] | None = 10,
    *,
    corpus: CorpusLike | LoadedModel | None = None,
    on_error: OnError | None = None,
    like: PathLike | Iterable[PathLike] | None = None,
    queries: PathLike | None = None,
    qrels: PathLike | None = None,
    among: PathLike | Iterable[str | int] | int | None = None,
    keep: str | Iterable[str] = (),
    passages: bool = False,
    snippets: PathLike | Iterable[PathLike] = (),
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading3],
) -> Rows: ...
def senses(
    model: ModelLike,
    word: str,
    corpus: CorpusLike,
    *,
    k: int | Literal["auto"] | None = None,
    by: str | Iterable[str] = (),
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
    **reading: Unpack[_Reading1],
) -> Rows: ...
def similar(
    model: ModelLike,
    words: Words | Floats | None = None,
    *,
    on_error: OnError | None = None,
    all: bool = False,
    to: PathLike | Iterable[PathLike] | None = None,
    plus: WeightedWords = (),
    minus: WeightedWords = (),
    contexts: bool = False,
    next: bool = False,
    among: PathLike | Iterable[str | int] | int | None = None,
    min_score: float | None = None,
    odd_one_out: bool = False,
    once: bool = False,
    exact: bool = False,
    top: int | Literal["all"] | None = 10,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Rows: ...
def tfidf(
    corpus: CorpusLike | None = None,
    *,
    output: PathLike | None = None,
    counts: PathLike | Frame | None = None,
    svd: int | Literal["off"] | None = None,
    svd_power: float | Literal["auto"] | None = None,
    seed: int = 1,
    memory_check: bool = True,
    scheme: str = "textbook",
    k1: float = 1.5,
    b: float = 0.75,
    prior: float | Literal["auto"] | None = None,
    keep: str | Iterable[str] = (),
    init: PathLike | LoadedModel | None = None,
    drop: PathLike | Iterable[PathLike] = (),
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    matrix: bool = False,
    words: PathLike | Iterable[PathLike] = (),
    top: int | Literal["all"] | None = 10,
    show: str | None = None,
    axes: PathLike | Iterable[PathLike] = (),
    idf: bool = False,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading7],
) -> WordVectors: ...
def train(
    corpus: CorpusLike | None = None,
    *,
    output: PathLike | None = None,
    names: PathLike | Frame | None = None,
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
    plain: bool = False,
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
    threads: int | Literal["auto"] | None = None,
    resume: bool = False,
    checkpoint_every: float | Literal["auto"] | None = None,
    cluster: str | DaskClient | None = None,
    memory_check: bool = True,
    plot: PathLike | bool | Axes | None = None,
    title: str | None = None,
    size: str | None = None,
    dpi: int = 144,
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
    **reading: Unpack[_Reading8],
) -> WordVectors: ...
def trajectory(
    models: ModelsLike,
    word: PathLike | Iterable[PathLike] = (),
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
) -> Rows: ...
def weat(
    models: ModelsLike,
    spec: SpecLike,
    *,
    permutations: int = 100000,
    seed: int = 0,
    encoding: str = "utf-8",
    config: PathLike | None = None,
    progress: OnProgress | bool | None = None,
) -> Rows: ...
