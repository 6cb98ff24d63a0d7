"""Hard debiasing (Bolukbasi et al. 2016): hide one direction of a model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.memory import require_memory
from w2v_cli.base.messages import log, some_of
from w2v_cli.jobs.inputs import ModelLike, labelled, opened
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Output
from w2v_cli.model.formats.models import save_model
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Documents, Facts
from w2v_cli.model.storage import Dense
from w2v_cli.model.subwords import Subwords
from w2v_cli.model.word_lists import NamedModel, warn_of_teachers
from w2v_cli.reading.specs import Spec, SpecLike
from w2v_cli.reading.text.options import Encoding
from w2v_cli.vectors import WordVectors

_ROWS_PER_BATCH = 1 << 14


@job
def debias(
    model: ModelLike, spec: SpecLike, *, output: Output = None, encoding: Encoding = "utf-8"
) -> WordVectors:
    """A new model without the direction of the spec's `definitional` pairs.

    Its `info()` has `direct_bias_before` and `direct_bias_after`.
    """
    check_outputs([model, spec], model=output)
    lists = Spec.read(spec)
    lists.expect(["definitional"], ["equalize", "keep", "words"])
    pairs = lists.pairs("definitional"), lists.pairs("equalize")
    keep, words = lists.words("keep"), lists.words("words")
    (named,) = opened(labelled([model]), encoding)
    named.model.verify()
    warn_of_teachers([named], "biases")
    debiased = hard_debias(named, *pairs, keep, words)
    if output:
        save_model(debiased, output)
        log.info(f"Wrote {output}. One direction is hidden; the bias in the others remains.")
    return WordVectors(debiased)


def hard_debias(
    named: NamedModel,
    definitional: Sequence[tuple[str, str]],
    equalize: Sequence[tuple[str, str]],
    keep: Sequence[str],
    words: Sequence[str],
) -> Model:
    """A model without the direction, whose facts hold the direct bias of `words` before and after.

    Its vectors have length 1, unless the model has documents: a search adds up the vectors of the
    query's words, so there each word keeps its length. Context vectors and single runs are dropped,
    since they fit the old vectors and carry their bias.
    """
    model = named.model
    vectors = unit_rows(model.storage.whole(f"Debiasing {named.name}"))
    direction = bias_direction(vectors, named.find_pairs("definitional", definitional))
    pairs = named.find_pairs("equalize", equalize)
    sets = _equality_sets([*pairs, *_pairs_in_other_cases(model, equalize)])
    spared = _rows_to_keep(named, keep).union(*sets)
    neutral = np.delete(np.arange(len(vectors)), list(spared))
    measured = list(named.find_all("words", words).values()) if words else neutral
    if not len(measured):
        raise DataError("Every word is kept or equalised, so none is left to neutralise.")

    before = direct_bias(vectors[measured], direction)
    for start in range(0, len(neutral), _ROWS_PER_BATCH):
        rows = neutral[start : start + _ROWS_PER_BATCH]
        vectors[rows] = unit_rows(without_direction(vectors[rows], direction))
    for members in sets:
        vectors[members] = equalise(vectors[members], direction)
    if merged := ["/".join(model.words[row] for row in rows) for rows in sets if len(rows) > 2]:
        log.warning(
            f"Pairs in 'equalize' share a word, so those on one side now have the same vector: "
            f"{', '.join(merged)}."
        )
    after = direct_bias(vectors[measured], direction)

    equalised = sum(map(len, sets))
    log.info(
        f"Neutralised {len(neutral):,} words, equalised {equalised:,} "
        f"and kept {len(spared) - equalised:,}."
    )
    if model.runs:
        log.warning("Only the mean of the runs is debiased, so the new model has no single runs.")
    facts = Facts(
        kind="debiased",
        options=model.facts.options,
        documents=model.facts.documents if model.documents else None,
        made_from=model.facts.made_from or model.facts.kind,
        direct_bias_before=before,
        direct_bias_after=after,
    )
    if model.documents or model.lengths_are_weights:
        inverse = model.storage.inverse_norms[:, None]
        np.divide(vectors, inverse, out=vectors, where=inverse > 0)
    documents = _debiased_documents(model, direction)
    subwords = _debiased_subwords(model.subwords, direction)
    return replace(
        model,
        storage=Dense(vectors),
        facts=facts,
        contexts=None,
        runs=None,
        names=model.names and replace(model.names, guessed={}),
        documents=documents,
        subwords=subwords,
    )


def _debiased_subwords(subwords: Subwords | None, direction: Floats) -> Subwords | None:
    """Otherwise an unseen word would bring the direction back."""
    if subwords is None:
        return None
    require_memory(subwords.vectors.nbytes, "Debiasing the n-grams", "Debias a .vec copy instead.")
    return replace(subwords, vectors=_in_batches(subwords.vectors, direction, np.float32(1)))


def _debiased_documents(model: Model, direction: Floats) -> Documents | None:
    """After an SVD, A ≈ U S Vᵀ, the words are U·S^power and the documents are AᵀU.

    The direction was found among the words. So a document is multiplied by S^power to bring it
    into the words' space, loses the direction there, and is divided again.
    """
    if model.documents is None or model.documents.vectors is None:
        return None
    assert model.singular_values is not None
    scale = model.singular_values.astype(np.float64) ** model.documents.svd_power
    vectors = _in_batches(model.documents.vectors, direction, scale)
    # The exact weights would bring the direction back into a search, as would an update.
    return model.documents._replace(vectors=vectors, counts=None, weights=None)


def _in_batches(vectors: Floats, direction: Floats, scale: Floats | np.float32) -> Floats:
    result = np.empty_like(vectors)
    for start in range(0, len(vectors), _ROWS_PER_BATCH):
        rows = slice(start, start + _ROWS_PER_BATCH)
        result[rows] = without_direction(vectors[rows] * scale, direction) / scale
    return result


def bias_direction(vectors: Floats, pairs: Sequence[tuple[int, int]]) -> Floats:
    """The first principal component of the pairs' words, after centring each pair on its mean."""
    first, second = np.array(pairs, np.intp).reshape(-1, 2).T
    differences = vectors[first].astype(np.float64) - vectors[second]
    if not differences.any():
        raise DataError("No pair in 'definitional' is left to give a direction. Add some.")
    _, singular, components = np.linalg.svd(differences, full_matrices=False)
    share = singular[0] ** 2 / (singular**2).sum()
    log.info(f"The direction holds {share:.0%} of the variance of {len(pairs)} definitional pairs.")
    direction: Floats = components[0]
    return direction


def direct_bias(unit_vectors: Floats, direction: Floats) -> float:
    """The mean of |cos(w, direction)|, rounded to the six places that float32 holds."""
    return round(float(np.abs(unit_vectors @ direction).mean()), 6)


def without_direction(vectors: Floats, direction: Floats) -> Floats:
    """A vector that lay along the direction becomes zero, since only rounding error is left."""
    rest: Floats = vectors - np.outer(vectors @ direction, direction)
    rest[np.linalg.norm(rest, axis=1) < 1e-6 * np.linalg.norm(vectors, axis=1)] = 0
    return rest


def equalise(vectors: Floats, direction: Floats) -> Floats:
    """Unit vectors that differ only in their side of the direction: ν ± √(1 − |ν|²)·direction."""
    along = vectors @ direction
    common = vectors.mean(axis=0, dtype=np.float64) - along.mean() * direction
    sides = np.where(along >= along.mean(), 1, -1)
    equal: Floats = common + np.outer(sides * np.sqrt(max(0, 1 - common @ common)), direction)
    return equal


def _pairs_in_other_cases(model: Model, pairs: Sequence[tuple[str, str]]) -> list[tuple[int, int]]:
    """The rows of each pair in lower, Title and UPPER case, which the paper's code equalises too.

    A form counts only if the model has both words in exactly that spelling. `Model.find` would
    fall back on lower case, and so pair `KING` with `queen` where `QUEEN` is missing.
    """
    index = model.vocabulary.index
    forms = ((case(a), case(b)) for a, b in pairs for case in (str.lower, str.title, str.upper))
    rows = ((index[a], index[b]) for a, b in forms if a != b and a in index and b in index)
    return [pair for pair in rows if all(map(model.has_vector, pair))]


def _equality_sets(pairs: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Join pairs that share a word, as his/her and him/her do.

    If they were equalised one after the other, the second would undo the first.
    """
    set_of: dict[int, frozenset[int]] = {}
    for pair in pairs:
        joined = frozenset(pair).union(*(set_of.get(row, ()) for row in pair))
        set_of.update(dict.fromkeys(joined, joined))
    return sorted(map(sorted, set(set_of.values())))


def _rows_to_keep(named: NamedModel, keep: Sequence[str]) -> set[int]:
    """Published lists have hundreds of words that a model lacks, so the warning names a few."""
    found = {word: named.find(word) for word in keep}
    if missing := [word for word, row in found.items() if row is None]:
        some = some_of(missing, 10)
        log.warning(f"{named.name} lacks {len(missing):,} of the words in 'keep': {some}.")
    return {row for row in found.values() if row is not None}
