"""Several models as one argument."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from w2v_cli.analysis.word_lists import NamedModel
from w2v_cli.api.vectors import ModelLike, WordVectors, model_of
from w2v_cli.errors import OptionError

ModelsLike: TypeAlias = ModelLike | Iterable[ModelLike] | Mapping[str, ModelLike]


def with_names(models: ModelsLike) -> list[tuple[str, ModelLike]]:
    """A model is named by its key in a dict, by its path, or else by its place, from "1"."""
    if isinstance(models, WordVectors | str | os.PathLike):
        models = [models]
    if isinstance(models, Mapping):
        given = list(models.items())
    else:
        given = [(n if isinstance(m, WordVectors) else m, m) for n, m in enumerate(models, 1)]
    if not given:
        raise OptionError("Give at least one model.")
    return [(str(name), model) for name, model in given]


def opened(models: list[tuple[str, ModelLike]], encoding: str) -> list[NamedModel]:
    return [NamedModel(name, model_of(model, encoding)) for name, model in models]
