"""`embed`: a vector for each document."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.frames import as_path, is_frame
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import log, some_of
from w2v_cli.base.options import Option, Options, path_of
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.embedding.means import Weighting, fit_embedding
from w2v_cli.embedding.texts import InMemory, read_files, read_memory, rules_of
from w2v_cli.jobs.inputs import Frame, ModelLike, named_items, word_model
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Output, PathLike
from w2v_cli.model.embedded import EmbeddedDocuments, fingerprint
from w2v_cli.model.formats.models import save_model
from w2v_cli.model.parts import Facts
from w2v_cli.model.storage import Dense
from w2v_cli.reading.corpus.scripts import TokenizerChoice
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.files.atomic import write_atomically
from w2v_cli.reading.text.options import FOR_FILES, SELECTING, TextForModel

TextsLike: TypeAlias = Iterable[str] | Iterable[Iterable[str]] | Mapping[Any, str | Iterable[str]]


class EmbedOptions(Options):
    weighting: Annotated[
        Weighting,
        Option("Rare words count more, in a whitened space; a plain mean; or by these texts' idf."),
    ] = "sif"
    whiten: Annotated[
        bool, Option("Centre and whiten on these texts. Each vector then depends on them all.")
    ] = False


@job
def embed(
    model: ModelLike,
    texts: TextsLike | Frame | PathLike | Iterable[os.PathLike[str]],
    *,
    output: Output = None,
    settings: EmbedOptions,
    text: TextForModel,
) -> Floats:
    """float32, documents × dim, in the order given. A text with no known word gets zeros.

    `texts` is a list of strings or of token lists, or a dict of either by name. To read files,
    give one path, or a list of `Path` objects. A data frame is read as its file would be.
    """
    files, given = _files_or_texts(texts)
    check_outputs([model, files, text], model=output)
    words = word_model(model, text.encoding)
    if not files:
        refuse(*SELECTING, "min_count", "max_vocab", when="for texts that are not in files")
        idle(*FOR_FILES, when="for texts that are not in files")
    if output:
        words.verify()
    with (
        read_files(files, text, words)
        if files
        else read_memory(given, TokenizerChoice(text, partial(rules_of, words)))
    ) as read:
        report_progress(Progress("Embedding"))
        embedding, vectors = fit_embedding(words, read, settings.weighting, settings.whiten)
    names: Sequence[object] = read.names or range(1, len(vectors) + 1)
    if not files:
        names = named_items(texts)[0] or names
    if (files or output) and not vectors.any():
        raise DataError("The model knows no word of these documents. Is it the right model?")
    report_empty(vectors, names)
    if output is None:
        return vectors
    if output.suffix.lower() == ".npy":
        with write_atomically(output) as file:
            np.save(file, vectors)
        if text.where or text.order_by or text.group_by:
            log.warning(
                f"The rows of {output} are not those of the input, which were chosen or arranged. "
                "An .npz keeps their names."
            )
    else:
        documents = EmbeddedDocuments(
            vocabulary=Vocabulary(as_words(list(map(str, names))), np.zeros(len(names), np.int64)),
            storage=Dense(vectors),
            facts=Facts(
                kind="documents",
                options=asdict(settings),
                digest=read.digest,
                word_model=fingerprint(words),
            ),
            rules=read.rules,
            embedding=embedding,
        )
        save_model(documents, output)
    log.info(f"Wrote {output}: {len(vectors):,} documents × {words.dim:,}.")
    return vectors


def in_memory(texts: TextsLike) -> InMemory:
    """Strings or token lists, as the first one says. A generator is read only once."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise OptionError(f"Give a list of texts, such as ['a text'], not {texts!r:.40}.")
    if is_frame(texts):  # iterating over a DataFrame gives its headings
        raise OptionError("Give the table's column of texts, such as table['text'].")
    if isinstance(texts, np.ndarray) and texts.shape[1:] == (1,):  # each would be one long token
        raise OptionError("Give a flat array of texts, such as column.ravel(), not n × 1.")
    rest: Iterable[Any] = iter(named_items(texts)[1])
    first = list(islice(rest, 1))
    is_split = first and isinstance(first[0], Iterable) and not isinstance(first[0], str | bytes)
    return TokenLists(chain(first, rest)) if is_split else chain(first, rest)


def _files_or_texts(texts: Any) -> tuple[list[Path], InMemory]:
    if isinstance(texts, str) and not (texts and os.path.lexists(path_of(texts))):
        raise DataError(f"There is no file {texts!r:.80}. To embed one text, put it in a list.")
    if isinstance(texts, str | os.PathLike):
        return [path_of(texts)], ()
    if is_frame(texts):
        return [as_path(texts)], ()
    if isinstance(given := in_memory(texts), TokenLists):
        return [], given
    first = list(islice(given, 1))
    if first and isinstance(first[0], os.PathLike):
        return list(map(path_of, chain(first, given))), ()
    return [], chain(first, given)


def report_empty(vectors: Floats, names: Sequence[object]) -> None:
    if len(empty := np.flatnonzero(~vectors.any(axis=1))):
        some = some_of([repr(str(names[number])[:40]) for number in empty.tolist()])
        log.warning(
            f"No known word, and so a zero vector, for {len(empty):,} of {len(vectors):,} "
            f"documents: {some}."
        )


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
