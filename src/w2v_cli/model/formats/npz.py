"""Opening our own model file, and checking that its members fit together."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np

from w2v_cli.base.arrays import Array, Matrix
from w2v_cli.base.errors import DataError, W2VError
from w2v_cli.base.messages import log, reason
from w2v_cli.model.columns import Column, Columns
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.formats.archive import Archive, checksum_of, damaged_model
from w2v_cli.model.formats.members import CSR_PARTS, FORMAT_VERSION, storage_members, unpack_json
from w2v_cli.model.index import Index
from w2v_cli.model.model import Model
from w2v_cli.model.ngrams import LONGEST_IN_A_FILE, Lengths
from w2v_cli.model.parts import (
    Contexts,
    Documents,
    Embedding,
    Facts,
    Names,
    OutputTraining,
    Runs,
    Taught,
    Whitening,
)
from w2v_cli.model.quantised import Quantised
from w2v_cli.model.storage import Dense, Sparse, Storage
from w2v_cli.model.subwords import FittedSubwords, HashedSubwords, Subwords
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.text.tokens import TextRules

Record = TypeVar("Record", Facts, TextRules)
Members: TypeAlias = Mapping[str, Array]
Shape: TypeAlias = tuple[int, int]


def load_npz(path: Path) -> Model:
    """Open a model. Its matrices are mapped, and read only as far as they are used."""
    try:
        archive = Archive(path)
        model = model_from(archive.arrays, path, archive.checksums)
    except (W2VError, MemoryError):
        raise
    except Exception as error:  # zipfile and the .npy header parser raise a dozen kinds
        if isinstance(error, OSError) and error.filename:
            raise DataError(f"Cannot read {path}: {reason(error)}.") from error
        cause = f"it has no {error}" if isinstance(error, KeyError) else reason(error)
        raise damaged_model(path, cause) from error
    return replace(model, verify=archive.verify, check_file=archive.check_unchanged)


def model_from(
    members: Members, path: Path | str = "The pickle", checksums: Mapping[str, int] | None = None
) -> Model:
    """`checksums` are the members' own, where a file states them."""
    meta = unpack_json(members["meta"])
    if (version := meta["format_version"]) > FORMAT_VERSION:
        raise DataError(
            f"{path} has format version {version}, which is newer than this release's "
            f"({FORMAT_VERSION}). Upgrade w2v to open it."
        )
    words = members["words"].tobytes().decode().split("\n")
    vocabulary = Vocabulary(words, members["counts"])
    storage = _storage_from(members, meta.get("rounded_from"))
    vectors, shape = storage.matrix, storage.matrix.shape
    types = (np.int8, np.float16) if isinstance(storage, Quantised) else (np.float32,)
    if vectors.dtype not in types or vocabulary.counts.dtype != np.int64:
        raise ValueError("its arrays have the wrong types")
    if vectors.ndim != 2 or 0 in vectors.shape:
        raise ValueError("its vectors are not a matrix")
    if (len(words),) != vocabulary.counts.shape or len(words) != vectors.shape[0]:
        raise ValueError("its words, counts and vectors differ in number")
    facts = _from_json(Facts, {**meta, "options": dict(meta.get("options", {}))})
    documents = _documents_from(members, facts, vectors)
    embedding = embedding_from(members, shape[1])
    make = partial(EmbeddedDocuments, embedding=embedding) if embedding else Model
    return make(
        vocabulary=vocabulary,
        storage=storage,
        facts=facts,
        rules=_rules_from(meta.get("text", {})),
        foreign="imported" in (facts.kind, facts.made_from),
        contexts=_contexts_from(members, facts, shape),
        documents=documents,
        columns=Columns(_columns_from(members, len(documents.names if documents else words))),
        singular_values=_fitting(members, "singular_values", shape[1]),
        subwords=_subwords_from(members, shape[1]),
        runs=_runs_from(members, facts, shape),
        teacher=_teacher_from(meta),
        names=_names_from(members, shape[1]),
        given_index=_index_from(members, storage, path, checksums),
        own_counts=_fitting(members, "own_counts", shape[0]),
    )


def _teacher_from(meta: dict[str, Any]) -> Taught | None:
    if "teacher" not in meta:
        return None
    return Taught(meta["teacher"], meta["teacher_revision"], meta.get("normalised", False))


def _names_from(members: Members, dim: int) -> Names | None:
    if "item_names" not in members:
        return None
    of, ids = unpack_json(members["item_names"])
    _fitting(members, "guessed_vectors", len(ids), dim)
    return Names(dict(of), dict(zip(ids, members["guessed_vectors"], strict=True)))


def _index_from(
    members: Members, storage: Storage, path: Path | str, stated: Mapping[str, int] | None
) -> Index | None:
    """Another program may have changed the vectors, and copied the other members as they were."""
    if "index" not in members:
        return None
    meta, own = unpack_json(members["index_meta"]), storage_members(storage)
    if meta["of"] != {name: stated[name] if stated else checksum_of(own[name]) for name in own}:
        log.warning(f"{path} has an index of other vectors, so the search is exact.")
        return None
    packed, saved = members["index"], meta.get("checksum", stated and stated["index"])
    effort = meta["probes"], meta["candidates"], meta["recall"]
    return Index(storage, packed, *effort, lambda: saved in (None, checksum_of(packed)))


def _contexts_from(members: Members, facts: Facts, shape: Shape) -> Contexts | None:
    if (vectors := _fitting(members, "context_vectors", *shape, dtype=np.float32)) is None:
        return None
    mean = _fitting(members, "mean", shape[1], dtype=np.float32)
    mean = np.zeros(shape[1], np.float32) if mean is None else mean
    inputs = _fitting(members, "input_vectors", *shape, dtype=np.float32)
    return Contexts(vectors, mean, inputs, OutputTraining.of(facts.options))


def _runs_from(members: Members, facts: Facts, shape: Shape) -> Runs | None:
    if (vectors := members.get("run_vectors")) is None:
        return None
    _fitting(members, "run_vectors", max(2, len(vectors)), *shape, dtype=np.float16)
    return Runs(vectors, bool(facts.options.get("bootstrap")))


def _subwords_from(members: Members, dim: int) -> Subwords | None:
    if "ngram_vectors" not in members:
        return None
    vectors, lengths = members["ngram_vectors"], Lengths(*members["ngram_lengths"].tolist())
    if vectors.shape[1:] != (dim,) or vectors.dtype.kind != "f" or max(lengths) > LONGEST_IN_A_FILE:
        raise ValueError("its n-grams do not fit its vectors")
    if (hashes := _fitting(members, "ngram_hashes", len(vectors))) is None:
        return HashedSubwords(lengths, vectors)
    return FittedSubwords(lengths, vectors, hashes)


def _columns_from(members: Members, documents: int) -> Iterator[Column]:
    headings = unpack_json(members["columns"]) if "columns" in members else ()
    for n, (name, kind) in enumerate(headings):
        _fitting(members, f"column_{n}_ends", documents)
        yield Column(name, kind, members[f"column_{n}"], members[f"column_{n}_ends"])


def _documents_from(members: Members, facts: Facts, matrix: Matrix) -> Documents | None:
    if "document_names" not in members:
        return None
    names, shape = unpack_json(members["document_names"]), matrix.shape
    frequencies = _fitting(members, "document_frequencies", shape[0])
    vectors = _fitting(members, "document_vectors", len(names), shape[1])
    if vectors is None:
        whole = "vectors_data" in members and len(names) == shape[1]
    else:
        whole = "singular_values" in members and "svd_power" in facts.options
    if frequencies is None or not whole or "scheme" not in facts.options:
        raise ValueError("its documents do not fit its vectors")
    scheme, svd_power = facts.options["scheme"], facts.options.get("svd_power", 1)
    weights, counts = (_sparse(members, f"document_{each}") for each in ("weights", "counts"))
    if counts is None and "document_counts_data" in members:  # it has the cells of the weights
        cells = matrix if weights is None else weights
        data = _fitting(members, "document_counts_data", cells.nnz)
        counts = type(cells)((data, cells.indices, cells.indptr), cells.shape)
    if any(each is not None and each.shape != (shape[0], len(names)) for each in (weights, counts)):
        raise ValueError("its documents do not fit its vectors")
    return Documents(names, frequencies, vectors, scheme, svd_power, counts, weights)


def embedding_from(members: Members, dim: int) -> Embedding | None:
    if "word_weights" not in members:
        return None
    weights = members["word_weights"]
    _fitting(members, "word_weights", len(weights))

    def whitening(name: str) -> Whitening | None:
        rows = _fitting(members, name, 1 + dim, dim)
        return None if rows is None else Whitening(rows[0], rows[1:])

    return Embedding(weights, whitening("word_whitening"), whitening("text_whitening"))


def _fitting(members: Members, name: str, *shape: int, dtype: type | None = None) -> Array | None:
    """The member, which must have this shape and any such type; or None if the file lacks it."""
    member = members.get(name)
    if member is not None and (member.shape != shape or member.dtype != (dtype or member.dtype)):
        raise ValueError(f"its member {name} has the wrong shape or type")
    return member


def _storage_from(members: Members, rounded_from: str | None) -> Storage:
    if "vector_codes" in members:
        _fitting(members, "vector_scales", len(members["vector_codes"]), dtype=np.float32)
        return Quantised(members["vector_codes"], members["vector_scales"], rounded_from)
    sparse = _sparse(members, "vectors")
    return Dense(members["vectors"]) if sparse is None else Sparse(sparse)


def _sparse(members: Members, name: str) -> Matrix:
    """None if the file lacks it."""
    if f"{name}_indices" not in members:
        return None
    from scipy.sparse import csr_array

    *parts, shape = (members[f"{name}_{part}"] for part in CSR_PARTS)
    matrix = csr_array(tuple(parts), shape=tuple(shape))
    matrix.check_format()  # SciPy would follow a damaged index out of bounds
    if (np.diff(matrix.indptr) < 0).any():  # check_format skips this if the last offset is 0
        raise ValueError("its rows are out of order")
    # SciPy would sort it in place, and a map is read-only.
    return matrix if matrix.has_canonical_format else matrix.copy()


def _rules_from(stored: dict[str, Any]) -> TextRules:
    stored = {"tokenizer_version": 1, **stored}
    return _from_json(
        TextRules, {n: tuple(v) if isinstance(v, list) else v for n, v in stored.items()}
    )


def _from_json(record: type[Record], stored: dict[str, Any]) -> Record:
    """Keys that this release does not know are passed over."""
    return record(**{f.name: stored[f.name] for f in fields(record) if f.name in stored})
