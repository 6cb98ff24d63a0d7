"""`Model`: a vocabulary, a storage with a row for each word, and facts about their making."""

import functools
import os
import shlex
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import ClassVar, TypeVar

import numpy as np

from w2v_cli.base import messages
from w2v_cli.base.arrays import Floats, Ints, Matrix
from w2v_cli.base.errors import DataError, UnknownWordError
from w2v_cli.base.messages import as_flags, did_you_mean, example, flag, log, some_of
from w2v_cli.model.columns import NO_COLUMNS, Columns
from w2v_cli.model.index import Index
from w2v_cli.model.matrices import as_array, held_like, is_sparse, unit_rows
from w2v_cli.model.parts import Contexts, Documents, Facts, Names, Runs, Taught
from w2v_cli.model.quantised import Quantised
from w2v_cli.model.storage import Dense, Rows, Storage, not_dense
from w2v_cli.model.subwords import HashedSubwords, Subwords
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.text.tokens import MAX_TOKEN_LENGTH, TextRules

Derived = TypeVar("Derived")
FOREIGN_RULES = TextRules(tokenizer="whitespace")
"""For another tool's vectors: a query that fails as typed is tried in NFC and lower case."""


class Term(str):
    """A word as a corpus has it. `Model.find` does not reduce it again."""


def _nothing_to_verify() -> None:
    """A model that was not mapped from a file has no checksums."""


def _composed(word: str) -> str:
    return unicodedata.normalize("NFC", word)


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    holds_documents: ClassVar[bool] = False
    """Whether its rows are documents, and its words their names."""

    vocabulary: Vocabulary
    storage: Storage
    facts: Facts
    rules: TextRules = FOREIGN_RULES
    foreign: bool = False
    """Another tool read the text, so `rules` is a guess and the words may have capitals."""
    contexts: Contexts | None = None
    documents: Documents | None = None
    columns: Columns = NO_COLUMNS
    """What its documents keep."""
    singular_values: Floats | None = None
    subwords: Subwords | None = None
    runs: Runs | None = None
    teacher: Taught | None = None
    names: Names | None = None
    given_index: Index | None = None
    """Ask for `index`, which checks that it is of these vectors."""
    own_counts: Ints | None = None
    """After `--init`, the counts in the new text alone. The vocabulary's include the old ones."""
    guesses: dict[str, Floats] = field(default_factory=dict)
    """The vectors of some unseen words, or a caller's own. They have the rows after the
    vocabulary's, so `find` and `take` serve them too. They are never anyone's neighbours."""
    verify: Callable[[], None] = _nothing_to_verify
    """Raises if the file that the arrays are mapped from is damaged. It reads them all, so
    queries skip it. Call it before making another model from this one; `save_model` does."""
    check_file: Callable[[], None] = _nothing_to_verify
    """Raises if that file has been written over. It is quick, so every query calls it."""

    @property
    def words(self) -> list[str]:
        return self.vocabulary.words

    @property
    def dim(self) -> int:
        return int(self.storage.matrix.shape[1])

    @property
    def is_sparse(self) -> bool:
        return is_sparse(self.storage.matrix)

    @property
    def document_names(self) -> list[str]:
        return (
            self.documents.names if self.documents else self.words if self.holds_documents else []
        )

    def derived(self, make: Callable[["Model"], Derived]) -> Derived:
        """`make(self)`, which is kept, since a model never changes. Threads may share it."""
        kept: dict[object, Derived] = self.__dict__.setdefault("_derived", {})
        return kept[make] if make in kept else kept.setdefault(make, make(self))

    def require_dense(self, job: str) -> None:
        if self.is_sparse:
            raise not_dense(job)

    @property
    def lengths_are_weights(self) -> bool:
        """Whether a vector's length says how much its word counts in a text."""
        return self.teacher is not None and not self.teacher.normalised

    @property
    def index(self) -> Index | None:
        index = self.given_index
        return index if index and index.storage is self.storage else None

    def name_of(self, word: str) -> str | None:
        """A guessed item is listed as it was typed, and its name is kept under its normal form."""
        if not self.names:
            return None
        is_known = word in self.vocabulary.index
        return self.names.of.get(word if is_known else self.rules.normalise(word))

    def label(self, word: str) -> str:
        """For a picture. The mark comes first, since a long label loses its end."""
        if (name := self.name_of(word)) is None:
            return word
        return name if word in self.vocabulary.index else f"(guess) {name}"

    @property
    def noun(self) -> str:
        """What its words are, for messages."""
        return "document" if self.holds_documents else "item" if self.rules.of_items else "word"

    def find(self, word: str) -> int | None:
        """The word's row: as typed, or else as the corpus would have had it.

        A stem comes first, since a word may be spelt like another's: `marquis` is `marquise`'s.
        """
        index = self.vocabulary.index
        if self.rules.stem and (stem := self._forms(word)[-1]) in index:
            return index[stem]
        if word in index:
            return index[word]
        if word in self.guesses:
            return self._guessed_rows[word]
        forms = [_composed(word), *self._forms(word)]
        if " " in word and not self.rules.of_items:  # other tools join their phrases too
            forms += ["_".join(form.split()) for form in forms]
        rows = map(self._row_in_any_composition, forms)
        if (row := next((row for row in rows if row is not None), None)) is None:
            named = [] if isinstance(word, Term) else self._ids_named(word)
            return index.get(named[0]) if len(named) == 1 else None
        return row

    def _ids_named(self, name: str) -> list[str]:
        return (
            self.names.ids_by_name.get(" ".join(name.casefold().split()), []) if self.names else []
        )

    def with_guesses(
        self, words: Iterable[str], *, quietly: bool = False, name: str = "the model"
    ) -> "Model":
        """This model, with a row for each unseen word whose name or spelling says something."""
        if self.names and self.names.guessed:
            words, by_name = list(words), self.names.guessed
            forms = {w: self.rules.normalise(w) for w in words if isinstance(w, str)}
            unseen = [w for w in forms if forms[w] in by_name and self.find(w) is None]
            if unseen and not quietly:
                named = some_of([repr(word[:40]) for word in unseen])
                log.warning(f"Not in {name}, so guessed from the name: {named}.")
            if unseen:
                guesses = self.guesses | {word: by_name[forms[word]] for word in unseen}
                return replace(self, guesses=guesses).with_guesses(
                    words, quietly=quietly, name=name
                )
        if self.subwords is None:
            return self
        unseen = [w for w in dict.fromkeys(words) if self.find(w) is None and self._is_one_word(w)]
        if not unseen:
            return self
        spellings = unseen if self._guesses_as_typed else [self._forms(word)[-1] for word in unseen]
        vectors = self.subwords.guess(spellings, self.vocabulary, self.storage)
        guesses = {w: v for w, v in zip(unseen, vectors, strict=True) if v.any()}
        if guesses and not quietly:
            named = some_of([repr(word[:40]) for word in guesses])
            log.warning(f"Not in {name}, so guessed from the spelling: {named}.")
        return replace(self, guesses=self.guesses | guesses)

    @functools.cached_property
    def each_run(self) -> list["Model"]:
        """The single runs, if this model is the mean of several. They share its guesses."""
        ones = np.ones(len(self.words), np.float32)
        storages = [Quantised(run, ones) for run in self.runs.vectors] if self.runs else []
        return [replace(self, storage=each, contexts=None, runs=None) for each in storages]

    def is_guess(self, row: int) -> bool:
        return row >= len(self.words)

    def word(self, row: int) -> str:
        return list(self.guesses)[row - len(self.words)] if self.is_guess(row) else self.words[row]

    def count(self, row: int) -> int:
        """0 where it is unknown."""
        return 0 if self.is_guess(row) else int(self.vocabulary.counts[row])

    def row(self, word: str) -> int:
        """Like `find`, but an unknown word is an error that says why it may be missing."""
        row = self.find(word)
        if row is None:
            explain = functools.partial(self._explain_unknown, word)
            raise UnknownWordError(f"{word[:80]!r} is not in the model.", explain)
        return row

    def has_vector(self, row: int) -> bool:
        """A zero vector points nowhere, so its word has no neighbours and is nobody's."""
        return self.is_guess(row) or bool(self.storage.inverse_norms[row])

    def take(self, rows: Rows) -> Matrix:
        if not self.guesses:
            return self.storage.take(rows)
        beyond = np.asarray(rows, np.intp) - len(self.words)
        vectors = as_array(self.storage.take(np.where(beyond < 0, rows, 0)))
        vectors[beyond >= 0] = self._guessed_vectors[beyond[beyond >= 0]]
        return held_like(self.storage.matrix, vectors)

    def no_contexts(self, needed_by: str) -> DataError:
        cause = "which only a whole model from `train` has"
        cause = f"and a model trained with {flag.teacher} has none" if self.teacher else cause
        return DataError(f"{needed_by} needs output vectors, {cause}.")

    def unit(self, rows: Rows) -> Matrix:
        """The rows' vectors at length 1."""
        return unit_rows(self.take(rows))

    def as_trained(self, rows: Rows) -> Floats:
        """The rows' vectors with any centring undone. Zero vectors stay zero."""
        if self.contexts is None:
            return as_array(self.take(rows))
        inputs = self.storage if self.contexts.inputs is None else Dense(self.contexts.inputs)
        vectors = inputs.take(rows)
        uncentred: Floats = vectors + self.contexts.mean * vectors.any(axis=1, keepdims=True)
        return uncentred

    @functools.cached_property
    def _guesses_as_typed(self) -> bool:
        """fastText does. In other vectors a capital only misleads, unless some word has one."""
        if isinstance(self.subwords, HashedSubwords):
            return True
        return self.foreign and any(word != word.lower() for word in self.words)

    @functools.cached_property
    def _guessed_rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.guesses, len(self.words))}

    @functools.cached_property
    def _guessed_vectors(self) -> Floats:
        return np.array(list(self.guesses.values()))

    @functools.cached_property
    def _decomposed_rows(self) -> dict[str, int]:
        """By their NFC, the words that are not in it, as in a file from macOS. The first wins."""
        rows = reversed(self.vocabulary.index.items())
        return {_composed(w): row for w, row in rows if not unicodedata.is_normalized("NFC", w)}

    def _row_in_any_composition(self, word: str) -> int | None:
        row = self.vocabulary.index.get(word)
        return self._decomposed_rows.get(word) if row is None and not word.isascii() else row

    def _is_one_word(self, word: str) -> bool:
        """A stop word, a sentence or mere punctuation was left out for another reason."""
        if len(word) > MAX_TOKEN_LENGTH or self.rules.lost_sign(word):
            return False
        return len(self.rules.terms(word)) == 1

    def _forms(self, word: str) -> list[str]:
        is_final = isinstance(word, Term) and self.rules.merges_forms
        terms = [] if is_final or self.rules.lost_sign(word) else self.rules.terms(word)
        return [self.rules.normalise(word), *(terms if len(terms) == 1 else [])]

    def _explain_unknown(self, word: str) -> str:
        if ids := self._ids_named(word):
            return f"{word[:80]!r} is the name of {some_of([*map(repr, ids)])}. Ask by the id."
        forms = self._forms(word)
        message = f"{word[:80]!r} is not in the model."
        if mistaken := self._taken_for_a_word(word):
            return f"{message} {mistaken}"
        if self.rules.is_stop_word(forms[0]):
            return f"{message} It is a stop word, which {flag.stopwords} dropped."
        if sign := self.rules.lost_sign(word):
            return f"{message} Its words were read without {sign!r}.{self._offer(forms[0])}"
        if len(terms := self.rules.terms(word)) > 1:
            message += f" The corpus would have it as {len(terms)} words."
            if asking := self._how_to_add(word.split() if self.foreign else terms):
                return f"{message} To ask for their sum: {asking}"
        limits = {name: self.facts.options.get(name) for name in ("min_count", "max_vocab")}
        if len(terms) == 1 and (cuts := {n: v for n, v in limits.items() if v not in (None, 1)}):
            message += f" The corpus lacks it, or {as_flags(cuts)} dropped it as rare."
        message += self._offer(forms[0])
        could_guess = not (self.is_sparse or self.rules.of_items or self.documents)
        if self.subwords is None and could_guess and self._is_one_word(word):
            message += " `w2v convert --subwords` lets a model guess unseen words."
        return message

    def _how_to_add(self, words: list[str]) -> str | None:
        if len(words) > 10 or any(self.find(word) is None for word in words):
            return None
        if not messages.in_shell:
            return f"model.similar({words[0]!r}, plus={words[1:]!r})"
        return "w2v similar " + f" {flag.plus} ".join(map(shlex.quote, words))

    def _taken_for_a_word(self, name: str) -> str | None:
        """What to do instead, if the name is a document's or a file's."""
        typed = shlex.quote(name[:200])
        if self.documents and name in self.documents.names:
            ending = example(f"w2v search --like {typed} -m MODEL")
            return f"It is a document. To find those like it, search with {flag.like}{ending}"
        if "." not in name or not os.path.isfile(name):  # noqa: PTH113 (Path.is_file can raise)
            return None
        if name.endswith((".npz", ".bin", ".vec")):
            return f"It is a file. To open it, name it with {flag.model}{example(f'-m {typed}')}"
        documents = "`w2v search --like` finds similar documents."
        return f"It is a file. `w2v similar - < {typed}` asks for each of its lines. {documents}"

    def _offer(self, word: str) -> str:
        for number in (f"{word}.0", word.removesuffix(".0")):  # pandas writes ids either way
            if number in self.vocabulary.index:
                return f" Did you mean {number!r}?"
        return did_you_mean(word, self._lookalikes(word), most=3)

    def _lookalikes(self, word: str) -> list[str]:
        """A quick sieve, since comparing spellings with every word would take a second."""
        start, end = word[:2], word[-2:]
        return [
            other
            for other in self.words[:200_000]
            if abs(len(other) - len(word)) <= 2
            and (other[:2].lower() == start or other.endswith(end) or len(word) < 5)
        ]
