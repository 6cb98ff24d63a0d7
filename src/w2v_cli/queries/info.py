"""`info`: what a model is."""

from dataclasses import asdict, replace
from typing import Any

from w2v_cli.base.messages import as_flags, some_of
from w2v_cli.jobs.inputs import ModelLike, model_of
from w2v_cli.jobs.job import job
from w2v_cli.model.model import Model
from w2v_cli.model.quantised import Quantised
from w2v_cli.reading.text.options import Encoding


@job
def info(model: ModelLike, *, encoding: Encoding = "utf-8") -> dict[str, Any]:
    """What a model is, and the options that made it."""
    return describe(model_of(model, encoding))


def summary(model: Model) -> list[str]:
    """A few sentences, for a notebook."""
    facts, noun = model.facts, model.noun
    size = f"{len(model.words):,} {noun}s × {model.dim:,} dimensions"
    source = f", from {facts.tokens:,} tokens" if facts.tokens else ""
    lines = [f"A model of the kind {facts.kind}: {size}{source}."]
    if model.teacher:
        lines.append(f"Its teacher was {model.teacher.name}.")
    if facts.options:
        lines.append(f"Made with {as_flags(facts.options)}.")
    if facts.loss:
        lines.append(f"The loss went from {facts.loss[0]:.3f} to {facts.loss[-1]:.3f}.")
    return [*lines, f"Its first {noun}s: {some_of(model.words, 10)}."]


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
    held: dict[str, Any] = {"sparse": model.is_sparse}
    if isinstance(model.storage, Quantised):
        held["dtype"] = model.storage.matrix.dtype.name
    if model.names:
        held |= {"names": len(model.names.of), "guessed_from_names": len(model.names.guessed)}
    if model.columns:
        held["columns"] = ",".join(each.name for each in model.columns)
    if model.index:
        held["index_recall"] = model.index.recall
    teacher = model.teacher.recorded() if model.teacher else {}
    recorded = replace(facts, reading=None).recorded()
    return {**size, **held, **teacher, **facts.options, **rules, **recorded, **size}
