"""How far words moved between models of different periods, or differ between groups.

Procrustes is from Hamilton, Leskovec and Jurafsky 2016, "Diachronic word embeddings reveal
statistical laws of semantic change", and the neighbourhood measure from their "Cultural shift or
linguistic drift?" of the same year.
"""

import functools
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.base.threads import ordered_map, single_threaded, usable_cores
from w2v_cli.model.matrices import best_rotation, products, unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import batches, best, best_of_rows
from w2v_cli.model.storage import NotDenseError
from w2v_cli.model.word_lists import NamedModel, warn_of_teachers
from w2v_cli.statistics.chance import Chance, can_test, reference_words

Measure: TypeAlias = Literal["procrustes", "neighbors"]
NEIGHBORHOOD = 25
LANDMARKS = 10_000
"""The neighbourhood measure seeks neighbours only among this many frequent shared words, the
landmarks. Comparing every word with every other would take too long."""
_ROWS_PER_BATCH = 1 << 14
_MOST_THREADS = 16  # each holds a batch of scores
_OPTIONS_THAT_MUST_AGREE = ("arch", "window", "neg", "epochs", "lr", "sample", "center", "context")
"""The options that change a model's vectors enough to be mistaken for change in the language."""


class Periods:
    """Models of periods or groups, and the words that they share. A period is an index."""

    def __init__(self, named: Sequence[NamedModel], measure: Measure | None, min_count: int):
        self.named = named
        self.models = [period.model for period in named]
        self.min_count = min_count
        self.shared = _shared_rows(named)
        """periods × shared words: each word's row in each model, in the newest model's order."""
        self.measure = _choose_measure(named, measure, self.shared.shape[1])
        warn_of_teachers(named, "meanings")
        _warn_of_other_options(self.models)
        _warn_of_holding(named)
        _warn_of_counts(named, min_count)
        self.frequent = [_frequent(model, min_count) for model in self.models]
        """For each period, whether each of its words reaches the minimum count."""
        enough = [mask[rows] for mask, rows in zip(self.frequent, self.shared, strict=True)]
        self.compared = self.shared[:, np.all(enough, axis=0)]
        """Like `shared`, for the words that are frequent in every period."""
        self.has_p_values = can_test(named, self.compared.shape[1])
        """Whether `p_values` can be had."""
        self._chances: dict[tuple[int, int], Chance] = {}
        self._rotations: dict[tuple[int, int], Floats] = {}

    def change(self, old: int, new: int, rows: Ints) -> Floats:
        """The cosine distance of each word between two periods. `rows` is periods × words."""
        procrustes = self.measure == "procrustes"
        width = self.models[old].dim * 8 if procrustes else self._landmarks.shape[1] * 4
        views = self._aligned if procrustes else self._neighborhoods
        parts = list(batches(range(rows.shape[1]), width))
        # Finding neighbours in the products takes one core, so whole batches are shared out.
        threads = 1 if procrustes else min(usable_cores(), _MOST_THREADS, max(1, len(parts)))
        changes = np.empty(rows.shape[1])
        with single_threaded() if threads > 1 else nullcontext():
            results = ordered_map(lambda part: views(old, new, rows[:, part]), parts, threads)
            for part, pair in zip(parts, results, strict=True):
                changes[part] = _cosine_distances(*pair)
                report_progress(Progress("Comparing", part[-1] + 1, len(changes), "words"))
        return changes.round(6)  # further digits are rounding error, and must not decide ties

    def p_values(self, old: int, new: int, rows: Ints, changes: Floats) -> Floats:
        """How often a word that has not changed would show each of these results of `change`."""
        if (old, new) not in self._chances:
            usual, models = reference_words(self.compared), (self.models[old], self.models[new])
            self._chances[old, new] = Chance(
                models, usual[[old, new]], self.change(old, new, usual)
            )
        return self._chances[old, new].of_distances(rows[[old, new]], changes)

    def neighbors(self, period: int, rows: Ints, top: int) -> list[Ints]:
        """The rows of each word's nearest frequent words, which other periods need not have."""
        if top == 0:
            return [np.empty(0, np.intp)] * len(rows)
        model, frequent = self.models[period], self.frequent[period]
        nearest = []
        for batch in batches(rows.tolist(), len(model.words)):
            cosines = model.storage.cosines(model.unit(batch))
            cosines[:, ~frequent] = 0
            for row, scores in zip(batch, cosines, strict=True):
                found = best(scores, top, exclude=[row])
                nearest.append(found[scores[found] > 0])
        return nearest

    def neighbor_words(self, period: int, rows: Ints, top: int) -> list[tuple[str, ...]]:
        words = self.models[period].words
        return [tuple(words[row] for row in found) for found in self.neighbors(period, rows, top)]

    def coordinates(self, period: int, rows: Sequence[int]) -> Floats:
        """The words' vectors in a space that all periods share.

        Procrustes rotates them into the newest model's space. The neighbourhood measure describes
        each word by its cosines with the landmarks.
        """
        unit = self.models[period].unit(rows)
        if self.measure == "procrustes":
            return np.asarray(unit @ self._rotation(period, len(self.models) - 1))
        return np.asarray(unit_rows(products(unit, self._landmark_vectors[period])))

    def _aligned(self, old: int, new: int, rows: Ints) -> tuple[Floats, Floats]:
        before, after = (self.models[period].unit(rows[period]) for period in (old, new))
        return before @ self._rotation(old, new), after

    def _rotation(self, old: int, new: int) -> Floats:
        if (old, new) not in self._rotations:
            product = np.zeros((self.models[old].dim,) * 2)
            for start in range(0, self.shared.shape[1], _ROWS_PER_BATCH):
                rows = self.shared[:, start : start + _ROWS_PER_BATCH]
                before, after = (self.models[p].unit(rows[p]) for p in (old, new))
                product += before.T @ after
            self._rotations[old, new] = best_rotation(product)
        return self._rotations[old, new]

    def _neighborhoods(self, old: int, new: int, rows: Ints) -> tuple[Floats, Floats]:
        """Each word's cosines with its neighbours, in the old period and in the new.

        Both lists are over the same words: all that are its neighbours in either period.
        """
        size = min(NEIGHBORHOOD, self._landmarks.shape[1] - 1)
        cosines, nearest = [], []
        for period in (old, new):
            scores = products(
                self.models[period].unit(rows[period]), self._landmark_vectors[period]
            )
            places = np.array([self._landmark_places[period].get(row, -1) for row in rows[period]])
            scores[places >= 0, places[places >= 0]] = -np.inf  # no word is its own neighbour
            cosines.append(scores)
            nearest.append(best_of_rows(scores, size))
        either = np.sort(np.hstack(nearest), axis=1)
        once = np.diff(either, axis=1, prepend=-1) != 0  # a neighbour in both counts once
        before, after = (np.take_along_axis(scores, either, axis=1) * once for scores in cosines)
        return before, after

    @functools.cached_property
    def _landmarks(self) -> Ints:
        if self.compared.shape[1] < 3:
            raise self.too_rare()
        # By their ranks in all the models, so that the models' order changes nothing.
        ranks = np.sort(self.compared, axis=0)
        return self.compared[:, np.lexsort(ranks)[:LANDMARKS]]

    @functools.cached_property
    def _landmark_places(self) -> list[dict[int, int]]:
        return [{row: n for n, row in enumerate(rows)} for rows in self._landmarks.tolist()]

    @functools.cached_property
    def _landmark_vectors(self) -> list[Matrix]:
        return [model.unit(rows) for model, rows in zip(self.models, self._landmarks, strict=True)]

    def too_rare(self) -> DataError:
        return DataError(
            f"Only {self.compared.shape[1]} of the {self.shared.shape[1]:,} shared words occur "
            f"{self.min_count} times in every model. Lower {flag.min_count}."
        )


def with_own_counts(period: NamedModel) -> NamedModel:
    """What a model inherited through `--init` is no use of a word in this period."""
    if (counts := period.model.own_counts) is None:
        return period
    vocabulary = replace(period.model.vocabulary, counts=counts)
    return replace(period, model=replace(period.model, vocabulary=vocabulary))


def _cosine_distances(first: Floats, second: Floats) -> Floats:
    """1 − cos for each pair of rows, in a form that keeps its precision near 0."""
    gaps = unit_rows(first) - unit_rows(second)
    distances: Floats = np.einsum("ij,ij->i", gaps, gaps) / 2
    return np.where(first.any(axis=1) == second.any(axis=1), distances, 1)


def _shared_rows(named: Sequence[NamedModel]) -> Ints:
    models = [period.model for period in named]
    words = models[-1].words
    rows = np.array([*(_rows_of(words, model) for model in models[:-1]), np.arange(len(words))])
    usable = [
        (own >= 0) & (m.storage.inverse_norms[own] > 0) for m, own in zip(models, rows, strict=True)
    ]
    shared: Ints = rows[:, np.all(usable, axis=0)]
    if shared.shape[1] < 3:
        raise DataError(
            f"{' and '.join(period.name for period in named)} share {shared.shape[1] or 'no'} "
            "words, and a comparison needs 3. Check that their language, case and tokenizer agree."
        )
    return shared


def _rows_of(words: Sequence[str], model: Model) -> Ints:
    index = model.vocabulary.index
    return np.array([index.get(word, -1) for word in words])


def _frequent(model: Model, min_count: int) -> Ints:
    if model.own_counts is not None:  # here a count of 0 is known to be one
        return np.asarray(model.own_counts >= max(1, min_count))
    counts = model.vocabulary.counts
    return np.asarray((counts >= min_count) | (counts == 0))


def _warn_of_counts(named: Sequence[NamedModel], min_count: int) -> None:
    if min_count > 1 and (names := [p.name for p in named if not p.model.vocabulary.counts.any()]):
        log.info(f"There are no counts in {some_of(names)}, so {flag.min_count} is skipped there.")
    if names := [p.name for p in named if p.model.facts.init and p.model.own_counts is None]:
        log.warning(
            f"The counts of {some_of(names)} include those inherited through {flag.init}, so a "
            "word may seem to occur in a period that lacks it. Train again to keep them apart."
        )


def _warn_of_other_options(models: Sequence[Model]) -> None:
    """Some defaults depend on a corpus's size, so the user may not know that the models differ."""
    values = {
        name: [m.facts.options[name] for m in models if name in m.facts.options]
        for name in _OPTIONS_THAT_MUST_AGREE
    }
    if differing := [
        f"{flag[name]} ({', '.join(map(str, each))})"
        for name, each in values.items()
        if len(set(each)) > 1
    ]:
        log.warning(
            f"The models differ in {' and '.join(differing)}, which will pass for change. "
            "Make them all with the same values."
        )


def _warn_of_holding(named: Sequence[NamedModel]) -> None:
    for each in named:
        if kept := each.model.facts.options.get("keep_old"):
            log.warning(
                f"{each.name} was held back by {flag.keep_old(kept)}, so its words seem to change "
                f"less than they did. To measure change, train it with {flag.keep_old(0)}."
            )


def _choose_measure(named: Sequence[NamedModel], wanted: Measure | None, shared: int) -> Measure:
    if wanted == "neighbors":
        return wanted
    if obstacle := _obstacle_to_procrustes(named):
        if wanted:
            raise DataError(f"{obstacle} Use {flag.measure('neighbors')}.")
        log.warning(f"{obstacle} Using {flag.measure('neighbors')}, whose values are smaller.")
        return "neighbors"
    if shared < 2 * (dim := named[0].model.dim):
        log.warning(
            f"A rotation in {dim} dimensions can hide much of the change in {shared} shared "
            f"words. Try {flag.measure('neighbors')}."
        )
    return "procrustes"


def _obstacle_to_procrustes(named: Sequence[NamedModel]) -> str | None:
    try:
        dims = [p.model.storage.whole(f"Procrustes on {p.name}").shape[1] for p in named]
    except NotDenseError as error:
        return str(error)
    if len(set(dims)) > 1:
        return f"Procrustes needs equal dimensions, not {' and '.join(map(str, dims))}."
    return None
