"""What a model records of its making, and the parts that only some models have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from w2v_cli.arrays import Floats, Ints


@dataclass(frozen=True, kw_only=True)
class Facts:
    """For people to read. What a model can do follows from its parts, and never from these."""

    kind: str
    """word2vec, tfidf, ppmi, imported, debiased or documents."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The resolved options that shaped the vectors, by their Python names."""
    tokens: int | None = None
    """How many were read."""
    digest: str | None = None
    """SHA-256 of the tokens that were kept."""
    documents: int | None = None
    loss: Sequence[float] | None = None
    """The mean loss in each epoch."""
    init: str | None = None
    """SHA-256 of the model that training started from."""
    word_model: str | None = None
    """SHA-256 of the model that embedded these documents."""
    made_from: str | None = None
    """The kind that a debiased model had at first."""
    direct_bias_before: float | None = None
    direct_bias_after: float | None = None

    def recorded(self) -> dict[str, Any]:
        """Those beside the kind and the options that this model has, sorted by name."""
        names = sorted({field.name for field in fields(self)} - {"kind", "options"})
        return {name: value for name in names if (value := getattr(self, name)) is not None}


class Contexts(NamedTuple):
    """What training learns beside the words' own vectors."""

    vectors: Floats
    """words × dim: the output vectors."""
    mean: Floats
    """What centring took out of the words' vectors."""
    inputs: Floats | None = None
    """The centred input vectors, where the words' own vectors have since become something else."""

    def first(self, words: int) -> "Contexts":
        inputs = None if self.inputs is None else self.inputs[:words]
        return Contexts(self.vectors[:words], self.mean, inputs)


class Documents(NamedTuple):
    """The documents that a tf-idf model can search."""

    names: list[str]
    frequencies: Ints
    """For each word, how many documents hold it."""
    vectors: Floats | None = None
    """documents × dim, after an SVD. Before one, the documents are the model's columns."""
