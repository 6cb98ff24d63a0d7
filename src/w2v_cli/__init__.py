"""Turn your own text into word vectors and ask them questions."""

# Nothing is imported here but what Python has loaded already: until the program's own code runs,
# Ctrl-C would print a traceback. `make docs` writes __init__.pyi from the tables below.

import sys

__version__ = "0.4.0"

# Each command, with its public functions. It is declared in commands.py, in their folder.
_TOPICS = {
    "Make word vectors, and ask them": {
        "train": ["training.train.train"],
        "similar": ["queries.similar.similar"],
        "analogy": ["queries.analogy.analogy"],
        "pca": ["maps.pca.pca"],
        "tfidf": ["counting.vectors.tfidf"],
        "ppmi": ["counting.vectors.ppmi"],
    },
    "Work with documents and items": {
        "search": ["documents.search.search"],
        "embed": ["documents.embed.embed"],
        "concordance": ["passages.concordance.concordance"],
        "phrases": ["counting.phrases.phrases"],
        "recommend": ["items.recommend.recommend"],
    },
    "Study language": {
        "compare": ["uses.compare.compare"],
        "senses": ["uses.senses.senses"],
        "score": ["documents.score.score"],
        "drift": ["change.drift.drift", "change.drift.trajectory"],
        "bias": ["bias.weat.weat", "bias.score.bias_score", "bias.debias.debias"],
    },
    "Show and teach": {
        "explore": ["explorer.explore.explore"],
        "clusters": ["maps.clusters.clusters"],
        "explain": [
            "explain.formulas.explain_pairs",
            "explain.formulas.explain_noise",
            "explain.formulas.explain_step",
            "explain.formulas.explain_cosine",
        ],
    },
    "Look after a model": {
        "info": ["queries.info.info"],
        "eval": ["evaluation.evaluate.evaluate"],
        "convert": ["conversion.convert.convert"],
    },
}
_COMMANDS = {name: paths for commands in _TOPICS.values() for name, paths in commands.items()}
_WITHOUT_COMMAND = [
    "vectors.WordVectors",
    "vectors.from_arrays",
    "vectors.load",
    "base.errors.W2VError",
    "base.errors.DataError",
    "base.errors.OptionError",
    "base.errors.UnknownWordError",
]
_MODULES = {
    path.rpartition(".")[2]: f"{__name__}.{path.rpartition('.')[0]}"
    for paths in (*_COMMANDS.values(), _WITHOUT_COMMAND)
    for path in paths
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    """A module is imported when one of its names is first used, so that importing is quick."""
    import importlib

    if name not in _MODULES:
        raise AttributeError(f"module 'w2v_cli' has no attribute {name!r}")
    return globals().setdefault(name, getattr(importlib.import_module(_MODULES[name]), name))


def __dir__() -> list[str]:
    return __all__


class _OldModules:
    """Python asks this last, for a module that it cannot find, such as one in an old pickle."""

    @staticmethod
    def find_spec(name: str, *_: object) -> object:
        if not name.startswith("w2v_cli."):
            return None
        import importlib

        return importlib.import_module("w2v_cli.old_pickles").spec_of(name)


sys.meta_path.append(_OldModules)
