"""Files of format version 1 must open for ever. Never make them again.

They came from `w2v tfidf --stem english` and `w2v ppmi --window 2` on LINES, each also with
`--svd 3`.
"""

import numpy as np
import pytest
from support import FIXTURES, assert_holds_all_of

from w2v_cli import ppmi, search, tfidf
from w2v_cli.jobs.inputs import model_of
from w2v_cli.model.matrices import as_array
from w2v_cli.vectors import load

LINES = "the cat chased the mice\nthe dog chased cats\nmice like cheese\ncafé crème and cheese\n"
MADE = {
    "tfidf": (tfidf, {"stem": "english"}),
    "tfidf-svd": (tfidf, {"stem": "english", "svd": 3}),
    "ppmi": (ppmi, {"window": 2}),
    "ppmi-svd": (ppmi, {"window": 2, "svd": 3}),
}


@pytest.mark.parametrize("name", MADE)
def test_an_old_file_opens_whole_and_answers_as_a_new_model_does(name, tmp_path):
    path, (make, options) = FIXTURES / "v1" / f"{name}.npz", MADE[name]
    (tmp_path / "lines.txt").write_text(LINES, encoding="utf-8")
    old, new = load(path), make(tmp_path / "lines.txt", **options)
    assert old.words == new.words
    assert old.info().items() <= (new.info() | {"tokenizer_version": 1, "context": "lines"}).items()
    rows, new_rows = (as_array(model_of(model).storage.matrix) for model in (old, new))
    np.testing.assert_allclose(rows @ rows.T, new_rows @ new_rows.T, atol=1e-4)
    if make is tfidf:
        # An old latent index has no exact scores to mix in.
        asked = {"like": "1"} if "svd" in options else {"query": "Chasing cats"}
        expected = dict(row[:2] for row in search(new, top=None, **asked))
        found = dict(row[:2] for row in search(old, top=None, **asked))
        assert found == pytest.approx(expected, abs=1e-4)
        assert search(old, "Chasing cats")[0].document in "12"

    old.save(tmp_path / "again.npz")
    assert_holds_all_of(tmp_path / "again.npz", path)
