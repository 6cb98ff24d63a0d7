"""`WordVectors`, the small public face of a model."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypedDict, Unpack

from w2v_cli.base.arrays import Array, Floats, Ints, Matrix
from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag
from w2v_cli.base.options import is_integer, path_of
from w2v_cli.jobs import notebooks
from w2v_cli.jobs.inputs import LoadedModel, model_of
from w2v_cli.jobs.options import PathLike, Words
from w2v_cli.jobs.results import Listed, Listing, OnError, Rows, Shown
from w2v_cli.model.formats.given_arrays import model_from_arrays
from w2v_cli.model.formats.members import members_of
from w2v_cli.model.formats.models import save_model
from w2v_cli.model.formats.npz import model_from
from w2v_cli.model.lookup import checked_word
from w2v_cli.model.matrices import as_array
from w2v_cli.model.model import Model, Term
from w2v_cli.model.neighbours import Method
from w2v_cli.model.subwords import HashedSubwords
from w2v_cli.queries.analogy import analogy
from w2v_cli.queries.info import describe, summary
from w2v_cli.queries.similar import are_vectors, similar, similarity, with_vectors
from w2v_cli.queries.weights import WeightedWords


class _SimilarKeywords(TypedDict, total=False):
    plus: WeightedWords
    minus: WeightedWords
    to: Words | None
    among: PathLike | Iterable[str] | int | None
    contexts: bool
    next: bool
    min_score: float | None
    odd_one_out: bool
    once: bool
    exact: bool
    all: bool
    on_error: OnError | None


class _ReadOnlyList(list[str]):
    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError("A model's words cannot change. Make a copy: list(model.words).")

    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, ([*self],)


class WordVectors(Shown, LoadedModel):
    """A model, as `train`, `tfidf`, `ppmi` and `load` return it. Do not construct one yourself.

    A word is tried as typed, and then as the model's corpus would have had it. With
    subwords an unseen word gets a guess, though `in`, `len` and `words` stay the vocabulary's.
    A model never changes, so threads may share it. It can be pickled.
    """

    __module__ = "w2v_cli"  # which is all that a pickle then says of the package's layout

    def __init__(self, model: Model, listing: Callable[[], Listing] | None = None) -> None:
        super().__init__(model)
        self._listing = listing
        # The methods give no agreement, so they need not spend time on the single runs.
        self._mean = LoadedModel(replace(model, runs=None) if model.runs else model)

    @functools.cached_property
    def words(self) -> list[str]:
        """Most frequent first. Read-only."""
        return _ReadOnlyList(self._model.words)

    @property
    def vectors(self) -> Matrix:
        """float32, words × dim: a read-only NumPy array, or a SciPy CSR array."""
        if model_of(self).is_sparse:
            return self._model.storage.matrix
        return _read_only(self._model.storage.whole("vectors"))

    @property
    def dim(self) -> int:
        """The length of each vector."""
        return self._model.dim

    @property
    def counts(self) -> Ints:
        """How often the corpus has each of `words`, or 0 where that is unknown. Read-only."""
        return _read_only(self._model.vocabulary.counts)

    def index(self, word: str) -> int:
        """The word's place in `words`, `counts` and `vectors`. A guessed word has none."""
        return self._model.row(self._as_key(word))

    def __len__(self) -> int:
        return len(self._model.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self._model.words)

    def __contains__(self, word: object) -> bool:
        if type(word) is str and word in self._model.vocabulary.index:
            return True
        is_key = isinstance(word, str) or is_integer(word)
        return is_key and self._model.find(checked_word(word)) is not None

    def __getitem__(self, words: str | Iterable[str]) -> Floats:
        """A word's vector, or a matrix with a row for each of several."""
        if type(words) is str and (row := self._model.vocabulary.index.get(words)) is not None:
            self._model.check_file()
            return self._model.storage.row(row)
        if isinstance(words, str | bytes) or not isinstance(words, Iterable):
            vector: Floats = self[[words]][0]
            return vector
        model, words = model_of(self), list(map(self._as_key, words))
        if isinstance(model.subwords, HashedSubwords):
            # fastText answers for the very spelling, also where it knows the word in lower case.
            model = replace(model, rules=replace(model.rules, keep_case=True))
        model = model.with_guesses(words)
        return as_array(model.take([model.row(word) for word in words]))

    def __repr__(self) -> str:
        return f"<WordVectors: {self._model.facts.kind}, {len(self):,} words × {self.dim:,}>"

    def _html(self) -> str:
        listed = self._listing and self._listing()
        table = notebooks.table(listed.columns, listed.rows) if listed else ""
        return notebooks.paragraphs(summary(self._model)) + table

    def similar(
        self,
        word: Words | Floats | Sequence[float] | None = None,
        top: int | None = 10,
        **keywords: Unpack[_SimilarKeywords],
    ) -> Rows:
        """The words nearest to a word or a vector, as `(word, score)` rows.

        It takes every keyword of the function `similar`, such as `plus`, `among` and `to`. For a
        list of words, or with `all`, the rows are the function's too: `(word, score, query)`.
        """
        is_vector = are_vectors(word, self._model)
        if is_vector and len(with_vectors(self._model, word)[1]) != 1:
            raise OptionError("Give one vector. The function `similar` takes many.")
        listing = similar.lazily(self._mean, word, top=top, **keywords)
        is_one = (
            is_vector or isinstance(word, str) or not isinstance(word, Iterable)
        ) and not keywords.get("all")
        return (listing.without("query") if is_one else listing).table()

    def similarity(self, first: Words, second: Words) -> float:
        """The cosine of two words; or of two lists of words, each the sum of its unit vectors."""
        return similarity(model_of(self), first, second)

    def analogy(
        self,
        a: str,
        b: str,
        c: str,
        top: int | None = 10,
        *,
        method: Method = "add",
        keep_inputs: bool = False,
        on_error: OnError | None = None,
    ) -> Rows:
        """The words nearest to a − b + c, on unit vectors. See the function `analogy`."""
        given = {"top": top, "method": method, "keep_inputs": keep_inputs}
        return analogy.lazily(self, a, b, c, on_error=on_error, **given).without("query").table()

    def info(self) -> dict[str, Any]:
        """What the model is, and the options that made it."""
        return describe(self._model)

    def listing(self) -> Listed:
        """The `columns`, and an iterator of the `rows`, that `tfidf` or `ppmi` was asked for."""
        if self._listing is None:
            raise OptionError(
                f"Ask for a listing when you make the model, such as with {flag.top(10)}."
            )
        table = self._listing().table()
        return Listed(table.columns, iter(table), table=table)

    def save(self, path: PathLike) -> None:
        """Write the model, in the format that the extension names. A failure harms no file."""
        save_model(self._model, path_of(path))

    def _as_key(self, word: str) -> str:
        """Each of `words` gives its own row, also a stem that could be stemmed again."""
        word = checked_word(word)
        return Term(word) if word in self._model.vocabulary.index else word

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the members of the model file, so it lasts as long as that format does."""
        self._model.verify()
        listed = self._listing and self._listing()
        return {
            "members": members_of(self._model),
            "listing": listed and (listed.columns, [*listed.rows]),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        listed = state["listing"]
        listing = listed and (lambda: Listing(listed[0], iter(listed[1])))
        WordVectors.__init__(self, model_from(state["members"]), listing)


def load(path: PathLike, *, encoding: str = "utf-8") -> WordVectors:
    """Open a model, or a word2vec, GloVe or fastText vector file; also hf://OWNER/REPO/FILE."""
    return WordVectors(model_of(path, encoding))


def from_arrays(
    words: Iterable[str], vectors: Matrix, counts: Iterable[int] | None = None
) -> WordVectors:
    """A model of these words, in this order. It keeps a float32 copy of the vectors."""
    return WordVectors(model_from_arrays(words, vectors, counts))


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view
