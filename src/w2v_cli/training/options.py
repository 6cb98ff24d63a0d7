"""The options of `train`, as given and as resolved."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

from w2v_cli.errors import OptionError
from w2v_cli.options import Option, Options
from w2v_cli.training.objectives import Architecture, Loss, objective_of
from w2v_cli.training.subwords import SubwordOptions

if TYPE_CHECKING:
    from w2v_cli.training.objectives.base import Objective

EngineName: TypeAlias = Literal["numba", "numpy", "reference"]
SampleRule: TypeAlias = Literal["word2vec", "paper"]
DEFAULT_DIM = 100

# `explain` has these options too.
SampleThreshold: TypeAlias = Annotated[
    float | None,
    Option("Thin out words more frequent than this; 0 keeps all.", low=0, high=1, none="auto"),
]
SampleRuleOption: TypeAlias = Annotated[
    SampleRule, Option("Subsample as the C tool and gensim do, or as the paper says.")
]
NoisePower: TypeAlias = Annotated[
    float, Option("Negatives follow the counts to this power.", low=-2, high=2)
]
Seed: TypeAlias = Annotated[int, Option("Seed of every random draw.", low=0, high=2**53 - 1)]


@dataclass(frozen=True, kw_only=True)
class TrainOptions(SubwordOptions):
    """What shapes the vectors. None means that the corpus decides."""

    dim: Annotated[
        int | None,
        Option(f"Length of each vector: {DEFAULT_DIM}, or that of --init.", low=1, high=10_000),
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
            "Most context words on each side. Auto: 5, or 15 for GloVe.",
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
        float | None, Option("Learning rate at the end. Auto: --lr / 250.", low=0, none="auto")
    ] = None
    sample: SampleThreshold = None
    sample_rule: SampleRuleOption = "word2vec"
    noise_power: NoisePower = 0.75
    fixed_window: Annotated[bool, Option("Use the full window at every word.")] = False
    arch: Annotated[
        Architecture, Option("Predict the context from a word, the reverse, or their counts.")
    ] = "skipgram"
    loss: Annotated[
        Loss, Option("Set the true word against a few random ones, or against all.")
    ] = "negative"
    x_max: Annotated[
        float | None, Option("GloVe: counts from this up have full weight.", above=0, none="auto")
    ] = None
    center: Annotated[
        bool | None,
        Option(
            "Subtract the mean vector at the end. Auto: yes, but for a large GloVe run.",
            none="auto",
        ),
    ] = None
    seed: Seed = 1
    engine: Annotated[
        EngineName, Option("The fast one, one that needs no compiler, or one to read.")
    ] = "numba"
    shards: Annotated[
        int | None,
        Option("Parts of the vocabulary; at most so many threads.", low=1, high=256, none="auto"),
    ] = None
    round_size: Annotated[
        int | None, Option("Tokens in one round of training.", low=16, high=2**28, none="auto")
    ] = None
    init: Annotated[Path | None, Option("Go on from this model's vectors.", metavar="MODEL")] = None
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
            raise OptionError("--bootstrap resamples for each of several runs, so add --runs 10.")

    @property
    def objective(self) -> "Objective":
        return objective_of(self.arch, self.loss)


@dataclass(frozen=True, kw_only=True)
class RunOptions(Options):
    """Where and how the work runs. None of these changes the result."""

    threads: Annotated[
        int | None, Option("Auto: the usable cores.", low=1, high=1024, none="auto")
    ] = None
    resume: Annotated[bool, Option("Go on from the checkpoint beside the output.")] = False
    checkpoint_every: Annotated[
        float | None,
        Option("Auto: 60, or longer if writing is slow.", low=0, none="auto", metavar="SECONDS"),
    ] = None
    cluster: Annotated[
        str | None, Option("A Dask scheduler's address, or 'local'.", metavar="ADDRESS")
    ] = None
    memory_check: Annotated[bool, Option("Refuse a run that seems too large for memory.")] = True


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
    center: bool
    seed: int
    engine: EngineName
    shards: int
    round_size: int

    @property
    def objective(self) -> "Objective":
        return objective_of(self.arch, self.loss)

    def in_use(self) -> dict[str, Any]:
        """The fields that shape the result. The usual loss goes without saying."""
        unused = {*self.objective.unused_options, "loss"}
        used = {name: value for name, value in asdict(self).items() if name not in unused}
        return used | ({} if self.loss == "negative" else {"loss_function": self.loss})
