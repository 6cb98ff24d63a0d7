import math

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy import stats
from support import ROOT, make_model

from w2v_cli.base.errors import OptionError
from w2v_cli.evaluation import analogies
from w2v_cli.evaluation import scores as evaluation
from w2v_cli.evaluation.benchmarks.rated_pairs import read_pairs_in_context
from w2v_cli.evaluation.evaluate import evaluate
from w2v_cli.model.matrices import as_array
from w2v_cli.model.neighbours import SCORERS, Query, rank
from w2v_cli.model.word_lists import SharedWords
from w2v_cli.vectors import WordVectors

ROYALS = {
    "man": [1, 0, 0],
    "woman": [1, 1, 0],
    "king": [1, 0, 1],
    "queen": [1, 1.2, 1],
    "cat": [-1, 0, 0],
    "empress": [1, 1, 1],
}


def random_model(words=60, sparse=False):
    vectors = np.random.default_rng(0).normal(size=(words, 8))
    return make_model({f"w{number}": row for number, row in enumerate(vectors)}, sparse=sparse)


@pytest.fixture
def score(tmp_path):
    def run(models, text, **options):
        (tmp_path / "set.txt").write_text(text)
        return evaluate([WordVectors(m) for m in models], tmp_path / "set.txt", **options)

    return run


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("method", ["add", "mul"])
def test_analogies_get_the_answers_of_the_analogy_command(method, sparse, monkeypatch):
    monkeypatch.setattr(analogies, "_COSINES_PER_BATCH", 400)
    model = random_model(sparse=sparse)
    questions = np.random.default_rng(1).integers([4, 4, 60], size=(200, 3))
    queries = [Query((b, c), (a,)) for a, b, c in questions.tolist()]
    expected = [ranking[0][0] for ranking in rank(model, queries, 1, SCORERS[method])]
    answers = analogies.solve(model, questions, np.arange(60), np.arange(60), method)
    assert [model.words[row] for row in answers] == expected


@pytest.mark.parametrize("sparse", [False, True])
def test_pairs_are_scored_by_spearman_on_those_covered(score, sparse):
    vectors = random_model().storage.matrix
    ratings = np.random.default_rng(2).integers(10, size=30)
    lines = [f"W{n},w{n + 30},{rating}\n" for n, rating in enumerate(ratings)]
    (row,) = score([random_model(sparse=sparse)], "".join(lines) + "w1,unknown,3\n")
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    expected = stats.spearmanr((units[:30] * units[30:]).sum(axis=1), ratings).statistic
    assert row[:6] == ("set.txt", "all", "spearman", pytest.approx(expected), 30, 31)
    assert row.low < row.score < row.high


@pytest.mark.parametrize("limit", [25, 60])
def test_analogies_treat_case_as_gensim_does(score, tmp_path, limit):
    chance = np.random.default_rng(3)
    words = [f"{start}{n}" for n in range(15) for start in ("ab", "Ab", "AB")]
    words = chance.permutation(words)[:35].tolist()
    vectors = chance.normal(size=(35, 8))
    asked = (chance.choice(15, 4, replace=False) for _ in range(600))
    text = ": s\n" + "".join("ab{} Ab{} AB{} ab{}\n".format(*numbers) for numbers in asked)
    model = make_model(dict(zip(words, vectors, strict=True)))
    rows = score([model], text, limit=limit)[-1:] + score([model, model], text, limit=limit)[-2:]
    peer = KeyedVectors(8)
    peer.add_vectors(words, vectors)
    expected, sections = peer.evaluate_word_analogies(tmp_path / "set.txt", restrict_vocab=limit)
    covered = len(sections[-1]["correct"] + sections[-1]["incorrect"])
    assert [(row.score, row.covered) for row in rows] == [(expected, covered)] * 3


def test_sections_and_the_limit(score):
    text = ": family\nman woman king queen\nman woman king empress\n: gram1\nman woman king cat\n"
    rows = score([make_model(ROYALS)], text, limit=5)
    assert [(row.section, row.score, row.covered, row.total) for row in rows] == [
        ("family", 1, 1, 2),
        ("gram1", 0, 1, 1),
        ("semantic", 1, 1, 2),
        ("syntactic", 0, 1, 1),
        ("all", 0.5, 2, 3),
    ]
    assert score([make_model(ROYALS)], text, limit=None)[0].covered == 2


def test_models_are_compared_on_shared_questions_and_shared_candidates(score):
    large = make_model({**ROYALS, "empress": [0.3, 0.7, 0.7]})
    small = make_model({word: ROYALS[word] for word in ["queen", "king", "woman", "man", "cat"]})
    text = "man woman king queen\nman woman empress cat\n"
    assert score([large], text)[-1][3:6] == (0, 2, 2)
    rows = score([large, small], text)
    assert [(row.model, *row[3:6]) for row in rows] == [("1", 1, 1, 2), ("2", 1, 1, 2)]


def test_a_word_is_tried_as_typed_before_lower_case(score):
    model = make_model({"turkey": [0, 1], "Turkey": [1, 0], "greece": [1, 0.1], "hen": [0.1, 1]})
    text = "Turkey,Greece,9\nturkey,Greece,1\nTURKEY,hen,9\nTurkey,hen,1\n"
    assert score([model], text)[0].score == pytest.approx(1)


@pytest.mark.parametrize("sparse", [False, True])
def test_synonyms_need_every_choice_and_a_tie_is_wrong(score, sparse):
    vectors = dict(zip("pqrst", np.eye(5), strict=True)) | {"u": [1, 1, 0, 0, 0]}
    model = make_model(vectors, sparse=sparse)
    (row,) = score([model], "p u r s t\np r u s t\np q r s t\np u r s unknown\n")
    assert row[2:6] == ("accuracy", pytest.approx(1 / 3), 3, 4)


@pytest.mark.parametrize("sparse", [False, True])
def test_contexts_tell_senses_apart(score, sparse):
    vectors = {"the": [1, 1], "bank": [1, 1], "river": [1, 0], "money": [0, 1]}
    model = make_model(vectors, sparse=sparse)
    line = "1\tbank\tn\triver\tn\tthe {} <b> bank </b> .\tthe <b> river </b>\t{}\t0\n"
    rows = score([model], line.format("river", 9) + line.format("money", 1))
    assert [row.section for row in rows] == ["with-contexts", "without-contexts", "all"]
    assert rows[0].score == pytest.approx(1)
    assert math.isnan(rows[1].score)


@pytest.mark.parametrize(
    "text",
    ["x,y,1\n", "w x y z\n", "v w x y z\n", "1\tx\tn\ty\tn\t<b> x </b>\t<b> y </b>\t3\n"],
)
@pytest.mark.parametrize("sparse", [False, True])
def test_nothing_covered_is_no_score_and_a_warning(score, text, sparse, caplog):
    row = score([random_model(sparse=sparse)], text)[-1]
    assert math.isnan(row.score) and (row.covered, row.total) == (0, 1)
    assert "only 0 of 1" in caplog.text


def test_wrong_arguments():
    with pytest.raises(OptionError, match="method"):
        evaluate("model.npz", "pairs.csv", methd="mul")
    with pytest.raises(OptionError, match="benchmark file"):
        evaluate("model.npz")
    with pytest.raises(OptionError, match="one model"):
        evaluate([], ROOT / "configs" / "eval" / "synonyms.csv")


def test_googlenews_scores_are_gensims(data, googlenews):
    files = ["wordsim353.tsv", "simlex999-original.txt", "questions-words.txt"]
    example = ROOT / "configs" / "eval" / "synonyms.csv"
    rows = evaluate(googlenews, *(data / "eval" / file for file in files), example)
    wordsim, simlex, google, synonyms = (row for row in rows if row.section == "all")
    assert (wordsim.score, wordsim.covered) == (pytest.approx(0.688272, abs=1e-5), 318)
    assert (simlex.score, simlex.covered) == (pytest.approx(0.444287, abs=1e-5), 982)
    assert google[3:6] == (6372 / 8740, 8740, 19544)
    assert synonyms.score > 0.9 and synonyms.total == 40


@pytest.mark.parametrize("sparse", [False, True])
def test_a_context_is_ten_words_a_side_weighted_by_log_rank(sparse):
    model = random_model(sparse=sparse)
    units = [vector / np.linalg.norm(vector) for vector in as_array(model.storage.matrix)]

    def in_context(word, nearby):
        topic = sum(math.log(row + 1) * units[row] for row in nearby)
        vector = units[word] + topic / np.linalg.norm(topic)
        return vector / np.linalg.norm(vector)

    def text(rows):
        return " ".join(f"w{row}" for row in rows)

    passages = f"{text(range(12))} <b> w20 </b> {text(range(30, 42))}\tw0 x w1 <b> w21 </b> w55 w55"
    (pair,) = read_pairs_in_context([f"1\tw20\tn\tw21\tn\t{passages}\t1\n"], "scws.txt")
    found = evaluation._cosine_in_context(SharedWords([model]), 0, pair)
    expected = in_context(20, [*range(2, 12), *range(30, 40)]) @ in_context(21, [0, 1, 55, 55])
    assert found == pytest.approx(expected, abs=1e-6)


def test_a_perfect_score_on_few_questions_has_a_wide_interval(score):
    (row,) = score([make_model(ROYALS)], "man woman king queen\n", limit=5)
    assert (row.low, row.score, row.high) == pytest.approx((1 / (1 + 1.96**2), 1, 1), abs=1e-4)


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("method", ["add", "mul"])
def test_a_zero_vector_answers_no_analogy(score, method, sparse):
    vectors = {"p": [1, 0], "q": [0, 1], "r": [0.1, 1], "zero": [0, 0], "worst": [0.5, -1]}
    model = make_model(vectors, sparse=sparse)
    assert score([model], "p q r worst\n", method=method)[-1].score == 1


@pytest.mark.parametrize(
    "text",
    [
        "man,king,1\nman,zero,2\n",
        "man woman king queen\nman woman zero queen\n",
        "man woman king queen cat\nman woman king queen zero\n",
    ],
)
def test_a_zero_vector_is_not_covered(score, text):
    zero, whole = (make_model(ROYALS | {"zero": [value] * 3}) for value in (0, 1))
    for models in ([zero], [whole, zero]):
        assert score(models, text)[-1][4:6] == (1, 2)
