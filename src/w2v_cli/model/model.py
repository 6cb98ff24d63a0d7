"""`Model`: a vocabulary, a storage with a row for each word, and facts about their making."""

from collections.abc import Callable
from dataclasses import dataclass

from w2v_cli.arrays import Floats
from w2v_cli.corpus.vocabulary import Vocabulary
from w2v_cli.errors import UnknownWordError, did_you_mean
from w2v_cli.model.facts import Contexts, Documents, Facts
from w2v_cli.model.storage import Rows, Storage
from w2v_cli.text.tokens import TextRules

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
        return next((index[form] for form in self._forms(word) if form in index), None)

    def row(self, word: str) -> int:
        """Like `find`, but an unknown word is an error that says why it may be missing."""
        row = self.find(word)
        if row is None:
            raise UnknownWordError(self._explain_unknown(word))
        return row

    def has_vector(self, row: int) -> bool:
        """A zero vector points nowhere, so its word has no neighbours and is nobody's."""
        return bool(self.storage.inverse_norms[row])

    def unit(self, rows: Rows) -> Storage:
        """The rows' vectors at length 1."""
        return self.storage.take(rows).unit()

    def as_trained(self, rows: Rows) -> Floats:
        """The rows' vectors with any centring undone. Zero vectors stay zero."""
        vectors = self.storage.take(rows).array()
        if self.contexts is None:
            return vectors
        uncentred: Floats = vectors + self.contexts.mean * vectors.any(axis=1, keepdims=True)
        return uncentred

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
        return message + did_you_mean(forms[0], self._lookalikes(forms[0]), most=3)

    def _lookalikes(self, word: str) -> list[str]:
        """A quick sieve, since comparing spellings with every word would take a second."""
        start, end = word[:2], word[-2:]
        return [
            other
            for other in self.words[:200_000]
            if abs(len(other) - len(word)) <= 2
            and (other[:2].lower() == start or other.endswith(end) or len(word) < 5)
        ]
