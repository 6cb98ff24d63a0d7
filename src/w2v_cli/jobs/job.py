"""`@job`, which makes a function public; and the check of its outputs."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar, cast

from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import given_by_caller
from w2v_cli.base.options import Options, Setting, path_of, settings_of
from w2v_cli.base.progress import Progress, watching
from w2v_cli.figures.drawing import Axes, check_plot_path, collecting_figures
from w2v_cli.jobs.config import Configured, configured, configured_corpus, spare_config
from w2v_cli.jobs.keywords import documented, refuse_unknown, with_keywords
from w2v_cli.jobs.registry import KEYWORDS, command_calling
from w2v_cli.jobs.results import Shown
from w2v_cli.model.formats.models import check_model_output
from w2v_cli.reading.files.outputs import FileKind, check_output

Function = TypeVar("Function", bound=Callable[..., Any])


def job(*groups: type[Options]) -> Callable[[Function], Function]:
    """Each field of the groups becomes a keyword, a flag and a config key.

    The function gains `config` and `progress`, and refuses a keyword that it does not have. Its
    result is given the figure, to show it in a notebook.
    """
    settings = [setting for group in groups for setting in settings_of(group)]

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        public = with_keywords(signature, settings)
        known, first = list(public.parameters)[:-1], next(iter(signature.parameters))

        @functools.wraps(function)
        def call(*arguments: Any, config: Any = None, progress: Any = None, **keywords: Any) -> Any:
            refuse_unknown(keywords, known)
            passed = [each for each in settings if _differs(keywords, each)]
            values = Configured()
            if config is not None:
                given = _bound(function, signature.bind_partial, arguments, keywords)
                values = configured(config, command_calling(function), settings)
                if first == "corpus" and not {"corpus", "counts"} & {*given, *values, *keywords}:
                    values |= configured_corpus(config, command_calling(function))
                keywords = {name: values[name] for name in values.keys() - given} | keywords
                spare_config(config, (given | keywords).get("output"))
            _bound(function, signature.bind, arguments, keywords)
            with (
                collecting_figures() as figures,
                given_by_caller(passed, values.own),
                nullcontext() if progress in (None, True) else watching(progress or _ignore),
            ):
                result = function(*arguments, **keywords)
            if isinstance(result, Shown) and figures:
                result._figure = figures[-1]
            return result

        call.__signature__ = public  # type: ignore[attr-defined]
        call.__doc__ = documented(function.__doc__, public, settings)
        KEYWORDS[call] = settings
        return cast(Function, call)

    return decorate


def _bound(
    function: Callable[..., Any], bind: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> dict[str, Any]:
    try:
        return dict(bind(*arguments, **keywords).arguments)
    except TypeError as error:
        raise TypeError(f"{function.__name__}(): {error}") from None


def _ignore(progress: Progress) -> None:
    """For `progress=False`."""


def _differs(keywords: dict[str, Any], setting: Setting) -> bool:
    """A program that wraps a function often passes its defaults on."""
    value = keywords.get(setting.name)
    if isinstance(value, list | tuple):
        return len(value) > 0
    return value is not None and not (
        isinstance(value, str | int | float) and value == setting.default
    )


def check_outputs(
    reads: Iterable[object],
    *,
    model: Path | None = None,
    plot: Path | bool | Axes | None = None,
    other: tuple[Path | None, FileKind | None] = (None, None),
    dense: bool = True,
) -> None:
    """Before any work, refuse an output that could not be written or would destroy an input.

    `reads` is what the job was given. Paths count, also those in lists and in groups of options.
    `other` is an output that is no model and no plot, with the kind of file that it may replace.
    """
    inputs, plot = _paths_in(reads), plot if isinstance(plot, Path) else None
    if model:
        check_model_output(model, inputs, dense=dense)
    if plot:
        check_output(plot, inputs)
        check_plot_path(plot)
    if other[0]:
        check_output(other[0], inputs, other[1])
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
