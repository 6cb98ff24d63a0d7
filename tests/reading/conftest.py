from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.text.options import TextOptions


@dataclass
class Reading:
    digest: str
    contexts: list
    """The words of each context, joined by spaces."""
    documents: dict
    """The words of each document, joined by spaces."""


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Reads paths, or `{name: content}` after writing it to the test's empty folder."""
    monkeypatch.chdir(tmp_path)

    def read(*inputs, files=None, **options):
        for name, content in (files or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        paths = list(map(Path, inputs or files))
        with read_corpus(paths, TextOptions(**options), by_document=True) as corpus:
            words = np.array([*corpus.vocabulary.words, "\n"], object)
            tokens = words[corpus.ids.read(0, corpus.ids.size)]
        texts = [" ".join(part) for part in np.split(tokens, corpus.document_ends)[:-1]]
        contexts = [context.strip() for context in " ".join(tokens).split("\n")[:-1]]
        documents = zip(corpus.document_names, texts, strict=True)
        return Reading(corpus.digest, contexts, {n: " ".join(t.split()) for n, t in documents})

    return read
