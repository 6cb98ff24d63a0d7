"""The command `train`."""

from collections.abc import Sequence

from w2v_cli.base.messages import log
from w2v_cli.base.options import DefaultOutput
from w2v_cli.cli.arguments import DEFAULT_MODEL, CorpusPaths, Output, OutputFormat
from w2v_cli.cli.output import emit, resolve_format
from w2v_cli.jobs.registry import command
from w2v_cli.jobs.results import Listing
from w2v_cli.training.train import train

_BARS = "▁▂▃▄▅▆▇█"
_TABLE_ROWS = 10


@command(
    "train",
    calls=train,
    common="output dim window epochs min-count arch subwords teacher stopwords column config",
)
def run_train(
    corpus: CorpusPaths,
    output: Output = DefaultOutput(DEFAULT_MODEL),
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Learn word vectors from your text, by word2vec or GloVe.

    Options marked auto follow the corpus's size. `w2v info` shows what was chosen.

    Examples:
      w2v train corpus.txt --dim 100 --neg 5
      w2v train novels/ --lemmas french -o novels.npz
      w2v train notes/ --teacher all-MiniLM-L6-v2 # for a small corpus
      w2v train speeches/ --runs 10 --bootstrap   # for error bars
      w2v train -c demo                           # if you have no text yet
    """
    losses = train(corpus, output=output, **flags).info()["loss"]
    on_screen = format is None and resolve_format(format) == "table"
    epochs = _spread(len(losses), _TABLE_ROWS if on_screen else len(losses))
    emit(Listing(("epoch", "loss"), [(epoch + 1, losses[epoch]) for epoch in epochs]), format)
    log.info(f"Loss {losses[0]:.3f} {_sparkline(losses)} {losses[-1]:.3f}")


def _spread(count: int, most: int) -> list[int]:
    """At most so many indices, evenly from the first to the last."""
    shown = min(count, most)
    return [index * (count - 1) // max(1, shown - 1) for index in range(shown)]


def _sparkline(losses: Sequence[float]) -> str:
    low, span = min(losses), (max(losses) - min(losses)) or 1
    heights = ((losses[epoch] - low) / span for epoch in _spread(len(losses), 20))
    return "".join(_BARS[round(height * (len(_BARS) - 1))] for height in heights)
