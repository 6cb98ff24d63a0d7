"""YAML configs: top-level keys serve every command, and a command's section overrides them."""

import os
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import did_you_mean
from w2v_cli.base.options import Setting, path_of
from w2v_cli.jobs.hub import is_on_hub
from w2v_cli.jobs.registry import COMMANDS, commands_of
from w2v_cli.reading.files.outputs import check_output
from w2v_cli.reading.files.presets import CONFIGS, file_or_preset
from w2v_cli.reading.files.yaml_file import read_yaml

_OF_FEW_WORDS = ("to", "plus", "minus", "word", "also", "toward", "away", "negatives", "axes")
"""Here `cat` is a word, also beside a file of that name."""

_UNSET = ("", "~", "null")


class Configured(dict[str, Any]):
    """Values by their settings' names."""

    own: Sequence[Setting] = ()
    """Those that are in the command's own section."""


def configured(config: str | Path, command: str, settings: Sequence[Setting]) -> Configured:
    """The values that a config, or the preset of that name, has for a command's settings."""
    flags = {name: [f for each in commands_of(name) for f in each.flags] for name in COMMANDS}
    return read_config(file_or_preset(path_of(config), CONFIGS), command, settings, flags)


def configured_corpus(config: str | Path, command: str) -> dict[str, Any]:
    """The config's `corpus`, if it names one. In Python that is an argument, and no option."""
    flags = (each for declared in commands_of(command) for each in declared.flags)
    return configured(config, command, [each for each in flags if each.name == "corpus"])


def read_config(
    path: Path, command: str, settings: Sequence[Setting], flags: Mapping[str, Sequence[Setting]]
) -> Configured:
    """The converted values for one command's settings.

    One config serves every command, so it takes all their `flags` to tell a misspelt key.
    """
    keys = {name: {setting.key for setting in own} for name, own in flags.items()}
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
    given = _without_others_choices(given, settings, flags) | sections.get(command, {})
    present = [setting for setting in settings if given.get(setting.key, "") not in _UNSET]
    try:
        values = Configured(
            (setting.name, _from_folder(setting, setting.convert(given[setting.key]), path.parent))
            for setting in present
        )
    except OptionError as error:
        raise OptionError(f"{path}: {error}") from None
    values.own = [
        setting
        for setting in present
        if setting.key in sections.get(command, {}) and values[setting.name] != setting.default
    ]
    return values


def _without_others_choices(
    shared: dict[str, Any], settings: Sequence[Setting], flags: Mapping[str, Sequence[Setting]]
) -> dict[str, Any]:
    """`method: mul` is meant for `analogy`, and `method: tsne` for `pca`."""
    own = {setting.key: setting.choices for setting in settings if setting.choices}
    others = [
        (setting.key, choice)
        for setting in chain(*flags.values())
        for choice in setting.choices
        if setting.key in own and choice not in own[setting.key]
    ]
    return {key: value for key, value in shared.items() if (key, value) not in others}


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
    if isinstance(value, Path) and value != Path("-") and not is_on_hub(value):
        return folder / value
    is_word = setting.name in _OF_FEW_WORDS and "." not in str(value)
    if setting.option.maybe_path and not is_word and (folder / value).is_file():
        return str(folder / value)
    return value


def spare_config(config: str | Path, output: object) -> None:
    """Refuse an output that is the config. A job cannot, since it sees only the config's values."""
    if isinstance(output, str | os.PathLike) and os.path.isfile(path_of(output)):  # noqa: PTH113
        check_output(path_of(output), [file_or_preset(path_of(config), CONFIGS)])
