"""What is learned. Each objective is one module here, which defines `OBJECTIVE`."""

from importlib import import_module
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from w2v_cli.training.objectives.base import Objective

Architecture: TypeAlias = Literal["skipgram", "cbow"]
"""The table of objectives: the choices of `--arch`, each of which names a module here."""


def objective_of(arch: Architecture) -> "Objective":
    objective: Objective = import_module(f"{__name__}.{arch}").OBJECTIVE
    return objective
