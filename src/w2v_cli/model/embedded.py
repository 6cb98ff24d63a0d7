"""Embedded documents as a model, whose words are the documents' names."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from w2v_cli.base.messages import did_you_mean
from w2v_cli.model.matrices import as_array
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Embedding
from w2v_cli.model.quantised import Quantised

_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False, kw_only=True)
class EmbeddedDocuments(Model):
    """Its `rules` read the documents and the queries of `search`. Names are taken as written."""

    holds_documents = True
    embedding: Embedding

    def find(self, word: str) -> int | None:
        return self.vocabulary.index.get(word, self._guessed_rows.get(word))

    def with_guesses(self, words: Iterable[str], *, quietly: bool = False, name: str = "") -> Model:
        return self

    def _explain_unknown(self, word: str) -> str:
        return no_such_document(word, self.words)


def no_such_document(name: str, names: Sequence[str]) -> str:
    hint = did_you_mean(name, names[:20_000], most=3) or f" The first is named {names[0][:80]!r}."
    return f"There is no document {name[:80]!r}.{hint}"


def is_embedded_by(documents: Model, model: Model) -> bool:
    """A rounded copy will do, as its vectors are in the same space."""
    storage, wanted = model.storage, documents.facts.word_model
    is_copy = isinstance(storage, Quantised) and storage.rounded_from == wanted
    return is_copy or (not model.is_sparse and model.derived(fingerprint) == wanted)


def fingerprint(model: Model) -> str:
    """SHA-256 of the words and their vectors, whichever file they came from."""
    digest, size = hashlib.sha256("\n".join(model.words).encode()), len(model.words)
    for start in range(0, size, _ROWS_AT_ONCE):
        rows = range(start, min(start + _ROWS_AT_ONCE, size))
        digest.update(as_array(model.storage.take(rows)).tobytes())
    return digest.hexdigest()
