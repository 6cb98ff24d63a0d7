"""For vector databases: Parquet, and NumPy's NAME.npy with its words in NAME.words.txt."""

import base64
import shutil
import struct
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import reason
from w2v_cli.model.formats.foreign import bom_for, check_words, imported_model
from w2v_cli.model.formats.vector_table import read_table_rows
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Names
from w2v_cli.reading.files.atomic import write_atomically, write_together
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.tables.table import open_table
from w2v_cli.reading.tables.typed_files import TypedTable

_NUMBERS_A_GROUP = 1 << 22
_ARROW_SCHEMA = (
    "/////0gBAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAQAAADoAAAAnAAAADAAAAAE"
    "AAAAOP///wAAAQUQAAAAGAAAAAQAAAAAAAAABAAAAG5hbWUAAAAAKP///2D///8AAAEQFAAAACQAAAAEAAAAAQAAACAA"
    "AAAGAAAAdmVjdG9yAAAAAAYACAAEAAYAAABaWlpamP///wAAAQMQAAAAHAAAAAQAAAAAAAAABAAAAGl0ZW0AAAYACAAG"
    "AAYAAAAAAAEAyP///wAAAQIQAAAAIAAAAAQAAAAAAAAABQAAAGNvdW50AAAACAAMAAgABwAIAAAAAAAAAUAAAAAQABQA"
    "CAAGAAcADAAAABAAEAAAAAAAAQUQAAAAHAAAAAQAAAAAAAAABAAAAHdvcmQAAAAABAAEAAQAAAAAAAAA"
)
"""Arrow's schema of word, count, vector and name. It alone can fix the lists' length."""
_FIELDS_AT, _LENGTH_AT = 52, 164
_COLUMNS = ["word", "count", "vector"]
_AS_SCANNED = [("c0", "VARCHAR"), ("c1", "BIGINT"), ("c2", "FLOAT[]")]


def is_parquet_of_vectors(path: Path) -> bool:
    with suppress(DataError), Engine() as engine:
        return TypedTable(engine, Source.of(path)).header in (_COLUMNS, [*_COLUMNS, "name"])
    return False


def _arrow_schema(fields: int, length: int) -> str:
    schema = bytearray(base64.b64decode(_ARROW_SCHEMA))
    struct.pack_into("<i", schema, _FIELDS_AT, fields)
    struct.pack_into("<i", schema, _LENGTH_AT, length)
    return base64.b64encode(schema).decode()


def save_parquet(model: Model, path: Path) -> None:
    vectors, words = model.storage.whole("Parquet"), np.array(model.words, object)
    columns = {"word": words, "count": model.vocabulary.counts}
    columns |= {f"v{n}": column for n, column in enumerate(vectors.T)}
    wanted = (
        f"word::VARCHAR AS word, count, [{', '.join(f'v{n}' for n in range(model.dim))}] AS vector"
    )
    if model.names:
        columns["name"] = np.array([*map(model.names.of.get, model.words)], object)
        wanted += ", name::VARCHAR AS name"
    with Engine() as engine:
        written, rows = engine.new_path(), max(1, _NUMBERS_A_GROUP // model.dim)
        layout = f"FORMAT parquet, ROW_GROUP_SIZE {rows}, DICTIONARY_SIZE_LIMIT 0"
        schema = _arrow_schema(4 if model.names else 3, model.dim)
        layout += f", KV_METADATA {{'ARROW:schema': '{schema}'}}"
        engine.rows(
            f"COPY (SELECT {wanted} FROM {engine.frame(columns)}) TO ? ({layout})", str(written)
        )
        with written.open("rb") as copy, write_atomically(path) as file:
            shutil.copyfileobj(copy, file)


def load_parquet(source: Source, encoding: str, limit: int | None) -> Model:
    """Our own layout is read in bulk, and any other cell by cell."""
    with Engine() as engine:
        table, keys = TypedTable(engine, source), []
        rows = f"(FROM {table.scan} LIMIT {limit or 'ALL'})"
        name = table.columns[table.header.index("name")][0] if "name" in table.header else "NULL"
        with table.explaining():
            if table.header[:3] == _COLUMNS and table.columns[:3] == _AS_SCANNED:
                keys = engine.rows(f"SELECT c0, c1, len(c2), {name}::VARCHAR FROM {rows}")
            if not keys or any(None in key[:3] or key[2] != keys[0][2] for key in keys):
                cells = open_table(source, typed=table)
                return imported_model(*read_table_rows(cells, limit), source, encoding)
            (numbers,) = engine.arrays(f"SELECT unnest(c2) FROM {rows}")
    words, counts, _, _ = zip(*keys, strict=True)
    vectors = np.ma.filled(numbers, np.nan).reshape(len(keys), -1)
    model = imported_model(list(words), vectors, source, encoding, counts)
    of_first_rows = {word: name for word, _, _, name in reversed(keys)}
    names = {word: name for word, name in of_first_rows.items() if name is not None}
    return replace(model, names=Names(names, {}) if names else None)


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
