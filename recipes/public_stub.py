"""Print the package's __init__.pyi, from which editors and type checkers learn the public names.

A function's groups of options are written out there as keywords.
"""

import ast
import inspect
import subprocess
import sys
from inspect import Parameter
from pathlib import Path

import w2v_cli
from w2v_cli.base.options import settings_of
from w2v_cli.jobs.registry import KEYWORDS
from w2v_cli.reading.text.options import TextOptions

HEAD = """# Written by `make docs`. Do not edit.

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict, Unpack

from w2v_cli.base.arrays import Array
from w2v_cli.base.progress import OnProgress
from w2v_cli.figures.drawing import Axes
from w2v_cli.jobs.inputs import CorpusLike, Frame, LoadedModel
from w2v_cli.jobs.options import PathLike
from w2v_cli.jobs.results import Rows
from w2v_cli.queries.weights import WeightedWords
from w2v_cli.training.options import DaskClient, TeacherFunction
"""
READING = {setting.name: setting for setting in settings_of(TextOptions)}
READERS = {}
"""A name for each set of those options that some function takes."""
WIDER = {"plus": "WeightedWords", "minus": "WeightedWords", "history": "CorpusLike | None"}
WIDER["transform"] = "PathLike | Array | None"
WIDER["among"] = "PathLike | Iterable[str | int] | int | None"
WIDER |= dict.fromkeys(("metadata", "names", "counts", "against"), "PathLike | Frame | None")


def accepted_type(setting):
    """What a caller may pass, which is more than the option holds once it is converted."""
    if setting.name in WIDER:
        return WIDER[setting.name]
    is_path = setting.kind is Path or setting.option.maybe_path
    one = "PathLike" if is_path else "str" if setting.choices else setting.kind.__name__
    kinds = [one, f"Iterable[{one}]"] if setting.many else [one]
    kinds += [each.__name__.replace("Mapping", "Mapping[str, Any]") for each in setting.objects]
    kinds += [f"Literal[{setting.option.none!r}]"] if setting.option.none and one != "str" else []
    return " | ".join(kinds + ["None"] * setting.optional)


def declaration(function):
    """The head of the function, as a program calls it."""
    node = ast.parse(inspect.getsource(function)).body[0]
    declared = {each.arg: each.annotation for each in ast.walk(node.args) if hasattr(each, "arg")}
    settings = {setting.name: setting for setting in KEYWORDS[function]}
    reading = tuple(name for name in READING if READING[name] == settings.get(name))
    reading = reading if "tokenizer" in reading else ()
    types = {"config": "PathLike | None", "progress": "OnProgress | bool | None"}
    types |= {name: ast.unparse(each) for name, each in declared.items() if name not in settings}
    types |= {name: accepted_type(setting) for name, setting in settings.items()}
    parameters = [
        each.replace(annotation=Source(types[name]))
        for name, each in inspect.signature(function).parameters.items()
        if name not in reading
    ]
    if reading:
        keywords = Source(f"Unpack[{READERS.setdefault(reading, f'_Reading{len(READERS) + 1}')}]")
        parameters.append(Parameter("reading", Parameter.VAR_KEYWORD, annotation=keywords))
    returns = ast.unparse(node.returns).replace("Listing", "Rows")
    return ast.parse(f"def {node.name}{inspect.Signature(parameters)} -> {returns}: ...").body[0]


class Source(str):
    """Is printed without quotes."""

    __repr__ = str.__str__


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
            node = declaration(public)
            imports += imports_for(node, module)
            declarations.append(ast.unparse(node))
        else:
            imports.append(f"from {module.__name__} import {name} as {name}")
    commands = "dict[str, list[str]]"
    tables = f"__version__: str\n_TOPICS: dict[str, {commands}]\n_COMMANDS: {commands}"
    typed_dicts = [
        f"class {name}(TypedDict, total=False):"
        + "".join(f"\n    {each}: {accepted_type(READING[each])}" for each in names)
        for names, name in READERS.items()
    ]
    imports = [line for line in imports if f"{line} as {line.split()[-1]}" not in imports]
    return "\n".join([HEAD, *imports, tables, *typed_dicts, *declarations])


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
