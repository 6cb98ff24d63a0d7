"""The single runs behind a model that is their mean."""

import functools
from dataclasses import dataclass

import numpy as np

from w2v_cli.arrays import Floats
from w2v_cli.model.quantised import Quantised
from w2v_cli.model.storage import Storage


@dataclass(frozen=True, eq=False)
class Runs:
    vectors: Floats
    """float16, runs × words × dim: unit vectors, rotated into the mean's space.

    A word that a run never trained has a zero vector there.
    """

    def __len__(self) -> int:
        return len(self.vectors)

    @functools.cached_property
    def storages(self) -> list[Storage]:
        return [Quantised(run, np.ones(len(run), np.float32)) for run in self.vectors]

    def first(self, words: int) -> "Runs":
        return Runs(self.vectors[:, :words])
