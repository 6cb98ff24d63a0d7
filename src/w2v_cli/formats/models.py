"""Opening and saving a model in whichever format its file has."""

import bz2
import gzip
import logging
import lzma
import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.errors import DataError, OptionError
from w2v_cli.files.atomic import check_output, write_atomically
from w2v_cli.files.downloads import check_download
from w2v_cli.files.finding import find_sources
from w2v_cli.files.sources import STDIN, Source
from w2v_cli.formats.foreign import check_finite, imported_model
from w2v_cli.formats.npz import load_npz, save_npz
from w2v_cli.formats.projector import load_projector, metadata_path, save_projector
from w2v_cli.formats.vector_table import read_table_rows
from w2v_cli.formats.word2vec import load_word2vec, write_word2vec
from w2v_cli.model.facts import Facts
from w2v_cli.model.model import Model
from w2v_cli.tables.table import open_table
from w2v_cli.tables.typed_files import PARQUET

log = logging.getLogger(__name__)
NPZ, BINARY, TEXT, PROJECTOR = ".npz", "word2vec binary", "word2vec text", "Embedding Projector TSV"
_FORMATS = {".bin": BINARY, ".vec": TEXT, ".txt": TEXT, ".tsv": PROJECTOR}
_MISLEADING = (".csv", ".json", ".jsonl")
_COMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),  # the same bytes every time
    ".bz2": lambda file: bz2.open(file, "wb"),  # noqa: SIM115
    ".xz": lambda file: lzma.open(file, "wb"),  # noqa: SIM115
}


def load_model(path: Path, encoding: str = "utf-8", *, limit: int | None = None) -> Model:
    """Open a model or another tool's vectors: all of it, or only its first `limit` words."""
    if path != STDIN and not os.path.exists(path):  # noqa: PTH110 (Path.exists can raise)
        raise DataError(
            f"There is no model {path}. Make one with `w2v train`, or name one with -m."
        )
    if path.is_dir():
        raise DataError(f"{path} is a folder. Name a model or a vector file.")
    check_download(path)
    if _is_npz(path):
        return first_words(load_npz(path), limit)
    if path.suffix.lower() == ".tsv" and metadata_path(path).is_file():
        return load_projector(path, encoding, limit)
    source, *others = find_sources([path])
    if others:
        names = ", ".join(member.name for member in [source, *others[:9]])
        raise DataError(f"{path} holds several files ({names}). Unpack the one that you want.")
    if source.suffix in PARQUET:
        return imported_model(*read_table_rows(open_table(source), limit), source, encoding)
    plain = path.is_file() and source.suffix == path.suffix.lower()
    return load_word2vec(source, encoding, limit, path.stat().st_size if plain else None)


def format_of(path: Path, header: bool = True) -> str:
    """The format that an output's name asks for. Any extension that we do not know means .npz.

    It raises for a name that cannot be honoured, so call it before any work.
    """
    format = _FORMATS.get(Source.of(path).suffix, NPZ)
    suffix = path.suffix.lower()
    if suffix == ".zip" or (suffix in _COMPRESSORS and format not in (BINARY, TEXT)):
        raise OptionError(
            f"Cannot write {path}: only .bin, .vec and .txt are compressed, as .gz, .bz2 or .xz."
        )
    if not header and format != TEXT:
        raise OptionError(f"--no-header is for .txt and .vec files, not for {path}.")
    return format


def check_model_output(path: Path, inputs: Sequence[Path], *, dense: bool = True) -> None:
    """Refuse, before any work, an output that could not be written or could not hold the model."""
    format = format_of(path)
    if not dense and format != NPZ:
        raise OptionError(
            f"{path} would be {format}, which cannot hold sparse vectors. "
            "Name an .npz file, or add --svd."
        )
    check_output(path, inputs)
    if format == PROJECTOR:
        check_output(metadata_path(path), inputs)


def save_model(model: Model, path: Path, *, header: bool = True) -> None:
    """Write the format that the extension names, or else .npz. GloVe is text with no `header`."""
    format = format_of(path, header)
    model.verify()  # otherwise a damaged model would come out as a file that looks sound
    if format == NPZ:
        save_npz(model, path)
        if path.suffix.lower() in _MISLEADING:
            log.warning(f"Despite its name, {path} is an .npz model. For text, name it .txt.")
        return
    check_finite(model.words, model.storage.whole(f"Saving as {format}"), "the model")
    if model.subwords:
        log.warning(f"{path} gets only the known words. An .npz would keep the n-grams too.")
    if model.runs:
        log.warning(f"{path} gets only the mean of the runs. An .npz would keep each run too.")
    if format == PROJECTOR:
        save_projector(model, path)
    else:
        compress: Callable[..., Any] = _COMPRESSORS.get(path.suffix.lower(), nullcontext)
        with write_atomically(path) as file, compress(file) as stream:
            write_word2vec(model, stream, format == BINARY, header)


def _is_npz(path: Path) -> bool:
    if path.suffix.lower() in (".npz", ".zip") or not path.is_file():
        return path.suffix.lower() == ".npz"
    with Source(str(path.with_suffix("")), "", lambda: path.open("rb")).open_bytes() as stream:
        return stream.read(4) == b"PK\x03\x04"


def first_words(model: Model, limit: int | None) -> Model:
    """The model cut to its first `limit` words.

    Facts that describe the whole run, such as its loss and digest, are dropped. The shorter
    model therefore cannot be resumed.
    """
    if limit is None or limit >= len(model.words):
        return model
    if model.documents:
        raise DataError("--limit would spoil this model's search. Use --max-vocab instead.")
    contexts = model.contexts
    return replace(
        model,
        vocabulary=Vocabulary(model.words[:limit], model.vocabulary.counts[:limit]),
        storage=model.storage.first(limit, "--limit"),
        facts=Facts(
            kind=model.facts.kind,
            options=model.facts.options,
            made_from=model.facts.made_from,
            word_model=model.facts.word_model,
        ),
        contexts=contexts and contexts.first(limit),
        runs=model.runs.first(limit) if model.runs else None,
        singular_values=None,
    )
