"""The options of `train`, as given and as resolved."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol, TypeAlias, runtime_checkable

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag
from w2v_cli.base.options import Needs, NotWith, Option, Options
from w2v_cli.jobs.inputs import LoadedModel
from w2v_cli.jobs.options import Seed
from w2v_cli.model.subsampling import SampleRule
from w2v_cli.training.subwords import SubwordOptions

Architecture: TypeAlias = Literal["skipgram", "cbow", "glove"]
Loss: TypeAlias = Literal["negative", "softmax"]
EngineName: TypeAlias = Literal["numba", "numpy", "reference"]
KeepOld: TypeAlias = float | Literal["auto"]
DEFAULT_DIM, TAUGHT_DIM = 100, 256

# `explain` has these options too.
SampleThreshold: TypeAlias = Annotated[
    float | None,
    Option("Thin out words more frequent than this; 0 keeps all.", low=0, high=1, none="auto"),
]
SampleRuleOption: TypeAlias = Annotated[
    SampleRule, Option("Subsample as the C tool and gensim do, or as the paper says.", expert=True)
]
NoisePower: TypeAlias = Annotated[
    float, Option("Negatives follow the counts to this power.", low=-2, high=2)
]


@runtime_checkable
class TeacherFunction(Protocol):
    def __call__(self, texts: list[str], /) -> Any:
        """A matrix with a row for each text."""


@runtime_checkable
class DaskClient(Protocol):
    def scheduler_info(self) -> Any: ...


class TrainOptions(SubwordOptions):
    """What shapes the vectors. None means that the corpus decides."""

    dim: Annotated[
        int | None,
        Option(
            f"Length of each vector: {DEFAULT_DIM}, {TAUGHT_DIM} with --teacher, or --init's.",
            low=1,
            high=10_000,
        ),
    ] = None
    neg: Annotated[
        int | None,
        Option(
            "Negative samples for each pair. Auto: 5, or 15 for varied items.",
            low=1,
            high=1000,
            none="auto",
        ),
    ] = None
    window: Annotated[
        int | None,
        Option(
            "Context words on each side. Auto: 5; GloVe 15.",
            low=1,
            high=1000,
            none="auto",
        ),
    ] = None
    epochs: Annotated[
        int | None, Option("Passes over the corpus.", low=1, high=100_000, none="auto")
    ] = None
    lr: Annotated[
        float | None, Option("Learning rate at the start.", above=0, high=10**6, none="auto")
    ] = None
    min_lr: Annotated[
        float | None,
        Option("Learning rate at the end. Auto: --lr / 250.", low=0, none="auto", expert=True),
    ] = None
    sample: SampleThreshold = None
    sample_rule: SampleRuleOption = "word2vec"
    noise_power: NoisePower = 0.75
    fixed_window: Annotated[
        bool, Option("Use the full window at every word.", expert=True), NotWith("window=1")
    ] = False
    plain: Annotated[
        bool, Option("Give all words one step size, and subsample each epoch afresh.", expert=True)
    ] = False
    arch: Annotated[Architecture, Option("The method.")] = "skipgram"
    loss: Annotated[
        Loss, Option("Set the true word against a few random ones, or against all.", expert=True)
    ] = "negative"
    x_max: Annotated[
        float | None,
        Option("GloVe: counts from this up have full weight.", above=0, none="auto", expert=True),
    ] = None
    center: Annotated[
        bool | None,
        Option(
            "Subtract the mean vector at the end. Auto: yes, but for a large GloVe run.",
            none="auto",
            expert=True,
        ),
    ] = None
    seed: Seed = 1
    engine: Annotated[
        EngineName, Option("The fast one, one that needs no compiler, or one to read.", expert=True)
    ] = "numba"
    shards: Annotated[
        int | None,
        Option(
            "Parts of the vocabulary; at most so many threads.",
            low=1,
            high=256,
            none="auto",
            expert=True,
        ),
    ] = None
    round_size: Annotated[
        int | None,
        Option("Tokens in one round of training.", low=16, high=2**28, none="auto", expert=True),
    ] = None
    init: Annotated[
        Path | LoadedModel | None, Option("Go on from this model, as it was made.", metavar="MODEL")
    ] = None
    keep_old: Annotated[
        str | float | int | None,
        Option(
            "How much of its --init vector a known word keeps. Auto follows its counts.",
            metavar="auto|0..1",
        ),
        Needs("init"),
    ] = None
    teacher: Annotated[
        str | TeacherFunction | None,
        Option(
            "Also learn from this sentence model: a Hugging Face name, or a folder.",
            metavar="NAME",
            maybe_path=True,
        ),
    ] = None
    teacher_budget: Annotated[
        int,
        Option("How many words the teacher reads.", low=100, high=10**9, expert=True),
        Needs("teacher"),
    ] = 1_200_000
    hold_out_last: Annotated[
        bool, Option("Leave out each group's last item, for `eval --next-item` to predict.")
    ] = False
    runs: Annotated[
        int, Option("Train so many times, and save the mean with each run.", low=1, high=100)
    ] = 1
    bootstrap: Annotated[
        bool, Option("Give each of the --runs its own resample of the documents.")
    ] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bootstrap and self.runs == 1:
            raise OptionError(
                f"{flag.bootstrap} resamples for each of several runs, so add {flag.runs(10)}."
            )
        _ = self.kept  # a wrong share is refused before any work
        if self.teacher is not None and self.runs > 1:
            raise OptionError(
                f"All the {flag.runs} would share the {flag.teacher}, so their agreement would "
                "say little about the corpus. Leave one of the two out."
            )
        if self.teacher is not None and self.init is not None:
            raise OptionError(f"A {flag.teacher} makes its own start, so leave out {flag.init}.")

    @property
    def kept(self) -> KeepOld:
        if (given := self.keep_old) is None or given == "auto":
            return "auto"
        with suppress(TypeError, ValueError):
            if not isinstance(given, bool) and 0 <= float(given) <= 1:
                return float(given)
        raise OptionError(f"{flag.keep_old} must be from 0 to 1, or 'auto', not {given!r:.40}.")


class RunOptions(Options):
    """Where and how the work runs. None of these changes the result."""

    threads: Annotated[
        int | None, Option("Threads to use. Auto: the usable cores.", low=1, high=1024, none="auto")
    ] = None
    resume: Annotated[bool, Option("Go on from the checkpoint beside the output.")] = False
    checkpoint_every: Annotated[
        float | None,
        Option(
            "How often to save progress. Auto: 60, or more if that is slow.",
            low=0,
            none="auto",
            metavar="SECONDS",
            expert=True,
        ),
        Needs("output"),
    ] = None
    cluster: Annotated[
        str | DaskClient | None,
        Option("A Dask scheduler's address, or 'local'.", metavar="ADDRESS", expert=True),
    ] = None
    memory_check: Annotated[
        bool, Option("Refuse a run that seems too large for memory.", expert=True)
    ] = True


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """`TrainOptions` with every choice made. With the corpus, it fixes the result."""

    arch: Architecture
    loss: Loss
    x_max: float
    dim: int
    neg: int
    window: int
    epochs: int
    lr: float
    min_lr: float
    sample: float
    sample_rule: SampleRule
    noise_power: float
    fixed_window: bool
    plain: bool
    center: bool
    seed: int
    engine: EngineName
    shards: int
    round_size: int
