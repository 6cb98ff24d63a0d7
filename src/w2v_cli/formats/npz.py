"""Our own model file. docs/model-file.md describes its members."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from w2v_cli.arrays import Array, Matrix
from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.errors import DataError, reason
from w2v_cli.formats.archive import map_arrays, write_arrays
from w2v_cli.model.model import Model
from w2v_cli.text.tokens import TextRules

FORMAT_VERSION = 1
_CSR_PARTS = ("data", "indices", "indptr", "shape")
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RuntimeError, EOFError, BadZipFile)
_QUICK_TO_VERIFY = 1 << 22


def save_npz(model: Model, path: Path) -> None:
    meta = {
        "format_version": FORMAT_VERSION,
        "kind": model.kind,
        "options": dict(model.options),
        "text": asdict(model.rules),
        **model.facts,
    }
    members = {
        "meta": pack_json(meta),
        "words": np.frombuffer("\n".join(model.words).encode(), np.uint8),
        "counts": model.vocabulary.counts,
        "rare_words": model.vocabulary.rare,
        **_vector_members(model),
        **dict(sorted(model.arrays.items())),
    }
    write_arrays(path, members)


def load_npz(path: Path) -> Model:
    """Open a model. Its matrices are mapped, and read only as far as they are used."""
    try:
        members = map_arrays(path)
        _verify_small_members(path)
        return _model_from(members, path)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {reason(error)}.") from error
    except _DAMAGE as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else reason(error)
        raise DataError(
            f"{path} is cut short, damaged or not a w2v model ({cause}). Copy or make it again."
        ) from error


def pack_json(value: Any) -> Array:
    return np.frombuffer(json.dumps(value, sort_keys=True, allow_nan=False).encode(), np.uint8)


def unpack_json(member: Array) -> Any:
    return json.loads(member.tobytes())


def _verify_small_members(path: Path) -> None:
    """Reading a member checks its CRC. The large ones must stay unread, for `info` to be quick."""
    with ZipFile(path) as archive:
        for member in archive.infolist():
            if member.file_size <= _QUICK_TO_VERIFY:
                archive.read(member)


def _vector_members(model: Model) -> dict[str, Array]:
    if model.is_sparse:
        return {f"vectors_{part}": np.asarray(getattr(model.vectors, part)) for part in _CSR_PARTS}
    return {"vectors": model.vectors}


def _model_from(members: dict[str, Array], path: Path) -> Model:
    meta = unpack_json(members.pop("meta"))
    if (version := meta.pop("format_version")) > FORMAT_VERSION:
        raise DataError(
            f"{path} has format version {version}, which is newer than this release's "
            f"({FORMAT_VERSION}). Upgrade w2v to open it."
        )
    words = members.pop("words").tobytes().decode().split("\n")
    rare = members.pop("rare_words", np.empty(0, np.uint32))
    vocabulary = Vocabulary(words, members.pop("counts"), rare)
    vectors = _vectors_from(members)
    if vectors.dtype != np.float32 or vocabulary.counts.dtype != np.int64:
        raise ValueError("its arrays have the wrong types")
    if vectors.ndim != 2 or 0 in vectors.shape:
        raise ValueError("its vectors are not a matrix")
    if (len(words),) != vocabulary.counts.shape or len(words) != vectors.shape[0]:
        raise ValueError("its words, counts and vectors differ in number")
    for name, shape in (("context_vectors", vectors.shape), ("mean", vectors.shape[1:])):
        if name in members and (members[name].shape != shape or members[name].dtype != np.float32):
            raise ValueError(f"its {name} do not fit its vectors")
    return Model(
        vocabulary=vocabulary,
        vectors=vectors,
        kind=str(meta.pop("kind")),
        rules=_rules_from(meta.pop("text", {})),
        options=dict(meta.pop("options", {})),
        facts=meta,
        arrays=members,
    )


def _vectors_from(members: dict[str, Array]) -> Matrix:
    if "vectors_data" not in members:
        return members.pop("vectors")
    from scipy.sparse import csr_array

    *parts, shape = (members.pop(f"vectors_{part}") for part in _CSR_PARTS)
    vectors = csr_array(tuple(parts), shape=tuple(shape))
    vectors.check_format()  # SciPy would follow a damaged index out of bounds
    if (np.diff(vectors.indptr) < 0).any():  # which that check misses if the last is 0
        raise ValueError("its rows are out of order")
    if not vectors.has_canonical_format:  # SciPy would sort it in place, and a map is read-only
        return vectors.copy()
    return vectors


def _rules_from(stored: dict[str, Any]) -> TextRules:
    known = {field.name for field in fields(TextRules)}
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in stored.items()
        if name in known
    }
    return TextRules(**values)
