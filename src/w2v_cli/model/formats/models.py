"""Opening and saving a model in whichever format its file has."""

import bz2
import gzip
import lzma
import os
import re
import shlex
import zipfile
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import example, flag, log
from w2v_cli.base.options import DefaultOutput
from w2v_cli.model.columns import Columns
from w2v_cli.model.formats.archive import write_arrays
from w2v_cli.model.formats.extensions import warn_of_other_extension
from w2v_cli.model.formats.foreign import check_finite
from w2v_cli.model.formats.matrix_files import (
    is_parquet_of_vectors,
    load_npy,
    load_parquet,
    save_npy,
    save_parquet,
    words_path,
)
from w2v_cli.model.formats.members import members_of, unpack_json
from w2v_cli.model.formats.npz import load_npz
from w2v_cli.model.formats.projector import (
    is_projector_matrix,
    load_projector,
    metadata_path,
    save_projector,
)
from w2v_cli.model.formats.word2vec import load_word2vec, write_word2vec
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Facts
from w2v_cli.model.quantised import Quantised
from w2v_cli.model.storage import Dense
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.files.atomic import write_atomically
from w2v_cli.reading.files.finding import find_sources
from w2v_cli.reading.files.kinds import check_download
from w2v_cli.reading.files.outputs import FileKind, check_output, previous_of, start_of, starting_as
from w2v_cli.reading.files.sources import STDIN, Source
from w2v_cli.reading.tables.typed_files import PARQUET

NPZ, BINARY, TEXT, PROJECTOR = ".npz", "word2vec binary", "word2vec text", "Embedding Projector TSV"
NPY, COLUMNS = "NumPy", "Parquet"
_FORMATS = {".bin": BINARY, ".vec": TEXT, ".txt": TEXT, ".tsv": PROJECTOR, ".npy": NPY}
_FORMATS |= dict.fromkeys(PARQUET, COLUMNS)
_COMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),  # the same bytes every time
    ".bz2": lambda file: bz2.open(file, "wb"),  # noqa: SIM115
    ".xz": lambda file: lzma.open(file, "wb"),  # noqa: SIM115
}


def _is_model(path: Path) -> bool:
    """Of a damaged one, only the start can be read."""
    if not re.match(rb"(?s)PK\x03\x04.{26}(meta|words|counts|vectors)\.npy", start_of(path)):
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return "meta.npy" in archive.namelist()
    except zipfile.BadZipFile:
        return True


def _is_text_of_vectors(path: Path) -> bool:
    """A table of names and measurements has few columns, and few decimals."""
    lines = start_of(path).split(b"\n")[:100]
    lines = [line.rstrip() for line in lines[:-1] or lines]  # the last may be cut off
    has_size = bool(lines and re.fullmatch(rb"\d+ \d+", lines[0]))
    rows = lines[1 if has_size else 0 :]
    return all(re.fullmatch(rb".+?( -?\d[\d.]*([eE][-+]?\d+)?)++", row) for row in rows) and (
        has_size or any(re.search(rb" -?\d\.\d{4}|( \S+){10}", row) for row in rows)
    )


_KINDS = {
    NPZ: FileKind("a w2v model", _is_model),
    BINARY: starting_as("a file of word2vec vectors", rb"\d+ \d+\r?\n"),
    TEXT: FileKind("a file of word vectors", _is_text_of_vectors),
    PROJECTOR: FileKind(
        "a matrix with a file of its words",
        lambda path: metadata_path(path).exists() and is_projector_matrix(path),
    ),
    NPY: starting_as("a NumPy matrix", rb"\x93NUMPY.{4}\{'descr': '<f4'[^}]*\(\d+, \d+\)"),
    COLUMNS: FileKind("a table of vectors", is_parquet_of_vectors),
}


def no_such_model(path: Path, maker: str) -> DataError:
    here = min(Path().glob("*.npz"), default=None)
    ending = example(f"-m {shlex.quote(here.name)}") if here else "."
    return DataError(
        f"There is no model {path}. Make one with `w2v {maker}`, or name one with "
        f"{flag.model}{ending}"
    )


def load_model(path: Path, encoding: str = "utf-8", *, limit: int | None = None) -> Model:
    """Open a model or another tool's vectors: all of it, or only its first `limit` words."""
    if path != STDIN and not os.path.exists(path):  # noqa: PTH110 (Path.exists can raise)
        raise no_such_model(path, maker="train")
    if path.is_dir():
        raise DataError(f"{path} is a folder. Name a model or a vector file.")
    check_download(path)
    if _is_npz(path):
        return first_words(load_npz(path), limit)
    if path.suffix.lower() == ".tsv" and metadata_path(path).is_file():
        return load_projector(path, encoding, limit)
    if path.suffix.lower() == ".npy":
        return load_npy(path, encoding, limit)
    source, *others = find_sources([path])
    if others:
        names = ", ".join(member.name for member in [source, *others[:9]])
        raise DataError(f"{path} holds several files ({names}). Unpack the one that you want.")
    if source.suffix in PARQUET:
        return load_parquet(source, encoding, limit)
    return load_word2vec(source, encoding, limit)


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
        raise OptionError(f"{flag.header(False)} is for .txt and .vec files, not for {path}.")
    return format


def check_model_output(path: Path, inputs: Sequence[Path], *, dense: bool = True) -> None:
    """Refuse, before any work, an output that could not be written or could not hold the model."""
    format = format_of(path)
    if not dense and format != NPZ:
        raise OptionError(
            f"{path} would be {format}, which cannot hold sparse vectors. Name an .npz file, or "
            f"add {flag.svd}."
        )
    check_output(path, inputs, _KINDS[format])
    for words in files_of(path)[1:]:
        check_output(words, inputs, _words_beside(path))


def _words_beside(matrix: Path) -> FileKind:
    """Only the matrix shows that a list of words is ours. A sheet of more columns is not."""
    ours = rb"word\t(name|row)\n|[^\t]*\Z"
    return FileKind(
        f"the list of words of {matrix}",
        lambda path: matrix.exists() and re.match(ours, start_of(path)),
    )


def files_of(path: Path) -> list[Path]:
    """Some formats keep the words in a second file."""
    beside = {PROJECTOR: metadata_path, NPY: words_path}.get(format_of(path))
    return [path, beside(path)] if beside else [path]


def save_model(model: Model, path: Path, *, header: bool = True) -> None:
    """Write the format that the extension names, or else .npz. GloVe is text with no `header`."""
    format = format_of(path, header)
    check_model_output(path, [])
    model.verify()  # otherwise a damaged model would come out as a file that looks sound
    if format == NPZ:
        keep_as = _place_to_keep(path, model) if isinstance(path, DefaultOutput) else None
        with write_atomically(path, keep_as=keep_as) as file:
            write_arrays(file, members_of(model))
        remedy = "For other tools, end it in .txt, .vec, .bin, .tsv, .npy or .parquet."
        warn_of_other_extension(path, [NPZ], "an .npz model", remedy)
        return
    check_finite(model.words, model.storage.whole(f"Saving as {format}"), "the model")
    if model.subwords:
        log.warning(f"{path} gets only the known words. An .npz would keep the n-grams too.")
    if model.lengths_are_weights:
        log.warning(
            f"{path} cannot record the teacher. To embed with it, add {flag.weighting('mean')}."
        )
    if model.rules.merges_forms:
        log.warning(f"{path} cannot record that its words are lemmas or stems. An .npz would.")
    if model.columns:
        log.warning(f"{path} gets none of the documents' columns. An .npz would keep them.")
    if model.runs:
        log.warning(f"{path} gets only the mean of the runs. An .npz would keep each run too.")
    if save := {PROJECTOR: save_projector, NPY: save_npy, COLUMNS: save_parquet}.get(format):
        save(model, path)
    else:
        compress: Callable[..., Any] = _COMPRESSORS.get(path.suffix.lower(), nullcontext)
        with write_atomically(path) as file, compress(file) as stream:
            write_word2vec(model, stream, format == BINARY, header)
    remedy = "Only .gz, .bz2 and .xz are compressed."
    warn_of_other_extension(path, _FORMATS | _COMPRESSORS, f"plain {format}", remedy)


def _place_to_keep(path: Path, model: Model) -> Path | None:
    """For the model in this file, unless the new one's own text could make it again."""
    now, then, previous = model.facts, _facts_in(path), previous_of(path)
    sources = (then.get("kind"), then.get("digest"), then.get("init"))
    if not path.exists() or (now.digest and sources == (now.kind, now.digest, now.init)):
        return None
    # The same text, read by other rules, must not push out the only model of another text.
    if previous.exists() and now.tokens == then.get("tokens") != _facts_in(previous).get("tokens"):
        return previous.with_stem(f"{previous.stem}-2")
    return previous


def _facts_in(path: Path) -> dict[str, Any]:
    try:
        with np.load(path) as file:
            return dict(unpack_json(file["meta"]))
    except Exception:  # zipfile and NumPy raise many kinds for a damaged file
        return {}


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
        raise DataError(
            f"{flag.limit} would spoil this model's search. Use {flag.max_vocab} instead."
        )
    contexts, storage = model.contexts, model.storage
    if contexts:
        inputs = None if contexts.inputs is None else contexts.inputs[:limit]
        contexts = contexts._replace(vectors=contexts.vectors[:limit], inputs=inputs)
    if isinstance(storage, Quantised):
        storage = Quantised(storage.matrix[:limit], storage.scales[:limit])
    else:
        storage = Dense(storage.whole(flag.limit)[:limit])
    return replace(
        model,
        vocabulary=Vocabulary(model.words[:limit], model.vocabulary.counts[:limit]),
        storage=storage,
        facts=Facts(
            kind=model.facts.kind,
            options=model.facts.options,
            made_from=model.facts.made_from,
            word_model=model.facts.word_model,
        ),
        contexts=contexts,
        runs=model.runs and replace(model.runs, vectors=model.runs.vectors[:, :limit]),
        own_counts=None if model.own_counts is None else model.own_counts[:limit],
        singular_values=None,
        columns=Columns(each.arranged(np.arange(limit)) for each in model.columns),
    )
