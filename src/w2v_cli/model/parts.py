"""What a model records of its making, and the parts that only some models have."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.model.subsampling import SampleRule

Scheme: TypeAlias = Literal["textbook", "sklearn", "bm25", "counts", "log-odds"]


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
    reading: Mapping[str, Any] | None = None
    """For saved documents: the options that found them in their corpus, and any `last_number`."""
    folded_in: int | None = None
    """How many documents were added to a space that was fitted without them."""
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


class OutputTraining(NamedTuple):
    """How output vectors were learned, which decides what u·v means. None: it played no part."""

    loss_function: str = "negative"
    lr: float = 0.025
    neg: int | None = None
    noise_power: float | None = None
    sample: float = 0
    sample_rule: SampleRule = "word2vec"
    arch: str = "skipgram"
    fade: float | None = None
    """For items: how much an older one should count in a history, as chosen from the log."""

    @property
    def predicts(self) -> bool:
        """Whether u·v gives a context's probability. GloVe's lacks the biases that it needs."""
        return self.arch != "glove"

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        return cls(**{name: options[name] for name in cls._fields if name in options})


class Contexts(NamedTuple):
    """What training learns beside the words' own vectors."""

    vectors: Floats
    """words × dim: the output vectors."""
    mean: Floats
    """What centring took out of the words' vectors."""
    inputs: Floats | None = None
    """The centred input vectors, where the words' own vectors have since become something else."""
    trained: OutputTraining = OutputTraining()


class Documents(NamedTuple):
    """The documents that a tf-idf model can search."""

    names: list[str]
    frequencies: Ints
    """For each word, how many documents hold it."""
    vectors: Floats | None = None
    """documents × dim, after an SVD. Before one, the documents are the model's columns."""
    scheme: Scheme = "textbook"
    svd_power: float = 1
    """After an SVD, the words were scaled by the singular values to this power."""
    counts: Matrix = None
    """words × documents, from which an update weighs them anew. Format 3 has none."""
    weights: Matrix = None
    """After an SVD, the matrix as it was before. Format 3 has none."""


@dataclass(frozen=True, eq=False)
class Runs:
    vectors: Floats
    """float16, runs × words × dim: unit vectors, rotated into the mean's space.

    A word that a run never trained has a zero vector there.
    """
    resampled: bool = False
    """Whether the runs differ in their text, and not only in their seeds."""


class Taught(NamedTuple):
    """The sentence model that the vectors were fitted to."""

    name: str
    revision: str | None = None
    """Its commit on the Hub, or the SHA-256 of its folder. A caller's function has none."""
    normalised: bool = False
    """Whether the vectors have since lost the lengths that the fit gave them."""

    def recorded(self) -> dict[str, Any]:
        named = {"teacher": self.name, "teacher_revision": self.revision}
        return {**named, "normalised": True} if self.normalised else named


@dataclass(frozen=True, eq=False)
class Names:
    of: dict[str, str]
    """Each item's description, by its id."""
    guessed: dict[str, Floats]
    """Vectors for the items that have a name but had no events."""

    @functools.cached_property
    def ids_by_name(self) -> dict[str, list[str]]:
        """The names are in lower case."""
        ids: dict[str, list[str]] = {}
        for id, name in self.of.items():
            ids.setdefault(name.casefold(), []).append(id)
        return ids


class Whitening(NamedTuple):
    """Subtract the mean and multiply by the matrix, and vectors vary equally in every direction."""

    mean: Floats
    matrix: Floats
    """dim × dim."""


class Embedding(NamedTuple):
    """All that a text's vector depends on, beside the word model and the rules for reading."""

    weights: Floats
    """One for each word of the model, and a last one for any word that is guessed."""
    of_words: Whitening | None = None
    """Fitted on the model, and applied before the mean."""
    of_texts: Whitening | None = None
    """Fitted on some texts, and applied after it."""
