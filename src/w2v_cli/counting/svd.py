"""Short dense vectors from long sparse ones, by a randomised SVD (Halko, Martinsson, Tropp 2011).

BLAS runs on one thread, and our own threads share out whole rows, so the bytes of the result do
not depend on the number of cores.
"""

from dataclasses import replace

import numpy as np

from w2v_cli.base.arrays import Floats, Matrix
from w2v_cli.base.errors import DataError
from w2v_cli.base.memory import require_memory
from w2v_cli.base.messages import flag, log
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.base.threads import ordered_map, single_threaded, usable_cores
from w2v_cli.counting.options import CountingOptions
from w2v_cli.model.matrices import inverse_norms
from w2v_cli.model.model import Model
from w2v_cli.model.revision import Revision, count_folded_in
from w2v_cli.model.storage import Dense

_EXTRA_COLUMNS = 20
_ROWS_PER_TASK = 2048
_NOISE = 1e-5  # what float32 leaves of a value that should be 0, as a share of the largest


def reduce_if_asked(model: Model, options: CountingOptions) -> Model:
    """With A ≈ U S Vᵀ, words become U S^power. A tf-idf model's documents become Aᵀ U."""
    if options.svd is None:
        return model
    if not model.storage.matrix.nnz:
        raise DataError(f"Every weight is 0, so {flag.svd} has nothing to reduce.")
    if options.memory_check:
        matrix = model.storage.matrix
        width = min(options.svd + _EXTRA_COLUMNS, *matrix.shape)
        # The transposed matrix, and about three float32 bases for each side.
        needed = 8 * matrix.nnz + 12 * width * sum(matrix.shape)
        require_memory(
            needed, flag.svd(options.svd), f"Lower it, or pass {flag.memory_check(False)}."
        )
    power = options.AUTO_SVD_POWER if options.svd_power is None else options.svd_power
    rows, columns = model.storage.matrix, model.storage.matrix.T.tocsr()
    values, right = truncated_svd(rows, columns, options.svd, options.seed)
    if len(values) < options.svd:
        log.info(f"The matrix has only {len(values)} dimensions, so the vectors have that many.")
    vectors = _project(rows, right)
    vectors /= values
    documents = model.documents and model.documents._replace(
        vectors=_project(columns, vectors), svd_power=power, weights=rows
    )
    vectors *= values**power
    chosen = {"svd": len(values), "svd_power": power, "seed": options.seed}
    facts = replace(model.facts, options={**model.facts.options, **chosen})
    return replace(
        model, storage=Dense(vectors), facts=facts, documents=documents, singular_values=values
    )


def folded_into(earlier: Model, model: Model, revision: Revision) -> Model:
    """The updated sparse model in the earlier one's latent space, where new words are nowhere."""
    assert earlier.documents and earlier.documents.vectors is not None and model.documents
    values = earlier.singular_values
    power = earlier.documents.svd_power
    weights = model.storage.matrix
    assert values is not None
    rows = np.array([earlier.vocabulary.index.get(word, -1) for word in model.words])
    vectors = earlier.take(rows) * (rows >= 0)[:, None]
    latent = earlier.documents.vectors.take(revision.order, axis=0, mode="clip")
    latent[revision.fresh] = _project(weights[:, revision.fresh].T.tocsr(), vectors / values**power)
    documents = model.documents._replace(vectors=latent, svd_power=power, weights=weights)
    facts = replace(model.facts, folded_in=count_folded_in(earlier, revision))
    return replace(
        model, storage=Dense(vectors), facts=facts, documents=documents, singular_values=values
    )


def truncated_svd(rows: Matrix, columns: Matrix, rank: int, seed: int) -> tuple[Floats, Floats]:
    """Up to `rank` singular values of A and their right vectors, from A and Aᵀ, both CSR."""
    from scipy import linalg

    width = min(rank + _EXTRA_COLUMNS, *rows.shape)
    # Small matrices can afford to converge. For large ones, more rounds no longer help the vectors.
    rounds = int(np.clip(1e10 / (width * (rows.nnz + width * sum(rows.shape))), 3, 20))
    basis = np.random.default_rng(seed).standard_normal((rows.shape[1], width), np.float32)
    with single_threaded():
        for step in range(2 * rounds):
            report_progress(Progress("SVD", step, 2 * rounds + 2))
            basis = _multiply(columns if step % 2 else rows, basis)
            # LU keeps the columns apart as QR would, in a third of the time.
            basis = linalg.lu(basis, permute_l=True, overwrite_a=True, check_finite=False)[0]
        basis = linalg.qr(_multiply(rows, basis), mode="economic", check_finite=False)[0]
        report_progress(Progress("SVD", 2 * rounds + 1, 2 * rounds + 2))
        right, values, _ = linalg.svd(_multiply(columns, basis), full_matrices=False)
    rank = min(rank, int(np.sum(values > _NOISE * values[0])))
    return values[:rank], right[:, :rank]


def _multiply(matrix: Matrix, dense: Floats) -> Floats:
    dense = np.ascontiguousarray(dense)
    product = np.empty((matrix.shape[0], dense.shape[1]), np.float32)
    tasks = [slice(row, row + _ROWS_PER_TASK) for row in range(0, len(product), _ROWS_PER_TASK)]
    parts = ordered_map(lambda task: matrix[task] @ dense, tasks, usable_cores())
    for task, part in zip(tasks, parts, strict=True):
        product[task] = part
    return product


def _project(matrix: Matrix, basis: Floats) -> Floats:
    """A row that lies outside the basis becomes 0, since a cosine would magnify its noise."""
    projected = _multiply(matrix, basis)
    projected[inverse_norms(matrix) < _NOISE * inverse_norms(projected)] = 0
    return projected
