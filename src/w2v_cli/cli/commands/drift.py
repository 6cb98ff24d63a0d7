from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from w2v_cli.api.drift import Change, Stage, drift, trajectory
from w2v_cli.cli import console
from w2v_cli.cli.batch import reporting_failures
from w2v_cli.cli.output import Cell, Format, emit
from w2v_cli.cli.shared import OutputFormat
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option


@calls(drift)
def run(
    models: Annotated[
        list[Path],
        Option("Of groups, or of periods in order.", positional=True, metavar="MODELS..."),
    ],
    word: Annotated[
        tuple[str, ...], Option("Follow this word through the models. May repeat.", metavar="WORD")
    ] = (),
    toward: Annotated[
        Path | None,
        Option("Place each --word on the axis between two lists of words.", metavar="SPEC"),
    ] = None,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Rank words by how far they differ between the models of periods or groups.

    Two models of the same language differ too. If all come from `train --runs`, the column
    `p_value` says how often chance alone gives such a word so large a change.

    Examples:
      w2v drift 1900.npz 2000.npz
      w2v drift whigs.npz tories.npz --word liberty --word crown
      w2v drift 1900.npz 1950.npz 2000.npz --word broadcast --plot broadcast.png
      w2v drift 1900.npz 2000.npz --word awful --toward sentiment
    """
    top = options.pop("top")
    if word or toward:
        with reporting_failures() as on_error:
            if stages := trajectory(models, word, toward=toward, on_error=on_error, **options):
                _emit(Stage._fields[: None if toward else -3], stages, format)
        return
    with console.show_progress() as progress:
        changes = drift(models, top, progress=progress, **options)
    _emit(Change._fields[: None if len(models) > 2 else -1], changes, format)


def _emit(columns: Sequence[str], rows: Sequence[object], format: Format | None) -> None:
    columns = [*columns, "p_value"] if rows and hasattr(rows[0], "p_value") else columns
    emit(columns, ([_cell(getattr(row, name)) for name in columns] for row in rows), format)


def _cell(value: Any) -> Cell:
    if isinstance(value, tuple):
        return " ".join(item if isinstance(item, str) else f"{item:.4f}" for item in value)
    cell: Cell = value
    return cell
