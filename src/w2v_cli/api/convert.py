"""`convert`: vectors from one format to another."""

import logging
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated, Unpack

import numpy as np

from w2v_cli.api.job import check_outputs, job
from w2v_cli.api.keywords import ConvertKeywords
from w2v_cli.api.options import PathLike, Reading, Saving
from w2v_cli.api.vectors import ModelLike, WordVectors, model_of
from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.errors import DataError, OptionError
from w2v_cli.formats.models import NPZ, PROJECTOR, format_of, save_model
from w2v_cli.formats.projector import metadata_path
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.model import Model
from w2v_cli.model.quantised import Dtype, with_dtype
from w2v_cli.options import Option
from w2v_cli.parallel import usable_cores
from w2v_cli.training.subwords import SubwordOptions, with_subwords

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class ConvertOptions(Reading):
    limit: Annotated[int | None, Option("Keep only the first N words.", low=1, none="all")] = None
    header: Annotated[bool, Option("Start a text file with its size. GloVe's do not.")] = True
    underscores: Annotated[bool, Option("Write _ for each space or tab in a word.")] = False
    dtype: Annotated[
        Dtype | None, Option("How an .npz holds each number. By default, as the model does.")
    ] = None
    vectors_only: Annotated[
        bool,
        Option("Leave out the output vectors, which --contexts and --next need, and single runs."),
    ] = False


@job("convert", ConvertOptions, SubwordOptions, shell_keys="input output")
def convert(model: ModelLike, output: PathLike, **options: Unpack[ConvertKeywords]) -> WordVectors:
    """Write a model in the format that the output's extension names. Returns what was written."""
    settings, path = ConvertOptions.pick(options), Saving.pick({}, output=output).output
    if path is None or (format_of(path, settings.header) == NPZ and path.suffix.lower() != NPZ):
        raise OptionError(f"{path} names no format. End it in .npz, .bin, .vec, .txt or .tsv.")
    spelling = SubwordOptions.pick(options)
    if spelling.subwords and format_of(path) != NPZ:
        raise OptionError(f"Only an .npz file can hold --subwords, and {path} is not one.")
    if settings.dtype not in (None, "float32") and format_of(path) != NPZ:
        raise OptionError(f"Only an .npz file can hold --dtype {settings.dtype}, not {path}.")
    check_outputs([model], model=path)
    converted = model_of(model, settings.encoding, settings.limit)
    unit = "documents" if isinstance(converted, EmbeddedDocuments) else "words"
    if spelling.subwords and unit == "documents":
        raise OptionError("--subwords guesses words from their spelling, and these are documents.")
    if settings.underscores:
        converted = _with_underscores(converted)
    if spelling.subwords and converted.subwords and spelling.ngrams is None:
        log.info("The model has subwords already, and keeps them.")
    elif spelling.subwords:
        converted = with_subwords(converted, spelling.lengths, usable_cores())
    if settings.vectors_only:
        vocabulary = Vocabulary(converted.words, converted.vocabulary.counts)  # no rare words
        converted = replace(converted, vocabulary=vocabulary, contexts=None, runs=None)
    if settings.dtype:
        converted = _with_dtype(converted, settings.dtype)
    save_model(converted, path, header=settings.header)
    format = format_of(path) if settings.header else "GloVe"
    files = f"{path} and {metadata_path(path)}" if format == PROJECTOR else path
    log.info(f"Wrote {len(converted.words):,} {unit} × {converted.dim:,} to {files} ({format}).")
    return WordVectors(converted)


def _with_dtype(model: Model, dtype: Dtype) -> Model:
    storage, subwords = with_dtype(model.storage, dtype), model.subwords
    if dtype != "float32" and subwords and subwords.vectors.dtype != np.float16:
        ngrams = subwords.vectors
        if max(ngrams.max(initial=0), -ngrams.min(initial=0)) < np.finfo(np.float16).max:
            subwords = replace(subwords, vectors=ngrams.astype(np.float16))
    if dtype != "float32" and model.contexts:
        log.info("The output vectors stay float32. --vectors-only leaves them out.")
    if dtype == "int8" and model.runs:
        log.info("The single runs stay float16. --vectors-only leaves them out.")
    return replace(model, storage=storage, subwords=subwords)


def _with_underscores(model: Model) -> Model:
    words = [re.sub(r"[\s\0]", "_", word, flags=re.ASCII) for word in model.words]
    word, times = Counter(words).most_common(1)[0]
    if times > 1:
        raise DataError(f"With --underscores, two words would be {word!r}. Save as .npz instead.")
    return replace(model, vocabulary=replace(model.vocabulary, words=words))
