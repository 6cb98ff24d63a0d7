"""A model as the named arrays of its file. docs/file-format.md describes them."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Array, Matrix
from w2v_cli.model.embedded import EmbeddedDocuments
from w2v_cli.model.formats.archive import checksum_of
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Embedding
from w2v_cli.model.quantised import Quantised
from w2v_cli.model.storage import Sparse, Storage
from w2v_cli.model.subwords import FittedSubwords

FORMAT_VERSION = 4
CSR_PARTS = ("data", "indices", "indptr", "shape")


def members_of(model: Model) -> dict[str, Array]:
    arrays = storage_members(model.storage) | dict(sorted(_optional_members(model).items()))
    meta = {
        "format_version": FORMAT_VERSION,
        "kind": model.facts.kind,
        "options": dict(model.facts.options),
        "text": asdict(model.rules),
        **model.facts.recorded(),
        **(model.teacher.recorded() if model.teacher else {}),
    }
    if isinstance(model.storage, Quantised) and model.storage.rounded_from:
        meta["rounded_from"] = model.storage.rounded_from
    if (index := model.index) and index.is_intact():
        checksums = {name: checksum_of(a) for name, a in storage_members(model.storage).items()}
        effort = {"probes": index.probes, "candidates": index.candidates, "recall": index.recall}
        about = {**effort, "of": checksums, "checksum": checksum_of(index.packed)}
        arrays |= {"index": index.packed, "index_meta": pack_json(about)}
    return {
        "meta": pack_json(meta),
        "words": np.frombuffer("\n".join(model.words).encode(), np.uint8),
        "counts": model.vocabulary.counts,
        **arrays,
    }


def pack_json(value: Any) -> Array:
    return np.frombuffer(json.dumps(value, sort_keys=True, allow_nan=False).encode(), np.uint8)


def unpack_json(member: Array) -> Any:
    return json.loads(member.tobytes())


def storage_members(storage: Storage) -> dict[str, Array]:
    if isinstance(storage, Sparse):
        return _sparse_members("vectors", storage.matrix)
    if isinstance(storage, Quantised):
        return {"vector_codes": storage.matrix, "vector_scales": storage.scales}
    return {"vectors": storage.matrix}


def _sparse_members(name: str, matrix: Matrix) -> dict[str, Array]:
    return {f"{name}_{part}": np.asarray(getattr(matrix, part)) for part in CSR_PARTS}


def _optional_members(model: Model) -> dict[str, Array]:
    members: dict[str, Array | None] = {"singular_values": model.singular_values}
    members["own_counts"] = model.own_counts
    if model.contexts:
        members |= {"context_vectors": model.contexts.vectors, "mean": model.contexts.mean}
        members["input_vectors"] = model.contexts.inputs
    if model.runs:
        members["run_vectors"] = model.runs.vectors
    if subwords := model.subwords:
        members["ngram_lengths"] = np.array(subwords.lengths, np.int64)
        members["ngram_vectors"] = subwords.vectors
        members["ngram_hashes"] = subwords.hashes if isinstance(subwords, FittedSubwords) else None
    if names := model.names:
        members["item_names"] = pack_json([names.of, list(names.guessed)])
        guessed = np.array(list(names.guessed.values()), np.float32)
        members["guessed_vectors"] = guessed.reshape(-1, model.dim)
    if documents := model.documents:
        members["document_names"] = pack_json(documents.names)
        members["document_frequencies"] = documents.frequencies
        members["document_vectors"] = documents.vectors
        if (weights := documents.weights) is not None:
            members |= _sparse_members("document_weights", weights)
        if (counts := documents.counts) is not None:
            if counts.nnz != (model.storage.matrix if weights is None else weights).nnz:
                members |= _sparse_members("document_counts", counts)
            members["document_counts_data"] = counts.data.astype(
                np.min_scalar_type(counts.data.max())
            )
    if model.columns:
        members["columns"] = pack_json([[each.name, each.kind] for each in model.columns])
    for number, column in enumerate(model.columns):
        members |= {f"column_{number}": column.data, f"column_{number}_ends": column.ends}
    if isinstance(model, EmbeddedDocuments):
        members |= embedding_members(model.embedding)
    return {name: array for name, array in members.items() if array is not None}


def embedding_members(embedding: Embedding) -> dict[str, Array]:
    whitenings = {"word_whitening": embedding.of_words, "text_whitening": embedding.of_texts}
    stacked = {name: np.vstack(each) for name, each in whitenings.items() if each}
    return {"word_weights": embedding.weights, **stacked}
