"""Turn your own text into word vectors and ask them questions."""

import importlib
import logging
from typing import TYPE_CHECKING

from w2v_cli.errors import DataError, OptionError, UnknownWordError, W2VError
from w2v_cli.naming import KeywordNamer

if TYPE_CHECKING:
    from w2v_cli.api.bias import bias_score, debias, weat
    from w2v_cli.api.convert import convert
    from w2v_cli.api.counting import ppmi, tfidf
    from w2v_cli.api.drift import drift, trajectory
    from w2v_cli.api.evaluation import evaluate
    from w2v_cli.api.pca import pca
    from w2v_cli.api.phrases import phrases
    from w2v_cli.api.queries import analogy, info, similar
    from w2v_cli.api.search import search
    from w2v_cli.api.training import train
    from w2v_cli.api.vectors import WordVectors, load

__version__ = "0.1.0"
__all__ = [
    "DataError",
    "OptionError",
    "UnknownWordError",
    "W2VError",
    "WordVectors",
    "analogy",
    "bias_score",
    "convert",
    "debias",
    "drift",
    "evaluate",
    "info",
    "load",
    "pca",
    "phrases",
    "ppmi",
    "search",
    "similar",
    "tfidf",
    "train",
    "trajectory",
    "weat",
]

# Each module is imported when one of its names is first used, so that importing is quick.
_MODULES = {
    "bias": ("bias_score", "debias", "weat"),
    "convert": ("convert",),
    "counting": ("ppmi", "tfidf"),
    "drift": ("drift", "trajectory"),
    "evaluation": ("evaluate",),
    "pca": ("pca",),
    "phrases": ("phrases",),
    "queries": ("analogy", "info", "similar"),
    "search": ("search",),
    "training": ("train",),
    "vectors": ("WordVectors", "load"),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(importlib.import_module(f"w2v_cli.api.{module}"), name)
        raise AttributeError(f"module 'w2v_cli' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


logging.getLogger(__name__).addHandler(KeywordNamer())
