"""What every public function shares: its groups of options, `config`, and checked outputs."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import w2v_cli
from w2v_cli.api.config import read_config
from w2v_cli.errors import OptionError
from w2v_cli.files.atomic import check_output
from w2v_cli.files.presets import CONFIGS, file_or_preset
from w2v_cli.formats.models import check_model_output
from w2v_cli.options import Options, Setting, path_of, refuse_unknown, settings_of
from w2v_cli.plots.figure import check_plot_path

Function = TypeVar("Function", bound=Callable[..., Any])


class Job(NamedTuple):
    command: str
    """Also the name of its section in a config."""
    groups: tuple[type[Options], ...]
    """Each of their fields is a flag, a config key and a keyword."""
    shell_keys: tuple[str, ...]
    """The config keys that only the command reads, such as the corpus and the model."""

    @property
    def settings(self) -> list[Setting]:
        return [setting for group in self.groups for setting in settings_of(group)]


JOBS: dict[Callable[..., Any], Job] = {}


def job(command: str, *groups: type[Options], shell_keys: str) -> Callable[[Function], Function]:
    """Declare a public function. It gains `config`, and refuses a keyword that it does not have."""
    declared = Job(command, groups, (*shell_keys.split(), "quiet"))

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)

        @functools.wraps(function)
        def call(*arguments: Any, config: Any = None, **keywords: Any) -> Any:
            try:
                given = signature.bind(*arguments, **keywords).arguments
            except TypeError as error:
                raise TypeError(f"{function.__name__}(): {error}") from None
            refuse_unknown(given.get("options", {}), *groups)
            if config is not None:
                values = configured(config, command, declared.settings)
                keywords = {name: values[name] for name in values.keys() - given} | keywords
                spare_config(config, (given | keywords).get("output"))
            return function(*arguments, **keywords)

        JOBS[call] = declared
        return cast(Function, call)

    return decorate


def configured(config: str | Path, command: str, settings: Iterable[Setting]) -> dict[str, Any]:
    """The values that a config, or the preset of that name, has for a command's settings."""
    return read_config(
        file_or_preset(path_of(config), CONFIGS), command, list(settings), config_keys()
    )


def spare_config(config: str | Path, output: object) -> None:
    """Refuse an output that is the config. A job cannot, since it sees only the config's values."""
    if isinstance(output, str | os.PathLike) and os.path.isfile(path_of(output)):  # noqa: PTH113
        check_output(path_of(output), [file_or_preset(path_of(config), CONFIGS)])


def config_keys() -> dict[str, set[str]]:
    """Every command's keys. One config serves them all, so only all can tell a misspelt key."""
    for name in w2v_cli.__all__:
        getattr(w2v_cli, name)  # which imports its module, and so declares its job
    keys: dict[str, set[str]] = {}
    for each in JOBS.values():
        keys.setdefault(each.command, set()).update(each.shell_keys, (s.key for s in each.settings))
    return keys


def check_outputs(
    reads: Iterable[object],
    *,
    model: Path | None = None,
    plot: Path | None = None,
    table: Path | None = None,
    dense: bool = True,
) -> None:
    """Before any work, refuse an output that could not be written or would destroy an input.

    `reads` is what the job was given. Paths count, also those in lists and in groups of options.
    """
    inputs = _paths_in(reads)
    if model:
        check_model_output(model, inputs, dense=dense)
    if plot:
        check_plot_path(plot)
    for path in filter(None, (plot, table)):
        check_output(path, inputs)
    if model and plot and model.resolve() == plot.resolve():
        raise OptionError(f"Two outputs would both be {model}. Give each its own path.")


def _paths_in(given: Iterable[object]) -> list[Path]:
    paths = []
    for item in given:
        if isinstance(item, str | os.PathLike):
            paths.append(path_of(item))
        elif isinstance(item, list | tuple):
            paths += _paths_in(item)
        elif isinstance(item, Options):
            paths += _paths_in(getattr(item, s.name) for s in settings_of(type(item)) if s.is_read)
    return paths
