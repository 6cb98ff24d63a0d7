"""Whether a word's score differs between models by more than chance would make it."""

from collections.abc import Mapping, Sequence

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.model.word_lists import NamedModel, SharedWords
from w2v_cli.statistics.chance import Chance, can_test, reference_words
from w2v_cli.statistics.noise import GroupScore
from w2v_cli.statistics.word_groups import Group


def score_changes(
    named: Sequence[NamedModel],
    score: GroupScore,
    groups: Sequence[tuple[Group, Group]],
    words: Sequence[Mapping[str, int]],
) -> list[tuple[float | None, float | None]]:
    """For each word of each model in turn: its change from the first model, and the p-value.

    The list is empty unless the models can be tested.
    """
    models = [each.model for each in named]
    if len(models) < 2 or not any(model.runs for model in models):
        return []
    shared = SharedWords(models).rows(models[0].words)
    shared = shared[:, np.all([len(model.words) for model in models] > shared.T, axis=1)]
    if not can_test(named, shared.shape[1]):
        return []
    usual = reference_words(shared)

    def differences(later: int, rows: Ints) -> Floats:
        before, after = (
            score(own.tolist(), *(group.as_given() for group in groups[number]))[:, 0]
            for number, own in zip((0, later), rows, strict=True)
        )
        return after - before

    changes: list[tuple[float | None, float | None]] = [(None, None)] * len(words[0])
    for later in range(1, len(models)):
        pair, reference = (models[0], models[later]), usual[[0, later]]
        trained = {
            word: (words[0][word], row)
            for word, row in words[later].items()
            if word in words[0] and pair[0].count(words[0][word]) and pair[1].count(row)
        }
        rows = np.array(list(trained.values()), np.intp).reshape(-1, 2).T
        chance, moved = (
            Chance(pair, reference, differences(later, reference)),
            differences(later, rows),
        )
        found = zip(moved.tolist(), chance.of_differences(rows, moved).tolist(), strict=True)
        by_word = dict(zip(trained, found, strict=True))
        changes += [by_word.get(word, (None, None)) for word in words[later]]
    return changes
