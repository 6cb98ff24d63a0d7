"""The configs and word lists that are installed with the package, by name."""

import os
from pathlib import Path

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import did_you_mean

CONFIGS, WORD_LISTS, BENCHMARKS = "*.yaml", "*/*.yaml", "eval/*.csv"
_PACKAGE = Path(__file__).parents[2]
# A wheel holds a copy of the repository's configs/. A checkout has only the original.
_FOLDER = (
    _PACKAGE / "presets" if (_PACKAGE / "presets").is_dir() else _PACKAGE.parent.parent / "configs"
)


def is_preset(name: str, kind: str) -> bool:
    return any(file.stem == name for file in _FOLDER.glob(kind))


def file_or_preset(path: Path, kind: str) -> Path:
    """The path itself, unless it is a bare name that no file has. `kind` is a pattern above."""
    is_bare = str(path) == path.stem != "-"
    if not is_bare or (os.path.exists(path) and not path.is_dir()):  # noqa: PTH110 (Path's can raise)
        return path
    presets = {file.stem: file for file in sorted(_FOLDER.glob(kind))}
    if path.name not in presets:
        hint = did_you_mean(path.name, presets) or f" The presets are: {', '.join(presets)}."
        raise OptionError(f"There is no file or preset {path.name!r}.{hint}")
    return presets[path.name]
