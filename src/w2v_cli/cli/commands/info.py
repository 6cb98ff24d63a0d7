from collections.abc import Iterator, Mapping
from typing import Any

from w2v_cli.api.queries import info
from w2v_cli.cli.output import Cell, emit
from w2v_cli.cli.shared import DEFAULT_MODEL, ModelPath, OutputFormat
from w2v_cli.cli.wiring import calls


@calls(info)
def run(model: ModelPath = DEFAULT_MODEL, format: OutputFormat = None, **options: Any) -> None:
    """Show what a model is and the options that made it.

    Example:
      w2v info -m model.npz
    """
    emit(("key", "value"), _rows(info(model, **options)), format)


def _rows(values: Mapping[str, Any]) -> Iterator[tuple[str, Cell]]:
    for key, value in values.items():
        if isinstance(value, list):
            value = " ".join(
                f"{item:.4f}" if isinstance(item, float) else str(item) for item in value
            )
        elif isinstance(value, bool):
            value = str(value).lower()
        elif value is not None and not isinstance(value, int):
            value = str(value)
        yield key, value
