"""What `info` says of a model."""

from dataclasses import asdict
from typing import Any

from w2v_cli.model.model import Model


def describe(model: Model) -> dict[str, Any]:
    """The model's size, options, text rules and facts. Lists of words are given by their length."""
    rules = {
        name: len(value) if isinstance(value, tuple) else value
        for name, value in asdict(model.rules).items()
    }
    size = {"kind": model.facts.kind, "words": len(model.words), "dim": model.dim}
    facts, subwords = model.facts, model.subwords
    if subwords:
        rules |= {"ngrams": str(subwords.lengths), "ngram_vectors": len(subwords.vectors)}
    return {**size, **model.storage.summary(), **facts.options, **rules, **facts.recorded(), **size}
