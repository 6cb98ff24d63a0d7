"""`convert`: vectors from one format to another."""

import re
from collections import Counter
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import idle
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import Option
from w2v_cli.base.threads import usable_cores
from w2v_cli.conversion.indexing import build_index
from w2v_cli.conversion.model2vec import FILES, MODEL2VEC, save_model2vec
from w2v_cli.items.naming import NamesTable, read_names, with_names
from w2v_cli.jobs.inputs import ModelLike, model_of
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Output
from w2v_cli.model.columns import NO_COLUMNS
from w2v_cli.model.embedded import fingerprint
from w2v_cli.model.formats.models import COLUMNS, NPZ, PROJECTOR, files_of, format_of, save_model
from w2v_cli.model.index import faiss_library
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.quantised import Dtype, Quantised, with_dtype
from w2v_cli.model.storage import Dense
from w2v_cli.reading.text.options import Encoding
from w2v_cli.reading.text.stopwords import without_own_stopwords
from w2v_cli.reading.text.tokens import TextRules
from w2v_cli.training.subwords import SubwordOptions, with_subwords
from w2v_cli.vectors import WordVectors


class ConvertOptions(SubwordOptions):
    limit: Annotated[int | None, Option("Keep only the first N words.", low=1, none="all")] = None
    header: Annotated[bool, Option("Start a text file with its size. GloVe's do not.")] = True
    underscores: Annotated[bool, Option("Write _ for each space or tab in a word.")] = False
    dtype: Annotated[
        Dtype | None, Option("How an .npz holds each number. By default, as the model does.")
    ] = None
    vectors_only: Annotated[
        bool,
        Option("Leave out output vectors, single runs, kept columns and your own stop words."),
    ] = False
    normalize: Annotated[
        bool, Option("Scale the vectors to length 1, so that an inner product is a cosine.")
    ] = False
    index: Annotated[
        bool, Option("Add an index, with which `similar` is approximate and fast.")
    ] = False
    layout: Annotated[
        Literal["model2vec"] | None, Option("Write a folder that this library opens.")
    ] = None
    names: NamesTable = None
    encoding: Encoding = "utf-8"


@job
def convert(model: ModelLike, output: Output, *, settings: ConvertOptions) -> WordVectors:
    """Write a model in the format that the output's extension names. Returns what was written."""
    if (path := output) is None:
        raise OptionError("Name the file to write.")
    format = _checked_format(path, settings, [model, settings])
    names = read_names(settings.names, settings.encoding) if settings.names else None
    converted = _converted(model_of(model, settings.encoding, settings.limit), settings, names)
    if settings.layout:
        save_model2vec(converted, path)
    else:
        save_model(converted, path, header=settings.header)
    files = path if settings.layout else " and ".join(map(str, files_of(path)))
    size = f"{len(converted.words):,} {converted.noun}s × {converted.dim:,}"
    log.info(f"Wrote {size} to {files} ({format}).")
    return WordVectors(converted)


def _checked_format(path: Path, settings: ConvertOptions, inputs: list[object]) -> str:
    format = settings.layout or format_of(path, settings.header)
    if format == NPZ and path.suffix.lower() != NPZ:
        raise OptionError(
            f"{path} names no format. End it in .npz, .bin, .vec, .txt, .tsv, .npy or .parquet."
        )
    if format != NPZ:
        is_rounded = settings.dtype not in (None, "float32")
        options = flag.subwords, flag.dtype(settings.dtype), flag.index
        if asked := list(compress(options, (settings.subwords, is_rounded, settings.index))):
            raise OptionError(f"Only an .npz file can hold {asked[0]}, and {path} is not one.")
        idle("dtype", "vectors_only", when="outside an .npz")
    if format not in (NPZ, COLUMNS, PROJECTOR):
        idle("names", when="outside an .npz, Parquet or .tsv")
    if settings.index:
        faiss_library()
    if not settings.layout:
        check_outputs(inputs, model=path)
    elif path.is_dir():
        for name in FILES:
            check_outputs(inputs, other=(path / name, MODEL2VEC))
    elif path.exists():
        raise OptionError(f"{flag.layout} writes a folder, and {path} is a file.")
    return format if settings.header else "GloVe"


def _converted(model: Model, settings: ConvertOptions, names: dict[str, str] | None) -> Model:
    if settings.subwords and model.holds_documents:
        raise OptionError(
            f"{flag.subwords} guesses words from their spelling, and these are documents."
        )
    if settings.underscores:
        model = _with_underscores(model)
    if settings.normalize:
        model = _normalised(model)
    if settings.subwords and model.subwords and settings.ngrams is None:
        log.info("The model has subwords already, and keeps them.")
    elif settings.subwords:
        model = with_subwords(model, settings.lengths, usable_cores())
    if names:
        model = with_names(model, names)
    if settings.vectors_only:
        model = replace(
            model, rules=_public_rules(model), contexts=None, runs=None, columns=NO_COLUMNS
        )
    if settings.dtype:
        model = _with_dtype(model, settings.dtype)
    if settings.index:
        model = replace(model, given_index=build_index(model))
    elif model.given_index and not model.index:
        log.warning(f"The vectors have changed, so the index is dropped. {flag.index} makes one.")
    return model


def _public_rules(model: Model) -> TextRules:
    """A copy that is passed on names no word beside its own, and those of a language's list."""
    rules = without_own_stopwords(model.rules)
    if model.holds_documents:  # its phrases are words of another model
        return rules
    pairs = zip(rules.phrases, rules.reduce(rules.phrases), strict=True)
    held = (phrase for phrase, term in pairs if not term or term in model.vocabulary.index)
    return replace(rules, phrases=tuple(held))


def _normalised(model: Model) -> Model:
    """What needs the vectors' lengths is kept apart from them, or else dropped."""
    vectors, contexts = model.storage.whole(flag.normalize), model.contexts
    if contexts and contexts.inputs is None:
        contexts = contexts._replace(inputs=vectors)
    if model.documents:
        log.warning(f"After {flag.normalize}, the model can no longer search its documents.")
        model = replace(model, columns=NO_COLUMNS)
    units = Dense(unit_rows(vectors))
    teacher = model.teacher and model.teacher._replace(normalised=True)
    return replace(model, storage=units, contexts=contexts, documents=None, teacher=teacher)


def _with_dtype(model: Model, dtype: Dtype) -> Model:
    storage, subwords = with_dtype(model.storage, dtype), model.subwords
    if isinstance(storage, Quantised) and storage is not model.storage:
        earlier = model.storage.rounded_from if isinstance(model.storage, Quantised) else None
        storage = replace(storage, rounded_from=earlier or fingerprint(model))
    if dtype != "float32" and subwords and subwords.vectors.dtype != np.float16:
        ngrams = subwords.vectors
        if max(ngrams.max(initial=0), -ngrams.min(initial=0)) < np.finfo(np.float16).max:
            subwords = replace(subwords, vectors=ngrams.astype(np.float16))
    if dtype != "float32" and model.contexts:
        log.info(f"The output vectors stay float32. {flag.vectors_only} leaves them out.")
    if dtype == "int8" and model.runs:
        log.info(f"The single runs stay float16. {flag.vectors_only} leaves them out.")
    return replace(model, storage=storage, subwords=subwords)


def _with_underscores(model: Model) -> Model:
    words = [re.sub(r"[\s\0]", "_", word, flags=re.ASCII) for word in model.words]
    word, times = Counter(words).most_common(1)[0]
    if times > 1:
        raise DataError(
            f"With {flag.underscores}, two words would be {word!r}. Save as .npz instead."
        )
    if names := model.names:
        spelt = dict(zip(model.words, words, strict=True))
        names = replace(names, of={spelt.get(id, id): name for id, name in names.of.items()})
    return replace(model, vocabulary=replace(model.vocabulary, words=words), names=names)
