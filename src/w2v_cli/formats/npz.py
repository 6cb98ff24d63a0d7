"""Our own model file. docs/model-file.md describes its members."""

import json
from dataclasses import asdict, fields
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np

from w2v_cli.arrays import Array
from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.errors import DataError, reason
from w2v_cli.formats.archive import MappedArrays, map_arrays, write_arrays
from w2v_cli.formats.checksums import damaged_model
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.embedding import Embedding
from w2v_cli.model.facts import Contexts, Documents, Facts
from w2v_cli.model.model import Model
from w2v_cli.model.ngrams import LONGEST, Lengths
from w2v_cli.model.quantised import Quantised
from w2v_cli.model.runs import Runs
from w2v_cli.model.storage import Dense, Sparse, Storage
from w2v_cli.model.subwords import FittedSubwords, HashedSubwords, Subwords
from w2v_cli.model.whitening import Whitening
from w2v_cli.text.tokens import TextRules

Record = TypeVar("Record", Facts, TextRules)
FORMAT_VERSION = 2
_SINCE_VERSION_2 = {"vector_codes", "ngram_vectors", "input_vectors", "word_weights", "run_vectors"}
"""A file with neither these members nor new rules is version 1, which every release opens whole."""
_CSR_PARTS = ("data", "indices", "indptr", "shape")
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RuntimeError, EOFError, BadZipFile)


def save_npz(model: Model, path: Path) -> None:
    arrays = _storage_members(model.storage) | dict(sorted(_optional_members(model).items()))
    is_new = _is_new(model.rules) or model.facts.options.get("scheme") == "log-odds"
    meta = {
        "format_version": 2 if _SINCE_VERSION_2 & arrays.keys() or is_new else 1,
        "kind": model.facts.kind,
        "options": dict(model.facts.options),
        "text": _stored_rules(model.rules),
        **model.facts.recorded(),
    }
    members = {
        "meta": pack_json(meta),
        "words": np.frombuffer("\n".join(model.words).encode(), np.uint8),
        "counts": model.vocabulary.counts,
        "rare_words": model.vocabulary.rare,
        **arrays,
    }
    write_arrays(path, members)


def load_npz(path: Path) -> Model:
    """Open a model. Its matrices are mapped, and read only as far as they are used."""
    try:
        return _model_from(map_arrays(path), path)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {reason(error)}.") from error
    except _DAMAGE as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else reason(error)
        raise damaged_model(path, cause) from error


def pack_json(value: Any) -> Array:
    return np.frombuffer(json.dumps(value, sort_keys=True, allow_nan=False).encode(), np.uint8)


def unpack_json(member: Array) -> Any:
    return json.loads(member.tobytes())


def _storage_members(storage: Storage) -> dict[str, Array]:
    if isinstance(storage, Sparse):
        return {f"vectors_{part}": np.asarray(getattr(storage.matrix, part)) for part in _CSR_PARTS}
    if isinstance(storage, Quantised):
        return {"vector_codes": storage.matrix, "vector_scales": storage.scales}
    return {"vectors": storage.matrix}


def _optional_members(model: Model) -> dict[str, Array]:
    members: dict[str, Array | None] = {"singular_values": model.singular_values}
    if model.contexts:
        members |= {"context_vectors": model.contexts.vectors, "mean": model.contexts.mean}
        members["input_vectors"] = model.contexts.inputs
    if model.runs:
        members["run_vectors"] = model.runs.vectors
    if subwords := model.subwords:
        members["ngram_lengths"] = np.array(subwords.lengths, np.int64)
        members["ngram_vectors"] = subwords.vectors
        members["ngram_hashes"] = subwords.hashes if isinstance(subwords, FittedSubwords) else None
    if documents := model.documents:
        members["document_names"] = pack_json(documents.names)
        members["document_frequencies"] = documents.frequencies
        members["document_vectors"] = documents.vectors
    if isinstance(model, EmbeddedDocuments):
        members["word_weights"], of_words, of_texts = model.embedding
        members["word_whitening"] = np.vstack(of_words) if of_words else None
        members["text_whitening"] = np.vstack(of_texts) if of_texts else None
    return {name: array for name, array in members.items() if array is not None}


def _model_from(members: MappedArrays, path: Path) -> Model:
    meta = unpack_json(members.pop("meta"))
    if (version := meta.pop("format_version")) > FORMAT_VERSION:
        raise DataError(
            f"{path} has format version {version}, which is newer than this release's "
            f"({FORMAT_VERSION}). Upgrade w2v to open it."
        )
    words = members.pop("words").tobytes().decode().split("\n")
    rare = members.pop("rare_words", np.empty(0, np.uint32))
    vocabulary = Vocabulary(words, members.pop("counts"), rare)
    storage = _storage_from(members)
    vectors = storage.matrix
    types = (np.int8, np.float16) if isinstance(storage, Quantised) else (np.float32,)
    if vectors.dtype not in types or vocabulary.counts.dtype != np.int64:
        raise ValueError("its arrays have the wrong types")
    if vectors.ndim != 2 or 0 in vectors.shape:
        raise ValueError("its vectors are not a matrix")
    if (len(words),) != vocabulary.counts.shape or len(words) != vectors.shape[0]:
        raise ValueError("its words, counts and vectors differ in number")
    facts = _from_json(Facts, {**meta, "options": dict(meta.get("options", {}))})
    documents = _documents_from(members, facts, storage)
    embedding = _embedding_from(members, storage)
    make = partial(EmbeddedDocuments, embedding=embedding) if embedding else Model
    return make(
        vocabulary=vocabulary,
        storage=storage,
        facts=facts,
        rules=_rules_from(meta.get("text", {})),
        foreign="imported" in (facts.kind, facts.made_from),
        contexts=_contexts_from(members, storage),
        documents=documents,
        singular_values=_fitting(members, "singular_values", storage.dim),
        subwords=_subwords_from(members, storage),
        runs=_runs_from(members, storage),
        verify=members.checksums.verify,
    )


def _contexts_from(members: dict[str, Array], storage: Storage) -> Contexts | None:
    vectors = _fitting(members, "context_vectors", len(storage), storage.dim)
    if vectors is None:
        return None
    mean = _fitting(members, "mean", storage.dim)
    mean = np.zeros(storage.dim, np.float32) if mean is None else mean
    contexts = Contexts(vectors, mean, _fitting(members, "input_vectors", *vectors.shape))
    if any(array is not None and array.dtype != np.float32 for array in contexts):
        raise ValueError("its context_vectors or mean have the wrong type")
    return contexts


def _runs_from(members: dict[str, Array], storage: Storage) -> Runs | None:
    if (vectors := members.get("run_vectors")) is None:
        return None
    fits = vectors.shape[1:] == (len(storage), storage.dim) and vectors.dtype == np.float16
    if not fits or len(vectors) < 2:
        raise ValueError("its run_vectors do not fit its vectors")
    return Runs(vectors)


def _subwords_from(members: dict[str, Array], storage: Storage) -> Subwords | None:
    if "ngram_vectors" not in members:
        return None
    vectors, lengths = members["ngram_vectors"], Lengths(*members["ngram_lengths"].tolist())
    if vectors.shape[1:] != (storage.dim,) or vectors.dtype.kind != "f" or max(lengths) > LONGEST:
        raise ValueError("its n-grams do not fit its vectors")
    if (hashes := _fitting(members, "ngram_hashes", len(vectors))) is None:
        return HashedSubwords(lengths, vectors)
    return FittedSubwords(lengths, vectors, hashes)


def _documents_from(members: dict[str, Array], facts: Facts, storage: Storage) -> Documents | None:
    if "document_names" not in members:
        return None
    names = unpack_json(members["document_names"])
    frequencies = _fitting(members, "document_frequencies", len(storage))
    vectors = _fitting(members, "document_vectors", len(names), storage.dim)
    if vectors is None:
        whole = isinstance(storage, Sparse) and len(names) == storage.dim
    else:
        whole = "singular_values" in members and "svd_power" in facts.options
    if frequencies is None or not whole or "scheme" not in facts.options:
        raise ValueError("its documents do not fit its vectors")
    return Documents(names, frequencies, vectors)


def _embedding_from(members: dict[str, Array], storage: Storage) -> Embedding | None:
    if "word_weights" not in members:
        return None
    if members["word_weights"].ndim != 1:
        raise ValueError("its word_weights are not a list")

    def whitening(name: str) -> Whitening | None:
        rows = _fitting(members, name, 1 + storage.dim, storage.dim)
        return None if rows is None else Whitening(rows[0], rows[1:])

    return Embedding(
        members["word_weights"], whitening("word_whitening"), whitening("text_whitening")
    )


def _fitting(members: dict[str, Array], name: str, *shape: int) -> Array | None:
    """The member, which must have this shape; or None if the file lacks it."""
    if name in members and members[name].shape != shape:
        raise ValueError(f"its {name} do not fit its vectors")
    return members.get(name)


def _storage_from(members: dict[str, Array]) -> Storage:
    if "vector_codes" in members:
        codes, scales = members["vector_codes"], members["vector_scales"]
        if scales.shape != codes.shape[:1] or scales.dtype != np.float32:
            raise ValueError("its vector_scales do not fit its vectors")
        return Quantised(codes, scales)
    if "vectors_data" not in members:
        return Dense(members["vectors"])
    from scipy.sparse import csr_array

    *parts, shape = (members.pop(f"vectors_{part}") for part in _CSR_PARTS)
    vectors = csr_array(tuple(parts), shape=tuple(shape))
    vectors.check_format()  # SciPy would follow a damaged index out of bounds
    if (np.diff(vectors.indptr) < 0).any():  # check_format skips this if the last offset is 0
        raise ValueError("its rows are out of order")
    if not vectors.has_canonical_format:  # SciPy would sort it in place, and a map is read-only
        return Sparse(vectors.copy())
    return Sparse(vectors)


def _is_new(rules: TextRules) -> bool:
    """Whether a release of format 1 would read plainly typed queries by the wrong rules."""
    return rules.tokenizer not in ("words", "whitespace") or rules.dotless_i or rules.strip_accents


def _stored_rules(rules: TextRules) -> dict[str, Any]:
    """Rules that format 1 lacks are left out unless they are set."""
    later = ("language", "strip_accents")
    return {name: value for name, value in asdict(rules).items() if value or name not in later}


def _rules_from(stored: dict[str, Any]) -> TextRules:
    stored = {"tokenizer_version": 1, **stored}
    return _from_json(
        TextRules, {n: tuple(v) if isinstance(v, list) else v for n, v in stored.items()}
    )


def _from_json(record: type[Record], stored: dict[str, Any]) -> Record:
    """Keys that this release does not know are passed over."""
    return record(**{f.name: stored[f.name] for f in fields(record) if f.name in stored})
