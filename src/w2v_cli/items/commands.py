"""The command `recommend`."""

from typing import Annotated

from w2v_cli.base.options import Option
from w2v_cli.cli.arguments import DEFAULT_MODEL, ModelPath, OutputFormat
from w2v_cli.cli.batch import all_words
from w2v_cli.cli.output import emit
from w2v_cli.items.recommend import recommend
from w2v_cli.jobs.registry import command


@command(
    "recommend", calls=recommend, common="model top history group-by order-by among exclude format"
)
def run_recommend(
    item: Annotated[
        tuple[str, ...],
        Option(
            "One history, oldest first; - reads one a line.", positional=True, metavar="ITEM..."
        ),
    ] = (),
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Recommend items to follow a history of them.

    Each item of the history gives every other a probability, as in `similar --next`. The score is
    the weighted mean of their square roots, squared, and scaled to add up to 1 over all items.
    Training chooses --fade from the log, and it is otherwise 0.5. At most 200 items count. A model
    with no output vectors is ranked by cosine.

    Examples:
      w2v recommend SKU-1 SKU-7 --among in-stock.txt
      w2v recommend --history log.csv --group-by user --order-by time
    """
    emit(recommend.lazily(model, all_words(item) if item else None, **flags), format)
