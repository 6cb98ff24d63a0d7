"""Documents in topics: their keywords and their typical documents."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints, Matrix
from w2v_cli.base.messages import flag
from w2v_cli.embedding.means import sif_weights
from w2v_cli.embedding.texts import Texts
from w2v_cli.jobs.results import Listing
from w2v_cli.matching.quoting import opening
from w2v_cli.model.columns import TEXT
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import best
from w2v_cli.statistics.kmeans import Clustering

_KEYWORDS, _PASSAGE = 8, 200
_ROUNDS, _WORDS_WORTH = 20, 6
_FEWEST_EACH, _MOST_CELLS = 50, 20_000_000
"""Small topics have too few words to learn from, and documents × topics must fit in memory."""


class Occurrences(NamedTuple):
    """Which documents have which words."""

    words: Array
    matrix: Matrix
    """documents × words, with a 1 where the document has the word.

    A long one has nearly every word, so it gives the chance that a short passage of it would.
    """
    weights: Floats
    """Lower for a very common word, and 0 for a number."""

    @classmethod
    def of(cls, texts: Texts, rows: Sequence[int]) -> "Occurrences":
        from scipy.sparse import csr_array

        words, places = np.unique(np.array(texts.terms, object), return_inverse=True)
        ids = texts.ids.read(0, texts.ids.size)
        bounds = np.append(0, np.cumsum(ids >= 0))[np.append(0, texts.ends)]
        ids = places.astype(np.int32)[ids[ids >= 0]]
        matrix = csr_array((np.ones(len(ids), "f4"), ids, bounds), (len(bounds) - 1, len(words)))[
            rows
        ]
        weights = sif_weights(matrix.sum(axis=0)) * [*map(_can_name, words)]
        matrix.sum_duplicates()
        lengths = matrix.sum(axis=1).repeat(np.diff(matrix.indptr))
        matrix.data = np.minimum(1, matrix.data * _PASSAGE / lengths)
        return cls(words, matrix, np.sqrt(weights))

    def sharpened(self, labels: Ints) -> Ints:
        """The labels after some rounds of naive Bayes, trained by EM (Nigam et al. 2000).

        Vectors blur names and rare words, and these often settle a document's topic. A text's words
        are not independent, so together they count only as much as a few would.
        """
        topics, matrix = labels.max() + 1, self.matrix[:, (self.matrix > 0).sum(axis=0) >= 3]
        if not _FEWEST_EACH * topics <= len(labels) <= _MOST_CELLS / topics or not matrix.nnz:
            return labels
        shares, lengths = np.eye(topics, dtype="f4")[labels], matrix.sum(axis=1)[:, None]
        for _ in range(_ROUNDS):
            counts = matrix.T @ shares + np.float32(0.1)
            fits = matrix @ np.log(counts / counts.sum(axis=0)) / (lengths / _WORDS_WORTH).clip(1)
            shares = np.exp(fits - fits.max(axis=1, keepdims=True))
            shares /= shares.sum(axis=1, keepdims=True)
        found = np.where(lengths[:, 0] > 0, shares.argmax(axis=1), labels)
        return found if len(np.unique(found)) == topics else labels

    def keywords(self, clustering: Clustering) -> Iterator[list[str]]:
        """Words in a share p of a topic's documents and q of the others, by p^0.7 log(p / q)."""
        total, everywhere = self.matrix.shape[0], self.matrix.sum(axis=0)
        for members in clustering.members():
            own, size = self.matrix[members].sum(axis=0), len(members)
            ratios = (own + 0.5) / (size + 1) / ((everywhere - own + 0.5) / (total - size + 1))
            order = best(scores := self.weights * own**0.7 * np.log(ratios), _KEYWORDS)
            yield self.words[order[scores[order] > 0]].tolist()


class Topics(NamedTuple):
    documents: Model
    rows: Ints
    """The documents that were sorted."""
    clustering: Clustering

    def passages(self, top: int | None) -> Listing:
        """A text that is there twice is quoted once."""
        texts, rows = self.documents.columns.needed(TEXT, flag.passages), []
        for topic, members in enumerate(self.clustering.members(), 1):
            seen: set[str] = set()
            for member in members.tolist():
                if len(seen) == top:
                    break
                if (text := opening(texts[row := int(self.rows[member])])) not in seen:
                    seen.add(text)
                    score = float(self.clustering.scores[member])
                    rows.append((topic, self.documents.words[row], score, text))
        return Listing(("cluster", "document", "score", "text"), rows)

    def by_document(self, keep: Sequence[str], listed: Sequence[int]) -> Listing:
        """A document with no known word has no topic."""
        labels, scores = (self.clustering.labels + 1).tolist(), self.clustering.scores.tolist()
        found = dict(zip(self.rows.tolist(), zip(labels, scores, strict=True), strict=True))
        rows = [(self.documents.words[row], *found.get(row, (None, None))) for row in listed]
        listing = Listing(own := ("document", "cluster", "score"), rows)
        columns = [self.documents.columns.needed(name, flag.keep).values(listed) for name in keep]
        names = [f"{name}_kept" if name in own else name for name in keep]
        return listing.with_columns(names, zip(*columns, strict=True))


def _can_name(word: str) -> bool:
    """No number does, nor the end of a word such as `we've`."""
    return any(map(str.isalpha, word)) and not (word.isascii() and len(word) < 3)
