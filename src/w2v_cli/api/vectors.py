"""`WordVectors`, the small public face of a model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from w2v_cli.api.answers import AnalogyOptions, SimilarOptions, analogies, neighbours
from w2v_cli.api.asked import checked_word, is_numeric, with_vectors
from w2v_cli.api.options import PathLike
from w2v_cli.arrays import Floats, Ints, Matrix
from w2v_cli.errors import OptionError
from w2v_cli.formats.given_arrays import model_from_arrays
from w2v_cli.formats.models import first_words, load_model, save_model
from w2v_cli.model.model import Model
from w2v_cli.model.queries import Method
from w2v_cli.model.subwords import HashedSubwords
from w2v_cli.model.summary import describe
from w2v_cli.options import path_of


class Neighbour(NamedTuple):
    word: str
    score: float


class WordVectors:
    """A model, as `train`, `tfidf`, `ppmi` and `load` return it. Do not construct one yourself.

    A word is tried as typed, and then as the model's corpus would have had it. With
    subwords an unseen word gets a guess, though `in`, `len` and `words` stay the vocabulary's.
    A model never changes, so threads may share it. It can be pickled.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        # The methods give no agreement, so they need not spend time on the single runs.
        self._mean = replace(model, runs=None) if model.runs else model

    @property
    def words(self) -> list[str]:
        """Most frequent first."""
        return list(self._model.words)

    @property
    def vectors(self) -> Matrix:
        """float32, words × dim: a read-only NumPy array, or a SciPy CSR array."""
        return self._model.storage.exposed()

    @property
    def counts(self) -> Ints:
        """How often the corpus has each of `words`, or 0 where that is unknown. Read-only."""
        counts = self._model.vocabulary.counts.view()
        counts.flags.writeable = False
        return counts

    def index(self, word: str) -> int:
        """The word's place in `words`, `counts` and `vectors`. A guessed word has none."""
        return self._model.row(checked_word(word))

    def __len__(self) -> int:
        return len(self._model.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self._model.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._model.find(word) is not None

    def __getitem__(self, words: str | Iterable[str]) -> Floats:
        """A word's vector, or a matrix with a row for each of several."""
        if isinstance(words, str | bytes) or not isinstance(words, Iterable):
            vector: Floats = self[[words]][0]
            return vector
        model, words = self._model, list(map(checked_word, words))
        if isinstance(model.subwords, HashedSubwords):
            # fastText answers for the very spelling, also where it knows the word in lower case.
            model = replace(model, rules=replace(model.rules, keep_case=True))
        model = model.with_guesses(words)
        return model.take([model.row(word) for word in words]).array()

    def __repr__(self) -> str:
        return f"<WordVectors: {self._model.facts.kind}, {len(self):,} words × {self._model.dim:,}>"

    def similar(
        self,
        word: str | Floats | Sequence[float],
        top: int | None = 10,
        *,
        plus: Sequence[str] = (),
        minus: Sequence[str] = (),
        contexts: bool = False,
    ) -> list[Neighbour]:
        """The words nearest to a word or a vector; with `contexts`, the likeliest contexts."""
        options = SimilarOptions.pick({}, top=top, plus=plus, minus=minus, contexts=bool(contexts))
        model = self._mean
        if is_numeric(word):
            model, words = with_vectors(model, word)
        else:
            words = [checked_word(word)]
        if len(words) != 1:
            raise OptionError("Give one vector. The function `similar` takes many.")
        return [Neighbour(*answer[:2]) for answer in neighbours(model, options)(words)]

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two words."""
        options = SimilarOptions(to=(checked_word(second),))
        return next(neighbours(self._mean, options)([first])).score

    def analogy(
        self,
        a: str,
        b: str,
        c: str,
        top: int | None = 10,
        *,
        method: Method = "add",
        keep_inputs: bool = False,
    ) -> list[Neighbour]:
        """The words nearest to a − b + c, on unit vectors."""
        options = AnalogyOptions(top=top, method=method, keep_inputs=bool(keep_inputs))
        return [Neighbour(*answer[:2]) for answer in analogies(self._model, options)([(a, b, c)])]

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


def from_arrays(
    words: Iterable[str], vectors: Matrix, counts: Iterable[int] | None = None
) -> WordVectors:
    """A model of these words, in this order. It keeps a float32 copy of the vectors."""
    return WordVectors(model_from_arrays(words, vectors, counts))


def model_of(given: ModelLike, encoding: str = "utf-8", limit: int | None = None) -> Model:
    """The model behind an argument that may also be a path; or only its first `limit` words."""
    if isinstance(given, WordVectors):
        return first_words(given._model, limit)
    return load_model(path_of(given), encoding, limit=limit)
