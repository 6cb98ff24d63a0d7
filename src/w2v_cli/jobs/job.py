"""`@job`, which makes a function public; and the check of its outputs."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Protocol, TypeVar, overload

from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import GivenByCaller, check_conditions
from w2v_cli.base.options import Options, Setting, path_of, settings_of
from w2v_cli.base.progress import Progress, watching
from w2v_cli.figures.drawing import Axes, check_plot_path, collecting_figures
from w2v_cli.jobs.config import Configured, configured, configured_corpus, spare_config
from w2v_cli.jobs.keywords import documented, groups_of, refuse_unknown, with_keywords
from w2v_cli.jobs.registry import KEYWORDS, command_calling
from w2v_cli.jobs.results import Listing, Rows, Shown
from w2v_cli.model.formats.models import check_model_output
from w2v_cli.reading.files.outputs import FileKind, check_output

Result = TypeVar("Result")
_NO_CONFIG = Configured()


class ListingJob(Protocol):
    """A job whose rows a command can print as they are made, however many they are."""

    def __call__(self, *arguments: object, **keywords: object) -> Rows: ...

    def lazily(self, *arguments: object, **keywords: object) -> Listing: ...


@overload
def job(function: Callable[..., Listing]) -> ListingJob: ...
@overload
def job(function: Callable[..., Result]) -> Callable[..., Result]: ...
def job(function: Callable[..., Any]) -> Any:
    """Make a function public. Each of its options is a keyword, a flag and a config key.

    An option is a parameter with an `Option`, or a field of a parameter that is a group of them.
    The function gets them checked, and its groups built. Its `Listing` is returned as `Rows`.
    """
    signature, own = inspect.signature(function), settings_of(function)
    groups = groups_of(signature)
    in_groups = (each for _, offered in groups.values() for each in offered)
    settings = list({each.name: each for each in (*own, *in_groups)}.values())
    public = with_keywords(signature, groups, settings)
    by_name, known = {each.name: each for each in settings}, frozenset(public.parameters)
    parameters, conditional = frozenset(signature.parameters), [s for s in settings if s.condition]
    positional = [n for n, p in signature.parameters.items() if p.kind is p.POSITIONAL_OR_KEYWORD]

    def run(
        finish: Callable[[Any], Any], arguments: Sequence[Any], keywords: dict[str, Any]
    ) -> Any:
        config, progress = keywords.pop("config", None), keywords.pop("progress", None)
        refuse_unknown(keywords, known)
        values = dict(zip(positional, arguments, strict=False)) | keywords
        passed = [by_name[n] for n in values if n in by_name and _differs(values[n], by_name[n])]
        from_config = _NO_CONFIG
        if config is not None:
            from_config = configured(config, command_calling(function), settings)
            if positional[0] == "corpus" and not {"corpus", "counts"} & {*values, *from_config}:
                from_config |= configured_corpus(config, command_calling(function))
            keywords |= {name: from_config[name] for name in from_config.keys() - values}
            values = from_config | values
            spare_config(config, values.get("output"))
        drawing: Any = collecting_figures() if "plot" in values else nullcontext()
        with (
            drawing as figures,
            GivenByCaller(passed, from_config.own),
            nullcontext() if progress in (None, True) else watching(progress or _ignore),
        ):
            values |= {s.name: s.convert_argument(values[s.name]) for s in own if s.name in values}
            named = {name: values[name] for name in keywords if name in parameters}
            named |= {name: group.of(values) for name, (group, _) in groups.items()}
            check_conditions(conditional, values)
            first = [values[name] for name in positional[: len(arguments)]]
            result = finish(function(*first, *arguments[len(first) :], **named))
        if isinstance(result, Shown) and figures:
            result._figure = figures[-1]
        return result

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        return run(lambda it: it.table() if isinstance(it, Listing) else it, arguments, keywords)

    vars(call).update(lazily=lambda *given, **named: run(lambda it: it, given, named))
    vars(call).update(__signature__=public)
    call.__doc__ = documented(function.__doc__, public, settings)
    KEYWORDS[call] = settings
    return call


def _ignore(progress: Progress) -> None:
    """For `progress=False`."""


def _differs(value: object, setting: Setting) -> bool:
    """A program that wraps a function often passes its defaults on."""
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
