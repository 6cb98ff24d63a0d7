from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

from w2v_cli.cli import console
from w2v_cli.cli.matrix import (
    OptionalCorpus,
    View,
    check_model_path,
    labelled_matrix,
    save_and_print,
    split_at_commas,
)
from w2v_cli.cli.output import Row
from w2v_cli.cli.shared import Output, OutputFormat, Top
from w2v_cli.counting.build import pair_counts
from w2v_cli.counting.counts import Counts
from w2v_cli.counting.options import PpmiOptions
from w2v_cli.counting.ppmi import default_min_pair_count, ppmi_model, top_pairs
from w2v_cli.errors import DataError, OptionError, did_you_mean
from w2v_cli.model.model import Model
from w2v_cli.options import Option
from w2v_cli.text.options import TextOptions


def run(
    options: PpmiOptions,
    view: View,
    text: TextOptions,
    corpus: OptionalCorpus = (),
    output: Output = Path("ppmi.npz"),
    min_pair_count: Annotated[
        int | None,
        Option("List only pairs seen this often. Auto: by the corpus's size.", low=1, none="auto"),
    ] = None,
    columns: Annotated[
        tuple[str, ...],
        Option("The contexts for --matrix, if not the same as --words.", metavar="A,B,C"),
    ] = (),
    top: Top = 10,
    format: OutputFormat = None,
) -> None:
    """Weigh words' neighbours by PPMI, and list the strongest pairs.

    The model serves `similar`, `analogy` and `pca`.

    Examples:
      w2v ppmi corpus.txt --svd 300
      w2v ppmi corpus.txt --words sugar
      w2v ppmi --counts table.csv --alpha 1 --matrix
    """
    if columns and not view.matrix:
        raise OptionError("--columns narrows the matrix, so add --matrix.")
    check_model_path(output)
    with console.show_progress() as progress:
        counts = pair_counts(corpus, text, options, progress)
    model = ppmi_model(counts, options)
    rows = view.rows(model)
    listing: tuple[Sequence[str], Iterable[Row]]
    if view.matrix:
        named = [_column(label, model, counts) for label in split_at_commas(columns)]
        listing = labelled_matrix(model, counts, rows, named or ([] if options.counts else rows))
    else:
        least = min_pair_count or default_min_pair_count(counts)
        if least > 1 and top != 0:
            console.note(f"Listing the pairs that reach --min-pair-count {least}.")
        listing = ("word", "context", "ppmi", "count"), top_pairs(model, counts, top, least, rows)
    save_and_print(model, options, output, listing, view, format)


def _column(label: str, model: Model, counts: Counts) -> int:
    if counts.table_order is None:
        return model.row(label)
    if label not in counts.columns:
        raise DataError(f"There is no column {label!r}.{did_you_mean(label, counts.columns)}")
    return counts.columns.index(label)
