import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks
from support import FIXTURES

import w2v_cli
from w2v_cli.sklearn import DocumentVectorizer

PATH = FIXTURES / "v1" / "word2vec.npz"
TEXTS = ["the cat sat", "cat mat", "sat on the mat", "the dog", "dog ball", "the ball"] * 2


class Spelt(DocumentVectorizer):
    """scikit-learn's checks feed numbers. This spells each row as a text, so that they apply."""

    def _fit(self, X):
        return super()._fit(spelt(X))

    def transform(self, X):
        return super().transform(spelt(X))


def spelt(rows):
    words = w2v_cli.load(PATH).words
    return [" ".join(words[int(7 * x) % len(words)] for x in row) for row in np.asarray(rows)]


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_valid_tag_types",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
        "check_set_params",
        "check_dont_overwrite_parameters",
        "check_estimators_overwrite_params",
        "check_estimators_fit_returns_self",
        "check_estimators_pickle",
        "check_fit_check_is_fitted",
        "check_fit_idempotent",
        "check_fit_score_takes_y",
        "check_methods_sample_order_invariance",
        "check_methods_subset_invariance",
        "check_pipeline_consistency",
        "check_transformers_unfitted",
    ],
)
def test_scikit_learns_checks(check):
    getattr(estimator_checks, check)("DocumentVectorizer", Spelt(str(PATH), whiten=True))


@pytest.mark.parametrize("options", [{}, {"whiten": True, "weighting": "tfidf"}])
def test_it_gives_what_embed_does_and_learns_only_in_fit(options):
    vectorizer = clone(DocumentVectorizer(w2v_cli.load(PATH), **options))
    with pytest.raises(NotFittedError):
        vectorizer.transform(TEXTS)
    fitted = pickle.loads(pickle.dumps(vectorizer.fit(TEXTS)))
    expected = w2v_cli.embed(PATH, TEXTS, **options)
    np.testing.assert_allclose(fitted.transform(TEXTS[:2]), expected[:2], atol=1e-4)


def test_it_serves_a_grid_search_and_pandas():
    texts = pd.Series(TEXTS, index=range(100, 112))
    pipeline = make_pipeline(DocumentVectorizer(PATH), LogisticRegression())
    grid = GridSearchCV(pipeline, {"documentvectorizer__whiten": [False, True]}, cv=2)
    assert grid.fit(texts, [0, 0, 0, 1, 1, 1] * 2).best_score_ == 1
    table = DocumentVectorizer(PATH).set_output(transform="pandas").fit_transform(texts)
    assert (table.shape, table.index[0]) == ((12, 4), 100)
    with pytest.raises(w2v_cli.OptionError, match="column of texts"):
        DocumentVectorizer(PATH).fit(texts.to_frame())


def test_nothing_else_imports_scikit_learn():
    code = "import sys; from w2v_cli import *; assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_column_of_texts_is_not_taken_for_token_lists():
    with pytest.raises(w2v_cli.OptionError, match="ravel"):
        DocumentVectorizer(PATH).fit(np.array(TEXTS, object)[:, None])


def test_fitting_reports_texts_with_no_known_word(caplog):
    DocumentVectorizer(PATH).fit(["the cat", "xyzzy"])
    assert "1 of 2 documents: '2'" in caplog.text
