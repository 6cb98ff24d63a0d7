"""Print docs/api.md from the public names' signatures and docstrings."""

import inspect
from functools import cached_property

import w2v_cli
from w2v_cli.jobs.keywords import groups_of
from w2v_cli.jobs.registry import KEYWORDS, TOPICS, command_calling, commands_of

OPENING = """# Python reference

`make docs` writes this page from the docstrings of the public names, which `import w2v_cli as w2v`
gives you. [The page on Python](python.md) shows how to use them.

A function's `**options` are its command's flags, with `_` for `-`. Only those that shape printing,
such as `--format`, have no keyword. `help(w2v.train)` lists them all. They also include `config`,
for [a config or a preset](scripting.md#configs), and `progress`, a function to call as the work
goes on."""
READING = (
    "[reading text](commands.md#reading-text) and [tables](commands.md#reading-tables-and-metadata)"
)
WIDTH = 80


def about(documented):
    """The docstring, less the keywords, which the command reference has."""
    return inspect.cleandoc(documented.__doc__).partition("\nKeywords:")[0].strip()


def call(name, function):
    """As it is declared, with no types: those are long unions, which an editor shows better."""
    signature = inspect.signature(inspect.unwrap(function))
    given = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    hidden = ["self", *groups_of(signature)]
    shown = [parameter for parameter in given if parameter.name not in hidden]
    options = [inspect.Parameter("options", inspect.Parameter.VAR_KEYWORD)]
    bare = inspect.Signature(shown + options if function in KEYWORDS else shown)
    lines = [f"{name}("]
    for part in str(bare)[1:].replace(", ", ", \n").split("\n"):
        if len(lines[-1] + part) > WIDTH:
            lines.append(" " * len(f"{name}("))
        lines[-1] += part
    return "\n".join(["```py", *map(str.rstrip, lines), "```"])


def options_of(function):
    commands = [command.name for command in commands_of(command_calling(function))]
    own = (name for name in commands if name.replace(" ", "_").endswith(function.__name__))
    name = next(own, commands[0])
    link = f"[`w2v {name}`](commands.md#{name.replace(' ', '-')})"
    reads_text = any(setting.name == "tokenizer" for setting in KEYWORDS[function])
    return f"Its options are those of {link}{f', and those for {READING}' if reads_text else ''}."


def members(cls):
    for name, member in vars(cls).items():
        if name == "__getitem__":
            yield f"### `model[word]`\n\n{about(member)}"
        elif isinstance(member, property | cached_property) and not name.startswith("_"):
            yield f"### `model.{name}`\n\n{about(member)}"
        elif not name.startswith("_"):
            yield f"### `model.{name}`\n\n{call(f'model.{name}', member)}\n\n{about(member)}"


def entry(name):
    public = getattr(w2v_cli, name)
    if inspect.isclass(public):
        bases = " and ".join(f"`{base.__name__}`" for base in public.__bases__)
        summary = about(public).partition("\n")[0]
        return f"### `{name}`\n\n{summary} It is a subclass of {bases}."
    options = [options_of(public)] if public in KEYWORDS else []
    return "\n\n".join([f"### `{name}`", call(f"w2v.{name}", public), about(public), *options])


def reference():
    model = w2v_cli.WordVectors
    named = {name: getattr(w2v_cli, name) for name in w2v_cli._MODULES if name != model.__name__}
    parts = [OPENING]
    for topic, commands in TOPICS.items():
        jobs = [n for n, it in named.items() if it in KEYWORDS and command_calling(it) in commands]
        parts += [f"## {topic}", *map(entry, jobs)]
    errors = [name for name, public in named.items() if inspect.isclass(public)]
    others = [name for name in named if name not in errors and named[name] not in KEYWORDS]
    parts += ["## Open or build a model", *map(entry, others)]
    parts += [f"## `{model.__name__}`", about(model), *members(model)]
    return "\n\n".join([*parts, "## Errors", *map(entry, errors)])


if __name__ == "__main__":
    print(reference())
