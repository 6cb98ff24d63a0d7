"""The Embedding Projector's pair: NAME.tsv of numbers, and NAME_metadata.tsv of words."""

import re
from pathlib import Path

import numpy as np

from w2v_cli.base.errors import DataError
from w2v_cli.model.formats.foreign import bom_for, check_words, imported_model, spell
from w2v_cli.model.formats.word2vec_text import fields_of, numbered_lines, parse_numbers
from w2v_cli.model.model import Model
from w2v_cli.reading.files.atomic import write_together
from w2v_cli.reading.files.kinds import check_download
from w2v_cli.reading.files.outputs import start_of
from w2v_cli.reading.files.sources import Source

_BLANK_LABEL = re.compile(r"[\s\ufeff]*")
"""This covers all that JavaScript's `trim` removes, including no-break spaces and the BOM."""


def metadata_path(path: Path) -> Path:
    """Where the words are. gensim names the pair NAME_tensor.tsv and NAME_metadata.tsv."""
    return path.with_name(f"{path.stem.removesuffix('_tensor')}_metadata.tsv")


def is_projector_matrix(path: Path) -> bool:
    """Whether its first lines hold only numbers, between tabs."""
    lines = start_of(path).splitlines()[:2]
    return all(re.fullmatch(rb"(-?[\d.]+(e[-+]?\d+)?(\t|$))++", line) for line in lines)


def save_projector(model: Model, path: Path) -> None:
    check_words(model.words, r"[\t\n\r]", "The Embedding Projector's metadata")
    with write_together(path, metadata_path(path)) as (numbers, labels):
        labels.write(_metadata(model))
        for vector in model.storage.whole("A vector file"):
            numbers.write(spell(vector, "\t").encode() + b"\n")


def _metadata(model: Model) -> bytes:
    """A word on each line, with any name; or, if a word is only white space, with its row's number.

    The Projector skips a line of white space, which would put every later word on the wrong
    point. A second column keeps the line. The Projector expects a header only above two columns.
    """
    words = model.words
    if model.names:
        rows = "".join(f"{word}\t{' '.join(model.label(word).split()) or '-'}\n" for word in words)
        return f"word\tname\n{rows}".encode()
    if not any(map(_BLANK_LABEL.fullmatch, words)):
        return bom_for(words) + "".join(f"{word}\n" for word in words).encode()
    rows = "".join(f"{word}\t{row}\n" for row, word in enumerate(words, 1))
    return f"word\trow\n{rows}".encode()


def load_projector(path: Path, encoding: str, limit: int | None) -> Model:
    source, metadata = Source.of(path), metadata_path(path)
    check_download(metadata)
    words = _read_words(metadata, encoding)[:limit]
    numbers, dim = bytearray(), 0
    with source.open_text(encoding) as stream:
        for rows in numbered_lines(stream, source.path, 1, limit):
            dim = dim or len(fields_of(next(iter(rows.values()))))
            block = parse_numbers(list(rows.values()), dim)
            if block is None:
                wrong = next(n for n, line in rows.items() if parse_numbers([line], dim) is None)
                raise DataError(f"{path}, line {wrong}: expected {dim} numbers. Correct that row.")
            numbers += block.data
    vectors = np.frombuffer(numbers, np.float32).reshape(-1, dim or 1)
    if len(vectors) != len(words):
        raise DataError(
            f"{path} has {len(vectors):,} vectors, but {metadata} has {len(words):,} words. "
            "One is cut short, or they are not a pair."
        )
    return imported_model(words, vectors, source, encoding)


def _read_words(path: Path, encoding: str) -> list[str]:
    """The first column. Metadata has a header if it has several columns."""
    with Source.of(path).open_text(encoding) as stream:
        blocks = numbered_lines(stream, str(path), 1, None, warn_if_cut=False)
        lines = [line for block in blocks for line in block.values()]
    has_header = bool(lines) and "\t" in lines[0]
    return [line.partition("\t")[0] for line in lines[has_header:]]
