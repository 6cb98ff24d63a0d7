"""`embed`: a vector for each document."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, TypeAlias, Unpack

import numpy as np

from w2v_cli.api.job import check_outputs, job
from w2v_cli.api.keywords import EmbedKeywords
from w2v_cli.api.options import PathLike, Saving
from w2v_cli.api.vectors import ModelLike, model_of
from w2v_cli.arrays import Floats
from w2v_cli.corpus.token_lists import TokenLists
from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.errors import DataError, OptionError
from w2v_cli.files.atomic import write_atomically
from w2v_cli.formats.models import save_model
from w2v_cli.model.embedded import EmbeddedDocuments, as_words, fingerprint
from w2v_cli.model.embedding import Weighting, fit_embedding
from w2v_cli.model.facts import Facts
from w2v_cli.model.model import Model
from w2v_cli.model.storage import Dense
from w2v_cli.model.texts import InMemory, read_files, read_memory, rules_of
from w2v_cli.options import Option, Options, path_of
from w2v_cli.progress import OnProgress, Progress, ignore_progress
from w2v_cli.text.options import TextOptions

log = logging.getLogger(__name__)
TextsLike: TypeAlias = Iterable[str] | Iterable[Iterable[str]] | Mapping[Any, str | Iterable[str]]


@dataclass(frozen=True, kw_only=True)
class EmbedOptions(Options):
    weighting: Annotated[
        Weighting,
        Option("Rare words count more, in a whitened space; a plain mean; or by these texts' idf."),
    ] = "sif"
    whiten: Annotated[
        bool, Option("Centre and whiten on these texts. Each vector then depends on them all.")
    ] = False


@job("embed", EmbedOptions, TextOptions, Saving, shell_keys="corpus model")
def embed(
    model: ModelLike,
    texts: TextsLike | PathLike | Iterable[os.PathLike[str]],
    *,
    progress: OnProgress | None = None,
    **options: Unpack[EmbedKeywords],
) -> Floats:
    """float32, documents × dim, in the order given. A text with no known word gets zeros.

    `texts` is a list of strings or of token lists, or a dict of either by name. To read files,
    give one path, or a list of `Path` objects.
    """
    settings, text = EmbedOptions.pick(options), TextOptions.pick(options)
    output, progress = Saving.pick(options).output, progress or ignore_progress
    files, given = _files_or_texts(texts)
    check_outputs([model, files, text], model=output)
    words = word_model(model, text.encoding)
    rules = rules_of(words, text)
    if output:
        words.verify()
    with read_files(files, text, rules, progress) if files else read_memory(given, rules) as read:
        progress(Progress("Embedding"))
        embedding, vectors = fit_embedding(words, read, settings.weighting, settings.whiten)
    names: Sequence[object] = read.names or range(1, len(vectors) + 1)
    if isinstance(texts, Mapping):
        names = list(texts)
    if (files or output) and not vectors.any():
        raise DataError("The model knows no word of these documents. Is it the right model?")
    report_empty(vectors, names)
    if output is None:
        return vectors
    if output.suffix.lower() == ".npy":
        _save_matrix(vectors, read.names, output)
    else:
        documents = EmbeddedDocuments(
            vocabulary=Vocabulary(as_words(list(map(str, names))), np.zeros(len(names), np.int64)),
            storage=Dense(vectors),
            facts=Facts(kind="documents", options=asdict(settings), word_model=fingerprint(words)),
            rules=rules,
            embedding=embedding,
        )
        save_model(documents, output)
    log.info(f"Wrote {output}: {len(vectors):,} documents × {words.dim:,}.")
    return vectors


def word_model(given: ModelLike, encoding: str = "utf-8") -> Model:
    model = model_of(given, encoding)
    if isinstance(model, EmbeddedDocuments):
        raise DataError("This model holds embedded documents, not words. Give the word model.")
    return model


def in_memory(texts: TextsLike) -> InMemory:
    """Strings or token lists, as the first one says. A generator is read only once."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise OptionError(f"Give a list of texts, such as ['a text'], not {texts!r:.40}.")
    if hasattr(texts, "columns"):  # iterating over a DataFrame gives its headings
        raise OptionError("Give the table's column of texts, such as table['text'].")
    if isinstance(texts, np.ndarray) and texts.shape[1:] == (1,):  # each would be one long token
        raise OptionError("Give a flat array of texts, such as column.ravel(), not n × 1.")
    rest: Iterable[Any] = iter(texts.values() if isinstance(texts, Mapping) else texts)
    first = list(islice(rest, 1))
    is_split = first and isinstance(first[0], Iterable) and not isinstance(first[0], str | bytes)
    return TokenLists(chain(first, rest)) if is_split else chain(first, rest)


def _files_or_texts(texts: Any) -> tuple[list[Path], InMemory]:
    if isinstance(texts, str) and not (texts and os.path.lexists(path_of(texts))):
        raise DataError(f"There is no file {texts!r:.80}. To embed one text, put it in a list.")
    if isinstance(texts, str | os.PathLike):
        return [path_of(texts)], ()
    if isinstance(given := in_memory(texts), TokenLists):
        return [], given
    first = list(islice(given, 1))
    if first and isinstance(first[0], os.PathLike):
        return list(map(path_of, chain(first, given))), ()
    return [], chain(first, given)


def report_empty(vectors: Floats, names: Sequence[object]) -> None:
    if len(empty := np.flatnonzero(~vectors.any(axis=1))):
        some = ", ".join(repr(str(names[number])[:40]) for number in empty[:5])
        log.warning(
            f"No known word, and so a zero vector, for {len(empty):,} of {len(vectors):,} "
            f"documents: {some}{' and more' if len(empty) > 5 else ''}."
        )


def _save_matrix(vectors: Floats, names: list[str], path: Path) -> None:
    with write_atomically(path) as file:
        np.save(file, vectors)
    moved = (pair for pair in enumerate(names, 1) if pair[1] != str(pair[0]))
    row, name = next(moved, (0, ""))
    if name.isdecimal() and names[0] == "1":  # numbers with a gap, which a bare matrix hides
        log.warning(
            f"Row {row} of {path} is document {name[:40]}. Rows that --where drops get no "
            "vector. An .npz keeps the names."
        )
