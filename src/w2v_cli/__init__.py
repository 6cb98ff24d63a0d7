"""Turn your own text into word vectors and ask them questions."""

# Nothing is imported here, not even `typing`: until the program's own code runs, Ctrl-C would
# print a traceback.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from w2v_cli.api.bias import bias_score, debias, weat
    from w2v_cli.api.clusters import clusters
    from w2v_cli.api.concordance import concordance
    from w2v_cli.api.convert import convert
    from w2v_cli.api.counting import ppmi, tfidf
    from w2v_cli.api.drift import drift, trajectory
    from w2v_cli.api.embed import embed
    from w2v_cli.api.evaluation import evaluate
    from w2v_cli.api.explain import explain_cosine, explain_noise, explain_pairs, explain_step
    from w2v_cli.api.explore import explore
    from w2v_cli.api.pca import pca
    from w2v_cli.api.phrases import phrases
    from w2v_cli.api.queries import analogy, info, similar
    from w2v_cli.api.search import search
    from w2v_cli.api.training import train
    from w2v_cli.api.vectors import WordVectors, from_arrays, load
    from w2v_cli.errors import DataError, OptionError, UnknownWordError, W2VError

__version__ = "0.2.0"
__all__ = [
    "DataError",
    "OptionError",
    "UnknownWordError",
    "W2VError",
    "WordVectors",
    "analogy",
    "bias_score",
    "clusters",
    "concordance",
    "convert",
    "debias",
    "drift",
    "embed",
    "evaluate",
    "explain_cosine",
    "explain_noise",
    "explain_pairs",
    "explain_step",
    "explore",
    "from_arrays",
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
    "errors": ("DataError", "OptionError", "UnknownWordError", "W2VError"),
    "api.bias": ("bias_score", "debias", "weat"),
    "api.clusters": ("clusters",),
    "api.concordance": ("concordance",),
    "api.convert": ("convert",),
    "api.counting": ("ppmi", "tfidf"),
    "api.drift": ("drift", "trajectory"),
    "api.embed": ("embed",),
    "api.evaluation": ("evaluate",),
    "api.explain": ("explain_cosine", "explain_noise", "explain_pairs", "explain_step"),
    "api.explore": ("explore",),
    "api.pca": ("pca",),
    "api.phrases": ("phrases",),
    "api.queries": ("analogy", "info", "similar"),
    "api.search": ("search",),
    "api.training": ("train",),
    "api.vectors": ("WordVectors", "from_arrays", "load"),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        import importlib

        for module, names in _MODULES.items():
            if name in names:
                return getattr(importlib.import_module(f"w2v_cli.{module}"), name)
        raise AttributeError(f"module 'w2v_cli' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
