"""Finding a word that the user typed, and explaining one that is missing."""

import re

import numpy as np
import pytest
from support import make_model

from w2v_cli.base.errors import UnknownWordError
from w2v_cli.model.model import FOREIGN_RULES, Model
from w2v_cli.model.parts import Facts
from w2v_cli.model.storage import Dense
from w2v_cli.reading.corpus.vocabulary import rank_words
from w2v_cli.reading.text.tokens import TextRules


@pytest.mark.parametrize(
    ("rules", "typed", "found"),
    [
        (FOREIGN_RULES, "Paris", "Paris"),
        (FOREIGN_RULES, "PARIS", "paris"),
        (FOREIGN_RULES, "E\u0301te\u0301", "été"),
        (FOREIGN_RULES, "paris,", None),
        (TextRules(), "paris,", "paris"),
        (TextRules(), "İstanbul", "istanbul"),
        (TextRules(keep_case=True), "PARIS", None),
        (TextRules(stem="english"), "Running", "run"),
        (TextRules(phrases=("new_york",)), "New York", "new_york"),
        (FOREIGN_RULES, "New York", "new_york"),
        (TextRules(tokenizer="items"), "new york", None),
    ],
)
def test_a_word_is_tried_as_typed_and_then_as_the_corpus_had_it(rules, typed, found):
    words = ["paris", "Paris", "été", "istanbul", "run", "new_york"]
    model = make_model(dict.fromkeys(words, (1,)), rules=rules)
    assert model.find(typed) == (words.index(found) if found else None)


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("goverment", "Did you mean 'government'?"),
        ("Aardvark", "The corpus lacks it, or min_count=5 dropped it as rare."),
        ("The", "`stopwords` dropped."),
        ("well-being", "as 2 words."),
        ("$government", "read without '$'. Did you mean 'government'?"),
        ("", "'' is not in the model."),
    ],
)
def test_an_unknown_word_is_explained(typed, hint):
    vocabulary, _ = rank_words(["government", "aardvark"], np.array([9, 1]), min_count=5)
    model = Model(
        vocabulary=vocabulary,
        storage=Dense(np.ones((1, 1), "f4")),
        facts=Facts(kind="word2vec", options={"min_count": 5}),
        rules=TextRules(stopwords=("the",)),
    )
    with pytest.raises(UnknownWordError, match=re.escape(hint) + "( `w2v convert --subwords`.*)?$"):
        model.row(typed)


def test_several_words_are_shown_how_to_ask_for_their_sum(w2v, tmp_path):
    (tmp_path / "v.txt").write_text("3 2\nnew 1 0\nyork 0 1\nalbany 1 1\n")
    error = w2v("similar", "new york", "-m", "v.txt", status=1).err
    assert error.endswith("their sum: w2v similar new --plus york\n")
    assert w2v(*error.split("w2v")[-1].split(), "-m", "v.txt").rows[0][:2] == ["albany", "1.000000"]
    assert "--plus" not in w2v("similar", "new delhi", "-m", "v.txt", status=1).err
