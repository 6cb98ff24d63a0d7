"""`embed`: a vector for each document."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.frames import as_path, is_frame
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import Option, Options, path_of
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.embedding.documents import as_distinct, as_documents, embedded_by, report_empty
from w2v_cli.embedding.means import Weighting, few_vectors, fit_embedding, vectors_of
from w2v_cli.embedding.texts import InMemory, Texts, read_files, read_memory, rules_of
from w2v_cli.jobs.inputs import (
    Frame,
    LoadedModel,
    ModelLike,
    frame_of_texts,
    model_of,
    named_items,
    word_model,
)
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Output, PathLike
from w2v_cli.jobs.updating import Updating
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.formats.models import NPZ, format_of, save_model
from w2v_cli.model.model import Model
from w2v_cli.model.revision import (
    as_read,
    columns_kept,
    count_folded_in,
    digest_after,
    how_read,
    revise,
)
from w2v_cli.model.storage import Dense
from w2v_cli.reading.corpus.scripts import TokenizerChoice
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.files.atomic import write_atomically
from w2v_cli.reading.text.options import FOR_FILES, SELECTING, TextForModel, TextOptions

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
    texts: TextsLike | Frame | PathLike | Iterable[os.PathLike[str]] | None = None,
    *,
    output: Output = None,
    settings: EmbedOptions,
    updating: Updating,
    text: TextForModel,
) -> Floats:
    """float32, documents × dim, in the order given. A text with no known word gets zeros.

    `texts` is a list of strings or of token lists, or a dict of either by name. To read files,
    give one path, or a list of `Path` objects. A data frame is read as its file would be.
    With `init`, the result has a row for each document after the update.
    """
    if texts is None and not updating.drop:
        raise OptionError("Give the texts to embed.")
    if not (output or settings.given or updating.given):
        few = (
            few_vectors(texts, word_model(model), text) if isinstance(model, LoadedModel) else None
        )
        if few is not None:
            report_empty(few, range(1, len(few) + 1))
            return few
    files, given = _files_or_texts(() if texts is None else texts)
    check_outputs([model, files, text], model=output)
    words, keep, earlier = word_model(model, text.encoding), updating.keep, None
    if not output or format_of(output) != NPZ:
        refuse("keep", when=f"unless the {flag.output} is an .npz")
    if output:
        words.verify()
    if updating.init is not None:
        earlier = embedded_by(words, model_of(updating.init), flag.init)
        keep, made = tuple(columns_kept(earlier, keep)), earlier.facts.options
        other = (name for name, value in asdict(settings).items() if value != made[name])
        refuse(*other, when="to documents that were embedded otherwise")
        earlier.verify()
        text = as_read(text, earlier, files) if files else text
    names = None if files or texts is None else named_items(texts)[0]
    if keep and not files and texts is not None:
        files = [frame_of_texts(given, names)]
    reader = replace(words, rules=earlier.rules, foreign=False) if earlier else words
    with _read(files, given, text, reader, keep) as read:
        report_progress(Progress("Embedding"))
        if earlier:
            embedding, vectors = earlier.embedding, vectors_of(read, words, earlier.embedding)
        else:
            embedding, vectors = fit_embedding(words, read, settings.weighting, settings.whiten)
    if not files:
        numbers = [*map(str, range(1, len(vectors) + 1))]
        read = read._replace(names=names or numbers, are_numbered=not names)
    if earlier:
        documents = _updated(earlier, read, vectors, updating.drop, text.encoding)
    elif files or output:
        documents = as_documents(words, read, embedding, vectors, asdict(settings))
        reading = how_read(text, read.names, read.are_numbered)
        documents = replace(documents, facts=replace(documents.facts, reading=reading))
    vectors = documents.storage.matrix if earlier else vectors
    report_empty(vectors, documents.words if earlier else read.names)
    del earlier  # Windows cannot replace a file that is still mapped
    if output:
        _save(documents, output, text)
    return vectors


def _read(
    files: list[Path], given: InMemory, text: TextOptions, model: Model, keep: Sequence[str]
) -> AbstractContextManager[Texts]:
    if files:
        return read_files(files, text, model, keep)
    refuse(*SELECTING, "min_count", "max_vocab", when="for texts that are not in files")
    idle(*FOR_FILES, when="for texts that are not in files")
    return read_memory(given, TokenizerChoice(text, partial(rules_of, model)))


def _updated(
    earlier: EmbeddedDocuments, new: Texts, vectors: Floats, drop: Sequence[str], encoding: str
) -> EmbeddedDocuments:
    names, made = as_distinct(new.names), earlier.facts.options
    revision = revise(earlier, names, new.are_numbered, drop, encoding)
    is_fitted = made["whiten"] or made["weighting"] == "tfidf"
    facts = replace(
        earlier.facts,
        reading=revision.reading,
        digest=digest_after(earlier, new.digest, revision),
        folded_in=count_folded_in(earlier, revision) if is_fitted else None,
    )
    all_vectors = earlier.take(np.minimum(revision.order, len(earlier.words) - 1))
    all_vectors[revision.fresh] = vectors[revision.order[revision.fresh] - len(earlier.words)]
    if earlier.index:
        log.warning("The index of the earlier documents is not carried over. `convert` makes one.")
    return EmbeddedDocuments(
        vocabulary=Vocabulary(revision.names, np.zeros(len(all_vectors), np.int64)),
        storage=Dense(all_vectors),
        facts=facts,
        rules=earlier.rules,
        columns=revision.columns(earlier.columns, new.columns),
        embedding=earlier.embedding,
    )


def _save(documents: EmbeddedDocuments, output: Path, text: TextOptions) -> None:
    if output.suffix.lower() == ".npy":
        with write_atomically(output) as file:
            np.save(file, documents.storage.matrix)
        if text.where or text.order_by or text.group_by:
            log.warning(
                f"The rows of {output} are not those of the input, which were chosen or arranged. "
                "An .npz keeps their names."
            )
    else:
        save_model(documents, output)
    log.info(f"Wrote {output}: {len(documents.words):,} documents × {documents.dim:,}.")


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
