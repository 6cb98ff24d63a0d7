"""What `tfidf` and `ppmi` share: their corpus, `--words`, `--matrix` and saving."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeAlias

from w2v_cli.cli import console
from w2v_cli.cli.output import Format, Row, emit
from w2v_cli.counting.counts import Counts
from w2v_cli.counting.options import CountingOptions
from w2v_cli.counting.svd import reduce_if_asked
from w2v_cli.errors import OptionError
from w2v_cli.formats.npz import save_npz
from w2v_cli.model.model import Model
from w2v_cli.options import Option, Options

MAX_CELLS = 100_000
OptionalCorpus: TypeAlias = Annotated[
    tuple[Path, ...],
    Option("Files, folders, or - for standard input.", positional=True, metavar="CORPUS..."),
]


@dataclass(frozen=True, kw_only=True)
class View(Options):
    matrix: Annotated[bool, Option("Print the labelled matrix, with a header row.")] = False
    words: Annotated[tuple[str, ...], Option("Print only these words.", metavar="A,B,C")] = ()

    def rows(self, model: Model) -> list[int]:
        """The rows of the words that were named; none if none were."""
        return list(dict.fromkeys(map(model.row, split_at_commas(self.words))))


def split_at_commas(lists: Iterable[str]) -> list[str]:
    return [item.strip() for text in lists for item in text.split(",") if item.strip()]


def check_model_path(path: Path) -> None:
    if path.suffix.lower() in (".bin", ".vec", ".txt", ".tsv", ".csv", ".json"):
        raise OptionError(
            f"-o names the model, which is an .npz file, so {path} would mislead. "
            "Redirect the printed rows with >, or use `w2v convert` on a model made with --svd."
        )


def labelled_matrix(
    model: Model, counts: Counts, rows: Sequence[int], columns: Sequence[int] = ()
) -> tuple[list[str], list[Row]]:
    """The header and the rows. Where no rows or no columns are given, all are meant."""
    rows = rows or counts.table_order or range(len(model.words))
    columns = columns or range(len(counts.columns))
    if len(rows) * len(columns) > MAX_CELLS:
        remedy = "Narrow it with --words a,b,c" if len(rows) > 1 else "Leave out --matrix"
        raise OptionError(
            f"The matrix is {len(rows):,} × {len(columns):,}, and --matrix prints at most "
            f"{MAX_CELLS:,} cells. {remedy}."
        )
    matrix = (
        counts.matrix if model.facts.options.get("scheme") == "counts" else model.storage.matrix
    )
    values = matrix[list(rows)][:, list(columns)].toarray().tolist()
    header = [counts.columns[column] for column in columns]
    corner = "word"
    while corner in header:  # as keys of a JSON object, the two would collide
        corner = f"_{corner}"
    return [corner, *header], [(model.words[r], *v) for r, v in zip(rows, values, strict=True)]


def save_and_print(
    model: Model,
    options: CountingOptions,
    output: Path,
    listing: tuple[Sequence[str], Iterable[Row]],
    view: View,
    format: Format | None,
) -> None:
    """The file comes first, so that a closed pipe cannot lose it."""
    with console.show_progress() as progress:
        model = reduce_if_asked(model, options, progress)
    save_npz(model, output)
    cells = f", with {model.storage.matrix.nnz:,} cells above 0" if not options.svd else ""
    console.note(f"Wrote {output}: {len(model.words):,} words × {model.dim:,}{cells}.")
    emit(*listing, format, tsv_header=view.matrix)
