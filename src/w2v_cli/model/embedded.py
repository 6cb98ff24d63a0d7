"""Embedded documents as a model, whose words are the documents' names."""

import hashlib
import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from w2v_cli.errors import did_you_mean
from w2v_cli.model.embedding import Embedding
from w2v_cli.model.model import Model

log = logging.getLogger(__name__)
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False, kw_only=True)
class EmbeddedDocuments(Model):
    """Its `rules` read the documents and the queries of `search`. Names are taken as written."""

    embedding: Embedding

    def find(self, word: str) -> int | None:
        return self.vocabulary.index.get(word)

    def with_guesses(self, words: Iterable[str], *, quietly: bool = False, name: str = "") -> Model:
        return self

    def _explain_unknown(self, word: str) -> str:
        return no_such_document(word, self.words)


def no_such_document(name: str, names: Sequence[str]) -> str:
    hint = did_you_mean(name, names[:20_000], most=3) or f" The first is named {names[0][:80]!r}."
    return f"There is no document {name[:80]!r}.{hint}"


def fingerprint(model: Model) -> str:
    """SHA-256 of the words and their vectors, whichever file they came from."""
    digest, size = hashlib.sha256("\n".join(model.words).encode()), len(model.words)
    for start in range(0, size, _ROWS_AT_ONCE):
        rows = range(start, min(start + _ROWS_AT_ONCE, size))
        digest.update(model.storage.take(rows).array().tobytes())
    return digest.hexdigest()


def as_words(names: Sequence[str]) -> list[str]:
    """Words are distinct and on one line. So a break becomes a space, and a second `a`, `a#2`."""
    words = [re.sub(r"[\r\n]+", " ", name).encode(errors="replace").decode() for name in names]
    if len(taken := set(words)) < len(words):
        times: Counter[str] = Counter()
        for number, word in enumerate(words):
            times[word] += 1
            if times[word] > 1:
                while (numbered := f"{word}#{times[word]}") in taken:
                    times[word] += 1
                words[number] = numbered
    if changed := [(old, new) for old, new in zip(names, words, strict=True) if old != new]:
        old, new = changed[0]
        log.warning(
            f"Names must be distinct and on one line, so {len(changed):,} of them changed: "
            f"{old[:40]!r} is saved as {new[:50]!r}."
        )
    return words
