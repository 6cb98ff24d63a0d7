"""Print the package's __init__.pyi, from which editors and type checkers learn the public names.

A function's `**options` are written out there as the keywords that its options declare.
"""

import ast
import inspect
import subprocess
import sys
import typing
from pathlib import Path

import w2v_cli
from w2v_cli.base.options import settings_of
from w2v_cli.jobs.registry import KEYWORDS
from w2v_cli.reading.text.options import TextOptions

HEAD = """# Written by `make docs`. Do not edit.
# mypy: disable-error-code="overload-overlap"

from collections.abc import Iterable
from typing import Literal, TypedDict, Unpack, overload

from w2v_cli.base.progress import OnProgress
from w2v_cli.figures.drawing import Axes
from w2v_cli.jobs.inputs import LoadedModel
from w2v_cli.jobs.options import PathLike
from w2v_cli.training.options import TeacherFunction
"""
READING = settings_of(TextOptions)


def accepted_type(setting):
    """What a caller may pass, which is more than the option holds once it is converted."""
    is_path = setting.kind is Path or setting.option.maybe_path
    one = "PathLike" if is_path else "str" if setting.choices else setting.kind.__name__
    kinds = [one, f"Iterable[{one}]"] if setting.many else [one]
    kinds += [each.__name__.replace("Mapping", "Mapping[str, Any]") for each in setting.objects]
    kinds += [f"Literal[{setting.option.none!r}]"] if setting.option.none and one != "str" else []
    return " | ".join(kinds + ["None"] * setting.optional)


def declaration(function, variant):
    """The head of the function or of an overload, with every keyword in place of `**options`."""
    whole, node = (ast.parse(inspect.getsource(each)).body[0] for each in (function, variant))
    named = {each.arg for each in node.args.args + node.args.kwonlyargs}
    defaults = [*whole.args.defaults, *whole.args.kw_defaults]
    optional = (whole.args.args + whole.args.kwonlyargs)[-len(defaults) :] if defaults else []
    for argument, default in zip(optional, defaults, strict=True):
        if argument.arg not in named:
            node.args.kwonlyargs.append(argument)
            node.args.kw_defaults.append(default)
            named.add(argument.arg)
    settings = {setting.name: setting for setting in KEYWORDS[function]}
    reads_text = set(READING) <= set(KEYWORDS[function])
    named |= {setting.name for setting in READING if reads_text}
    keywords = [
        *(
            f"{n}: {accepted_type(s)} = {s.default!r}"
            for n, s in settings.items()
            if n not in named
        ),
        "config: PathLike | None = None",
        "progress: OnProgress | bool | None = None",
        "**reading: Unpack[_Reading]" * reads_text,
    ]
    added = ast.parse(f"def _(*, {', '.join(keywords)}): ...").body[0].args
    node.args.kwonlyargs += added.kwonlyargs
    node.args.kw_defaults += added.kw_defaults
    node.args.kwarg, node.body = added.kwarg, [ast.Expr(ast.Constant(...))]
    node.decorator_list = [] if variant is function else node.decorator_list
    return node


def imports_for(node, module):
    """An import for each name in the declaration that the module defines or imports."""
    imports = [each for each in ast.parse(inspect.getsource(module)).body if hasattr(each, "names")]
    origins = {alias.name: getattr(each, "module", "") for each in imports for alias in each.names}
    named = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} & vars(module).keys()
    found = ((origins.get(name, module.__name__), name) for name in sorted(named))
    return [
        f"from {origin} import {name}" if origin else f"import {name}" for origin, name in found
    ]


def stub():
    imports, declarations = [], []
    for name in w2v_cli.__all__:
        public, module = getattr(w2v_cli, name), sys.modules[w2v_cli._MODULES[name]]
        if public in KEYWORDS:
            for variant in typing.get_overloads(public) or [public]:
                node = declaration(public, variant)
                imports += imports_for(node, module)
                declarations.append(ast.unparse(node))
        else:
            imports.append(f"from {module.__name__} import {name} as {name}")
    reading = "".join(f"\n    {setting.name}: {accepted_type(setting)}" for setting in READING)
    commands = "dict[str, list[str]]"
    tables = f"__version__: str\n_TOPICS: dict[str, {commands}]\n_COMMANDS: {commands}"
    typed_dict = f"class _Reading(TypedDict, total=False):{reading}"
    imports = [line for line in imports if f"{line} as {line.split()[-1]}" not in imports]
    return "\n".join([HEAD, *imports, tables, typed_dict, *declarations])


def through_ruff(text, *arguments):
    command = [
        sys.executable,
        "-m",
        "ruff",
        *arguments,
        "--stdin-filename",
        "src/w2v_cli/public.pyi",
        "-q",
    ]
    root = Path(__file__).parent.parent
    return subprocess.check_output(command, input=text, cwd=root, encoding="utf-8")


sys.stdout.buffer.write(
    through_ruff(through_ruff(stub(), "check", "--fix-only"), "format").encode()
)
