"""`WordVectors`, the small public face of a model."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from w2v_cli.arrays import Floats, Matrix
from w2v_cli.errors import OptionError
from w2v_cli.formats.models import load_model, save_model
from w2v_cli.model.model import Model
from w2v_cli.model.queries import SCORERS, Method, Query, by_context, by_cosine, rank
from w2v_cli.model.summary import describe

PathLike: TypeAlias = str | os.PathLike[str]


class WordVectors:
    """A model, as `train`, `tfidf`, `ppmi` and `load` return it. Do not construct one yourself.

    A word is tried as typed, and then as the model's corpus would have had it.
    """

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def words(self) -> list[str]:
        """Most frequent first."""
        return list(self._model.words)

    @property
    def vectors(self) -> Matrix:
        """float32, words × dim: a read-only NumPy array, or a SciPy CSR array."""
        return self._model.storage.exposed()

    def __len__(self) -> int:
        return len(self._model.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self._model.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._model.find(word) is not None

    def __getitem__(self, word: str) -> Floats:
        vector: Floats = self._model.storage.take([self._row(word)]).array()[0]
        return vector

    def __repr__(self) -> str:
        return f"<WordVectors: {self._model.facts.kind}, {len(self):,} words × {self._model.dim:,}>"

    def similar(
        self,
        word: str,
        top: int | None = 10,
        *,
        plus: Sequence[str] = (),
        minus: Sequence[str] = (),
        contexts: bool = False,
    ) -> list[tuple[str, float]]:
        """The nearest words and their cosines; with `contexts`, the likeliest contexts."""
        if contexts and (plus or minus):
            raise OptionError("contexts takes a single word, so leave out plus and minus.")
        query = Query((self._row(word), *self._rows(plus)), self._rows(minus))
        scorer = by_context if contexts else by_cosine
        return next(rank(self._model, [query], checked_top(top), scorer, keep_inputs=contexts))

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two words."""
        query = Query((self._row(first),))
        return next(rank(self._model, [query], 1, only=self._row(second)))[0][1]

    def analogy(
        self,
        a: str,
        b: str,
        c: str,
        top: int | None = 10,
        *,
        method: Method = "add",
        keep_inputs: bool = False,
    ) -> list[tuple[str, float]]:
        """The words nearest to a − b + c, on unit vectors."""
        if method not in SCORERS:
            raise OptionError(f"method must be 'add' or 'mul', not {method!r}.")
        query = Query(self._rows([a, c]), self._rows([b]))
        return next(rank(self._model, [query], checked_top(top), SCORERS[method], keep_inputs))

    def info(self) -> dict[str, Any]:
        """What the model is, and the options that made it."""
        return describe(self._model)

    def save(self, path: PathLike) -> None:
        """Write the model, in the format that the extension names. A failure harms no file."""
        save_model(self._model, Path(path))

    def _row(self, word: str) -> int:
        if not isinstance(word, str):
            raise OptionError(f"A word must be a string, not {word!r:.40}.")
        return self._model.row(word)

    def _rows(self, words: Sequence[str]) -> tuple[int, ...]:
        return tuple(map(self._row, [words] if isinstance(words, str) else words))


def load(path: PathLike, *, encoding: str = "utf-8") -> WordVectors:
    """Open a model, or a word2vec, GloVe or fastText vector file."""
    return WordVectors(load_model(Path(path), encoding))


def model_of(vectors: WordVectors | PathLike) -> Model:
    """The model behind an argument that may also be a path."""
    return vectors._model if isinstance(vectors, WordVectors) else load_model(Path(vectors))


def checked_top(top: int | None) -> int | None:
    if top is not None and (not hasattr(top, "__index__") or top < 0):
        raise OptionError(f"top must be a whole number from 0 up, or None for all; not {top!r}.")
    return top
