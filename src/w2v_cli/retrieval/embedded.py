"""Searching the documents that `embed` saved."""

from dataclasses import dataclass, replace

import numpy as np

from w2v_cli.arrays import Floats
from w2v_cli.errors import DataError
from w2v_cli.model.embedded import EmbeddedDocuments, fingerprint
from w2v_cli.model.embedding import Embedding
from w2v_cli.model.model import Model
from w2v_cli.model.queries import Ranking
from w2v_cli.model.ranking import best
from w2v_cli.model.storage import Dense
from w2v_cli.model.texts import read_memory
from w2v_cli.retrieval.search import Index


@dataclass(frozen=True, eq=False)
class _EmbeddedIndex(Index):
    """A query is embedded as one more document, with the weights and whitening that they had."""

    embedding: Embedding

    def search(self, text: str, top: int | None) -> Ranking:
        model = self.model.with_guesses(self.rules.terms(text))
        replace(self, model=model)._known_words(text)  # refuses or reports the unknown ones
        with read_memory([text], self.rules) as query:
            vector = self.embedding.of(model, query)
        if not vector.any():
            raise DataError(f"The query {text[:80]!r} has no word that carries any weight.")
        return self._rank(self._cosines(Dense(vector)), top)

    def _rank(self, scores: Floats, top: int | None, exclude: tuple[int, ...] = ()) -> Ranking:
        """A document with no known word is never found, even in the whole ranking."""
        scores[self.documents.zero_rows] = -np.inf
        order = best(scores, top, exclude)
        return [(self.names[n], float(scores[n])) for n in order if scores[n] > -np.inf]


def embedded_index(model: Model, documents: Model) -> Index:
    if not isinstance(documents, EmbeddedDocuments):
        raise DataError("--in takes text, or the documents that `w2v embed` saved; not a model.")
    if not model.storage.has_short_rows or fingerprint(model) != documents.facts.word_model:
        raise DataError(
            "These documents were embedded with another word model, so a query would not be "
            "comparable with them. Name that model with -m, or run `w2v embed` again."
        )
    return _EmbeddedIndex(
        model, documents.rules, documents.words, documents.storage, documents.embedding
    )
