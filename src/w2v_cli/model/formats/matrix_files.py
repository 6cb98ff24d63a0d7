"""For vector databases: Parquet, and NumPy's NAME.npy with its words in NAME.words.txt."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from w2v_cli.base.errors import DataError
from w2v_cli.base.extras import import_extra
from w2v_cli.base.messages import reason
from w2v_cli.model.formats.foreign import bom_for, check_words, imported_model
from w2v_cli.model.formats.vector_table import read_table_rows
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Names
from w2v_cli.reading.files.atomic import write_atomically, write_together
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.table import open_table

_NUMBERS_A_GROUP = 1 << 22


def parquet_library() -> Any:
    return import_extra("pyarrow.parquet", "parquet", "Parquet")


def is_parquet_of_vectors(path: Path) -> bool:
    try:
        columns = parquet_library().read_schema(path).names
    except ValueError:
        return False
    return columns in (["word", "count", "vector"], ["word", "count", "vector", "name"])


def save_parquet(model: Model, path: Path) -> None:
    parquet, vectors = parquet_library(), model.storage.whole("Parquet")
    import pyarrow

    columns = {
        "word": pyarrow.array(model.words, pyarrow.string()),
        "count": model.vocabulary.counts,
        "vector": pyarrow.FixedSizeListArray.from_arrays(vectors.reshape(-1), model.dim),
    }
    if model.names:
        columns["name"] = pyarrow.array(map(model.names.of.get, model.words), pyarrow.string())
    with write_atomically(path) as file:
        rows = max(1, _NUMBERS_A_GROUP // model.dim)
        parquet.write_table(pyarrow.table(columns), file, rows, use_dictionary=False)


def load_parquet(source: Source, path: Path, encoding: str, limit: int | None) -> Model:
    """Our own layout is read in bulk, and any other cell by cell."""
    table, parquet = open_table(source), parquet_library()  # which explains a damaged file
    import pyarrow

    if table.header[:3] == ["word", "count", "vector"] and path.suffix.lower() == source.suffix:
        wanted = table.header[:3] + (["name"] if "name" in table.header else [])
        words, counts, lists, *named = parquet.read_table(path, columns=wanted)[:limit].columns
        is_whole = not (words.null_count or counts.null_count or lists.null_count)
        is_typed = words.type == pyarrow.string() and counts.type == pyarrow.int64()
        if is_whole and is_typed and pyarrow.types.is_fixed_size_list(lists.type):
            numbers = lists.combine_chunks().flatten().to_numpy(zero_copy_only=False)
            vectors = numbers.astype(np.float32).reshape(-1, lists.type.list_size)
            model = imported_model(words.to_pylist(), vectors, source, encoding)
            if len(model.words) < len(words):  # repeated words were dropped
                return model
            vocabulary = replace(model.vocabulary, counts=counts.to_numpy().clip(0))
            pairs = zip(model.words, named[0].to_pylist(), strict=True) if named else ()
            names = {word: name for word, name in pairs if isinstance(name, str)}
            return replace(model, vocabulary=vocabulary, names=Names(names, {}) if names else None)
    return imported_model(*read_table_rows(table, limit), source, encoding)


def words_path(path: Path) -> Path:
    return path.with_suffix(".words.txt")


def save_npy(model: Model, path: Path) -> None:
    check_words(model.words, r"[\n\r]", "A list of words")
    with write_together(path, words_path(path)) as (numbers, words):
        words.write(bom_for(model.words) + "".join(f"{word}\n" for word in model.words).encode())
        np.save(numbers, model.storage.whole("An .npy file"))


def load_npy(path: Path, encoding: str, limit: int | None) -> Model:
    if not (beside := words_path(path)).is_file():
        raise DataError(f"{path} has numbers but no words. Put them in {beside}, one on each line.")
    try:
        matrix = np.load(path, mmap_mode="r")
    except (OSError, ValueError, EOFError) as error:
        raise DataError(f"{path} is cut short or is no .npy file: {reason(error)}") from error
    if matrix.ndim != 2 or matrix.dtype.kind not in "fiu" or not matrix.size:
        raise DataError(f"{path} is no matrix of numbers, with a row for each word.")
    with Source.of(beside).open_text(encoding) as stream:
        words = stream.read().replace("\r\n", "\n").rstrip("\n").split("\n")
    if len(words) != len(matrix):
        raise DataError(
            f"{path} has {len(matrix):,} vectors, but {beside} has {len(words):,} lines. One is "
            "cut short, or they are not a pair."
        )
    with np.errstate(over="ignore"):  # infinity is refused next, by the word's name
        vectors = np.array(matrix[:limit], np.float32, order="C")
    return imported_model(words[:limit], vectors, Source.of(path), encoding)
