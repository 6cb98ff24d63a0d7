"""Heavy libraries are optional, and come with an extra of the package."""

import importlib
from typing import Any

from w2v_cli.base.errors import DataError


def import_extra(module: str, extra: str, needed_by: str) -> Any:
    """The module, or an error that says how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise DataError(
            f"{needed_by} needs {module.partition('.')[0]}, which is not installed. "
            f"Install it with `pip install 'w2v-cli[{extra}]'`."
        ) from error
