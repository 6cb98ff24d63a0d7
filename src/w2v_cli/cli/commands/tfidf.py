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
)
from w2v_cli.cli.output import Row
from w2v_cli.cli.shared import Output, OutputFormat, Top
from w2v_cli.counting.build import term_counts
from w2v_cli.counting.options import TfidfOptions
from w2v_cli.counting.tfidf import tfidf_model, top_idf, top_terms
from w2v_cli.errors import OptionError
from w2v_cli.options import Option
from w2v_cli.text.options import TextOptions


def run(
    options: TfidfOptions,
    view: View,
    text: TextOptions,
    corpus: OptionalCorpus = (),
    output: Output = Path("tfidf.npz"),
    idf: Annotated[bool, Option("Print words with their df and idf, the rarest first.")] = False,
    top: Top = 10,
    format: OutputFormat = None,
) -> None:
    """Weigh words by tf-idf, and list each document's top terms.

    The model serves `search`, and also `similar`, `analogy` and `pca`.

    Examples:
      w2v tfidf plays/ -n 5
      w2v tfidf plays/ --idf --words romeo,fool,good
      w2v tfidf plays/ --scheme counts --matrix --words battle,wit
    """
    if idf and view.matrix:
        raise OptionError("--idf and --matrix each replace the listing. Choose one.")
    check_model_path(output)
    with console.show_progress() as progress:
        counts = term_counts(corpus, text, options, progress)
    model = tfidf_model(counts, options)
    rows = view.rows(model)
    listing: tuple[Sequence[str], Iterable[Row]]
    if view.matrix:
        listing = labelled_matrix(model, counts, rows)
    elif idf:
        listing = ("word", "df", "idf"), top_idf(model, top, rows)
    else:
        listing = ("document", "term", "weight"), top_terms(model, counts.columns, top, rows)
    save_and_print(model, options, output, listing, view, format)
