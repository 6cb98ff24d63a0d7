"""From texts and their vectors to a model of documents."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.embedding.means import fit_embedding
from w2v_cli.embedding.texts import Texts
from w2v_cli.model.embedded import EmbeddedDocuments, fingerprint, is_embedded_by
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Embedding, Facts
from w2v_cli.model.storage import Dense
from w2v_cli.reading.corpus.vocabulary import Vocabulary


def embedded(words: Model, texts: Texts) -> EmbeddedDocuments:
    """As `embed` would with no options."""
    return as_documents(words, texts, *fit_embedding(words, texts, "sif", False), {})


def as_documents(
    words: Model, texts: Texts, embedding: Embedding, vectors: Floats, options: Mapping[str, object]
) -> EmbeddedDocuments:
    if not vectors.any():
        raise DataError("The model knows no word of these documents. Is it the right model?")
    made_by = words.derived(fingerprint)
    return EmbeddedDocuments(
        vocabulary=Vocabulary(as_distinct(texts.names), np.zeros(len(vectors), np.int64)),
        storage=Dense(vectors),
        facts=Facts(kind="documents", options=options, digest=texts.digest, word_model=made_by),
        rules=texts.rules,
        columns=texts.columns,
        embedding=embedding,
    )


def embedded_by(words: Model, documents: Model, option: str) -> EmbeddedDocuments:
    """The documents that the `option` names, once it is sure that these words made them."""
    if not isinstance(documents, EmbeddedDocuments):
        raise DataError(f"{option} takes the documents that `w2v embed` saved; not a model.")
    if not is_embedded_by(documents, words):
        raise DataError(
            "These documents were embedded with another word model, so new text would not be "
            f"comparable with them. Name that model with {flag.model}, or run `w2v embed` again."
        )
    return documents


def report_empty(vectors: Floats, names: Sequence[object]) -> None:
    if not vectors[:, 0].all() and len(empty := np.flatnonzero(~vectors.any(axis=1))):
        some = some_of([repr(str(names[number])[:40]) for number in empty.tolist()])
        log.warning(
            f"No known word, and so a zero vector, for {len(empty):,} of {len(vectors):,} "
            f"documents: {some}."
        )


def as_distinct(names: Sequence[str]) -> list[str]:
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
