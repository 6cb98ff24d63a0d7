"""Configs and specs: YAML in which every value stays the text that was typed.

So the words `no`, `on` and `1990` are words, and `1e-3` becomes a number by its option's type.
"""

from collections import Counter
from pathlib import Path
from typing import Any

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import reason

MAX_BYTES = 1 << 20
MAX_DEPTH = 20
MAX_EXPANDED = 4 * MAX_BYTES
"""Characters once each alias is written out. A few nested aliases can stand for billions."""


def read_yaml(path: Path) -> dict[str, Any]:
    """The file's mapping, of strings, lists and mappings."""
    import yaml

    class Loader(yaml.BaseLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            mapping = super().construct_mapping(node, deep)
            keys = [key.value for key, _ in node.value]
            if len(keys) > len(mapping):
                twice = Counter(keys).most_common(1)[0][0]
                raise OptionError(f"{path} has the key {twice!r} twice. Keep one.")
            return mapping

    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise OptionError(f"{path} is over the limit of 1 MB for a YAML file.")
        _check_size(content, path)
        document = yaml.load(content, Loader)
    except OSError as error:
        raise OptionError(f"Cannot read {path}: {reason(error)}.") from error
    except yaml.MarkedYAMLError as error:
        where = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " Indent with spaces, not tabs." if r"'\t'" in str(error.problem) else ""
        raise OptionError(f"{path}{where} is not valid YAML: {error.problem}.{hint}") from error
    except yaml.YAMLError as error:
        raise OptionError(
            f"{path} is not UTF-8 text, or holds a control character. Save it as plain UTF-8."
        ) from error
    if document and not isinstance(document, dict):
        raise OptionError(f"{path} must hold lines of the form `key: value`.")
    return document or {}


def _check_size(content: bytes, path: Path) -> None:
    """Measure the document as if its aliases were written out, without building it."""
    import yaml

    size = 0
    anchored: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []  # each list's or mapping's anchor, and its start
    for event in yaml.parse(content, yaml.BaseLoader):
        if isinstance(event, yaml.AliasEvent):
            size += anchored.get(event.anchor, 0)
        elif isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = len(event.value) + 1
            size += len(event.value) + 1
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unclosed.pop()
            anchored[anchor] = size - start
        if len(unclosed) > MAX_DEPTH:
            raise OptionError(f"{path} is nested too deeply: the limit is {MAX_DEPTH} levels.")
        if size > MAX_EXPANDED:
            raise OptionError(f"{path} is over the limit of 4 MB with its aliases written out.")
