"""A scikit-learn transformer. Only importing this module imports scikit-learn."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.documents.embed import EmbedOptions, TextsLike, in_memory
from w2v_cli.embedding.documents import report_empty
from w2v_cli.embedding.means import Weighting, few_vectors, fit_embedding, vectors_of
from w2v_cli.embedding.texts import read_memory, rules_of
from w2v_cli.jobs.inputs import LoadedModel, ModelLike, model_of, word_model
from w2v_cli.model.formats.members import embedding_members, members_of
from w2v_cli.model.formats.npz import embedding_from, model_from
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.vectors import WordVectors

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
        if not hasattr(self, "embedding_"):  # scikit-learn's check takes longer than a text does
            check_is_fitted(self)
        model = model_of(self.model_)
        if (few := few_vectors(X, model, TextOptions.of({}), self.embedding_)) is not None:
            return few
        with read_memory(in_memory(X), rules_of(model, TextOptions())) as texts:
            return vectors_of(texts, model, self.embedding_)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        return np.array(
            [f"documentvectorizer{n}" for n in range(model_of(self.model_).dim)], object
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """Like a model, what was fitted is pickled as the model file has it."""
        state = dict(super().__getstate__())
        if "embedding_" in state:
            state["embedding_"] = embedding_members(self.embedding_)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("rules_", None):  # an old pickle, which holds the inner objects themselves
            state["model_"] = WordVectors(model_from(members_of(state["model_"])))
        elif "embedding_" in state:
            state["embedding_"] = embedding_from(state["embedding_"], model_of(state["model_"]).dim)
        super().__setstate__(state)

    def _fit(self, X: TextsLike) -> Floats:
        options = EmbedOptions(weighting=self.weighting, whiten=bool(self.whiten))
        model = word_model(self.model)
        with read_memory(in_memory(X), rules_of(model, TextOptions())) as texts:
            embedding, vectors = fit_embedding(model, texts, options.weighting, options.whiten)
        report_empty(vectors, range(1, len(vectors) + 1))
        self.model_ = self.model if isinstance(self.model, LoadedModel) else WordVectors(model)
        self.embedding_ = embedding
        return vectors
