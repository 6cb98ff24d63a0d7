"""Opening and saving a model in whichever format its file has."""

from pathlib import Path

from w2v_cli.errors import DataError
from w2v_cli.formats.npz import load_npz, save_npz
from w2v_cli.model.model import Model


def load_model(path: Path, encoding: str = "utf-8") -> Model:
    if not path.exists():
        raise DataError(
            f"There is no model {path}. Make one with `w2v train`, or name one with -m."
        )
    return load_npz(path)


def save_model(model: Model, path: Path) -> None:
    save_npz(model, path)
