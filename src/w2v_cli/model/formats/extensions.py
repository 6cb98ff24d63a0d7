"""A file's name should not promise one format while the file holds another."""

import re
from collections.abc import Container
from pathlib import Path

from w2v_cli.base.messages import log

_EXTENSION = re.compile(r"\.(?!v\d+$)[a-z][a-z\d]*")
"""The ends of `news.1990` and `model.v2` name no format."""


def warn_of_other_extension(path: Path, own: Container[str], format: str, remedy: str) -> None:
    """`path` was written as `format`, whose extensions are `own`."""
    if (suffix := path.suffix.lower()) not in own and _EXTENSION.fullmatch(suffix):
        log.warning(f"Despite its name, {path} is {format}. {remedy}")
