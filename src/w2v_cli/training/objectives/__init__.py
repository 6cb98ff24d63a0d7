"""What is learned. Each objective is one module here, which defines `OBJECTIVE`."""

from importlib import import_module
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from w2v_cli.training.objectives.base import Objective

Architecture: TypeAlias = Literal["skipgram", "cbow", "glove"]
"""The table of objectives: the choices of `--arch`, each of which names a module here."""
Loss: TypeAlias = Literal["negative", "softmax"]


def objective_of(arch: Architecture, loss: Loss = "negative") -> "Objective":
    objective: Objective = import_module(f"{__name__}.{arch}").OBJECTIVE
    return objective.with_softmax() if loss == "softmax" else objective
