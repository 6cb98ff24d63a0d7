"""`Model`: a vocabulary, a storage with a row for each word, and facts about their making."""

import functools
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from w2v_cli.arrays import Floats
from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.errors import UnknownWordError, did_you_mean, some_of
from w2v_cli.model.facts import Contexts, Documents, Facts
from w2v_cli.model.runs import Runs
from w2v_cli.model.storage import Dense, Rows, Storage
from w2v_cli.model.subwords import HashedSubwords, Subwords
from w2v_cli.text.tokens import MAX_TOKEN_LENGTH, TextRules

log = logging.getLogger(__name__)
FOREIGN_RULES = TextRules(tokenizer="whitespace")
"""For another tool's vectors: a query that fails as typed is tried in NFC and lower case."""


def _nothing_to_verify() -> None:
    """A model that was not mapped from a file has no checksums."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Model:
    vocabulary: Vocabulary
    storage: Storage
    facts: Facts
    rules: TextRules = FOREIGN_RULES
    foreign: bool = False
    """Another tool read the text, so `rules` is a guess and the words may have capitals."""
    contexts: Contexts | None = None
    documents: Documents | None = None
    singular_values: Floats | None = None
    subwords: Subwords | None = None
    runs: Runs | None = None
    guesses: dict[str, Floats] = field(default_factory=dict)
    """The vectors of some unseen words, or a caller's own. They have the rows after the
    vocabulary's, so `find` and `take` serve them too. They are never anyone's neighbours."""
    verify: Callable[[], None] = _nothing_to_verify
    """Raises if the file that the arrays are mapped from is damaged. It reads them all, so
    queries skip it. Call it before making another model from this one; `save_model` does."""

    @property
    def words(self) -> list[str]:
        return self.vocabulary.words

    @property
    def dim(self) -> int:
        return self.storage.dim

    def find(self, word: str) -> int | None:
        """The word's row: as typed, or else as the corpus would have had it."""
        index = self.vocabulary.index
        if word in index:
            return index[word]
        if word in self.guesses:
            return self._guessed_rows[word]
        return next((index[form] for form in self._forms(word) if form in index), None)

    def with_guesses(
        self, words: Iterable[str], *, quietly: bool = False, name: str = "the model"
    ) -> "Model":
        """This model, with a row for each unseen word whose spelling says anything of it."""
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
        storages = self.runs.storages if self.runs else []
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
            raise UnknownWordError(self._explain_unknown(word))
        return row

    def has_vector(self, row: int) -> bool:
        """A zero vector points nowhere, so its word has no neighbours and is nobody's."""
        return self.is_guess(row) or bool(self.storage.inverse_norms[row])

    def take(self, rows: Rows) -> Storage:
        if not self.guesses:
            return self.storage.take(rows)
        beyond = np.asarray(rows, np.intp) - len(self.words)
        vectors = self.storage.take(np.where(beyond < 0, rows, 0)).array()
        vectors[beyond >= 0] = self._guessed_vectors[beyond[beyond >= 0]]
        return self.storage.like(vectors)

    def unit(self, rows: Rows) -> Storage:
        """The rows' vectors at length 1."""
        return self.take(rows).unit()

    def as_trained(self, rows: Rows) -> Floats:
        """The rows' vectors with any centring undone. Zero vectors stay zero."""
        if self.contexts is None:
            return self.take(rows).array()
        inputs = self.storage if self.contexts.inputs is None else Dense(self.contexts.inputs)
        vectors = inputs.take(rows).array()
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

    def _is_one_word(self, word: str) -> bool:
        """A stop word, a sentence or mere punctuation was left out for another reason."""
        return len(word) <= MAX_TOKEN_LENGTH and len(self.rules.terms(word)) == 1

    def _forms(self, word: str) -> list[str]:
        terms = self.rules.terms(word)
        return [self.rules.normalise(word), *(terms if len(terms) == 1 else [])]

    def _explain_unknown(self, word: str) -> str:
        forms = self._forms(word)
        message = f"{word[:80]!r} is not in the model."
        if forms[0] in self.rules.stopwords:
            return f"{message} It is a stop word, which --stopwords dropped."
        if any(map(self.vocabulary.was_too_rare, forms)):
            limits = f"--min-count {self.facts.options.get('min_count')}"
            if self.facts.options.get("max_vocab"):
                limits += f" or --max-vocab {self.facts.options['max_vocab']}"
            message += f" It is in the corpus, but {limits} dropped it."
        elif len(terms := self.rules.terms(word)) > 1:
            message += f" The corpus would have it as {len(terms)} words."
        message += did_you_mean(forms[0], self._lookalikes(forms[0]), most=3)
        could_guess = self.storage.has_short_rows and self.rules.tokenizer != "items"
        if self.subwords is None and could_guess and self._is_one_word(word):
            message += " `w2v convert --subwords` lets a model guess unseen words."
        return message

    def _lookalikes(self, word: str) -> list[str]:
        """A quick sieve, since comparing spellings with every word would take a second."""
        start, end = word[:2], word[-2:]
        return [
            other
            for other in self.words[:200_000]
            if abs(len(other) - len(word)) <= 2
            and (other[:2].lower() == start or other.endswith(end) or len(word) < 5)
        ]
