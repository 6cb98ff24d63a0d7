"""A scikit-learn transformer. Only importing this module imports scikit-learn."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from w2v_cli.api.embed import EmbedOptions, TextsLike, in_memory, report_empty, word_model
from w2v_cli.api.vectors import ModelLike
from w2v_cli.arrays import Array, Floats
from w2v_cli.model.embedding import Weighting, fit_embedding
from w2v_cli.model.texts import read_memory, rules_of
from w2v_cli.text.options import TextOptions

__all__ = ["DocumentVectorizer"]


class DocumentVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns strings or token lists into the vectors that `embed` gives them.

    `model` is a loaded model or a path. What `whiten` and `weighting="tfidf"` learn, they learn
    in `fit`, so nothing leaks from the texts that are only transformed.
    """

    def __init__(
        self, model: ModelLike = "model.npz", *, weighting: Weighting = "sif", whiten: bool = False
    ) -> None:
        self.model = model
        self.weighting = weighting
        self.whiten = whiten

    def fit(self, X: TextsLike, y: object = None) -> Self:
        self._fit(X)
        return self

    def fit_transform(self, X: TextsLike, y: object = None) -> Floats:
        return self._fit(X)

    def transform(self, X: TextsLike) -> Floats:
        check_is_fitted(self)
        with read_memory(in_memory(X), self.rules_) as texts:
            return self.embedding_.of(self.model_, texts)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        return np.array([f"documentvectorizer{n}" for n in range(self.model_.dim)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _fit(self, X: TextsLike) -> Floats:
        options = EmbedOptions.pick({}, weighting=self.weighting, whiten=bool(self.whiten))
        model = word_model(self.model)
        rules = rules_of(model, TextOptions())
        with read_memory(in_memory(X), rules) as texts:
            embedding, vectors = fit_embedding(model, texts, options.weighting, options.whiten)
        report_empty(vectors, range(1, len(vectors) + 1))
        self.model_, self.rules_, self.embedding_ = model, rules, embedding
        return vectors
