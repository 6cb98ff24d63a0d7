"""YAML configs: top-level keys serve every command, and a command's section overrides them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from w2v_cli import naming
from w2v_cli.errors import OptionError, did_you_mean
from w2v_cli.files.yaml_file import read_yaml
from w2v_cli.options import Setting

_UNSET = ("", "~", "null")


def read_config(
    path: Path, command: str, settings: Sequence[Setting], keys: Mapping[str, set[str]]
) -> dict[str, Any]:
    """The converted values for one command's settings. `keys` has each command's option names."""
    document = read_yaml(path)
    # `phrases` is both a command and an option, so the value decides which it is.
    sections = {name: value for name, value in document.items() if isinstance(value, dict)}
    shared = {
        name: value
        for name, value in document.items()
        if name not in sections and not (name in keys and value in _UNSET)
    }
    for name in sections:
        if name not in keys:
            raise OptionError(f"{path}: there is no command {name!r}.{did_you_mean(name, keys)}")
        sections[name] = _checked(sections[name], keys[name], f"{path}, section {name}")
    if "output" in shared:
        raise OptionError(f"{path}: put `output` in a command's section, or all would write to it.")
    given = _checked(shared, set().union(*keys.values()), str(path))
    given = _without_others_choices(given, settings) | sections.get(command, {})
    try:
        return {
            setting.name: _from_folder(setting, setting.convert(given[setting.key]), path.parent)
            for setting in settings
            if given.get(setting.key, "") not in _UNSET
        }
    except OptionError as error:
        raise OptionError(f"{path}: {error}") from None


def _without_others_choices(shared: dict[str, Any], settings: Sequence[Setting]) -> dict[str, Any]:
    """`method: mul` is meant for `analogy`, and `method: tsne` for `pca`."""
    others = {s.key: [*naming.choices[s.label] - set(s.choices)] for s in settings if s.choices}
    return {key: value for key, value in shared.items() if value not in others.get(key, ())}


def _checked(values: Mapping[str, Any], known: set[str], where: str) -> dict[str, Any]:
    checked = {}
    for typed, value in values.items():
        key = typed.replace("_", "-")
        if key not in known - {"config"}:
            raise OptionError(f"{where}: unknown key {typed!r}.{did_you_mean(key, sorted(known))}")
        if key in checked:
            raise OptionError(f"{where}: the key {key!r} stands twice. Keep one.")
        checked[key] = value
    return checked


def _from_folder(setting: Setting, value: Any, folder: Path) -> Any:
    """Paths are relative to the config."""
    if isinstance(value, list | tuple):
        return type(value)(_from_folder(setting, item, folder) for item in value)
    if isinstance(value, Path) and value != Path("-"):
        return folder / value
    if setting.option.maybe_path and (folder / value).is_file():
        return str(folder / value)
    return value
