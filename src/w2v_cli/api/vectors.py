"""`WordVectors`, the small public face of a model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from w2v_cli.api.answers import AnalogyOptions, SimilarOptions, analogies, checked_word, neighbours
from w2v_cli.api.options import PathLike
from w2v_cli.arrays import Floats, Matrix
from w2v_cli.formats.models import first_words, load_model, save_model
from w2v_cli.model.model import Model
from w2v_cli.model.queries import Method
from w2v_cli.model.subwords import HashedSubwords
from w2v_cli.model.summary import describe
from w2v_cli.options import path_of


class WordVectors:
    """A model, as `train`, `tfidf`, `ppmi` and `load` return it. Do not construct one yourself.

    A word is tried as typed, and then as the model's corpus would have had it. With
    subwords an unseen word gets a guess, though `in`, `len` and `words` stay the vocabulary's.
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
        model, word = self._model, checked_word(word)
        if isinstance(model.subwords, HashedSubwords) and word not in model.vocabulary.index:
            # fastText answers for the very spelling, also where it knows the word in lower case.
            model = replace(model, rules=replace(model.rules, keep_case=True))
        model = model.with_guesses([word])
        vector: Floats = model.take([model.row(word)]).array()[0]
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
        options = SimilarOptions.pick({}, top=top, plus=plus, minus=minus, contexts=bool(contexts))
        return [answer[:2] for answer in neighbours(self._model, [word], options)]

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two words."""
        options = SimilarOptions(to=(checked_word(second),))
        return next(neighbours(self._model, [first], options)).score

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
        options = AnalogyOptions(top=top, method=method, keep_inputs=bool(keep_inputs))
        return [answer[:2] for answer in analogies(self._model, [(a, b, c)], options)]

    def info(self) -> dict[str, Any]:
        """What the model is, and the options that made it."""
        return describe(self._model)

    def save(self, path: PathLike) -> None:
        """Write the model, in the format that the extension names. A failure harms no file."""
        save_model(self._model, path_of(path))


ModelLike: TypeAlias = WordVectors | PathLike


def load(path: PathLike, *, encoding: str = "utf-8") -> WordVectors:
    """Open a model, or a word2vec, GloVe or fastText vector file."""
    return WordVectors(load_model(path_of(path), encoding))


def model_of(given: ModelLike, encoding: str = "utf-8", limit: int | None = None) -> Model:
    """The model behind an argument that may also be a path; or only its first `limit` words."""
    if isinstance(given, WordVectors):
        return first_words(given._model, limit)
    return load_model(path_of(given), encoding, limit=limit)
