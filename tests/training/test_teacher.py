"""`--teacher`, with a function whose answer to a text is the sum of known word vectors."""

import json
import pickle
import sys

import numpy as np
import pytest
from scipy.sparse import csr_array
from support import FIXTURES, ROOT, assert_holds_all_of

import w2v_cli
from w2v_cli import DataError, OptionError
from w2v_cli.statistics.ridge import Ridge
from w2v_cli.training.teacher import fit

RANDOM = np.random.default_rng(0)
TOPICS, EACH, WIDTH = 6, 40, 32
WORDS = [
    "".join(RANDOM.choice(list("abcdefghijklmnopqrstuvwxyz"), 7)) for _ in range(TOPICS * EACH)
]
WEIGHTS = RANDOM.choice([0.3, 1.0], len(WORDS))
TRUTH = RANDOM.normal(size=(TOPICS, WIDTH)).repeat(EACH, axis=0)
TRUTH += RANDOM.normal(size=TRUTH.shape)
TRUTH -= TRUTH.mean(axis=0)
TRUTH *= (WEIGHTS / np.linalg.norm(TRUTH, axis=1))[:, None]
ROW = {word: row for row, word in enumerate(WORDS)}


def lines(count, mixed=0.3):
    """Each is mostly on one topic."""
    topics = RANDOM.integers(TOPICS, size=(count, 8))
    topics = np.where(RANDOM.random(topics.shape) < mixed, topics, topics[:, :1])
    return np.array(WORDS)[topics * EACH + RANDOM.integers(EACH, size=topics.shape)].tolist()


CORPUS, UNSEEN = lines(3000), [" ".join(line[:3]) for line in lines(200)]
QUICK = {"epochs": 3, "engine": "numpy", "dim": 64}


class Teacher:
    def __init__(self, stops_at=None, truth=TRUTH):
        self.asked, self.calls, self.stops_at, self.truth = [], 0, stops_at, truth

    def __call__(self, texts):
        if (calls := self.calls) == self.stops_at:
            raise KeyboardInterrupt
        self.asked, self.calls = self.asked + texts * (calls > 0), calls + 1
        return [self.truth[[ROW[word] for word in text.split()]].sum(axis=0) for text in texts]


def train(teacher=None, corpus=CORPUS, **options):
    return w2v_cli.train(corpus, teacher=teacher or Teacher(), **QUICK | options)


def cosines(vectors):
    units = np.asarray(vectors) / np.linalg.norm(vectors, axis=1, keepdims=True)
    return (units @ units.T)[np.triu_indices(len(units), 1)]


@pytest.fixture(scope="module")
def model():
    return train()


def test_ridge_is_the_formula():
    design, targets = RANDOM.random((9, 5), np.float32), RANDOM.random((9, 3), np.float32)
    trust = RANDOM.random(9, np.float32)
    expected = np.linalg.solve(design.T * trust @ design + np.eye(5), design.T * trust @ targets)
    assert Ridge(csr_array(design), trust).solve(targets) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("budget", "penalty"), [(100_000, 5), (10_000, 16)])
def test_the_ridge_penalty_is_lower_where_the_teacher_read_every_line(monkeypatch, budget, penalty):
    fit_sums, fitted = fit.fit_sums, []

    def by_formula(vectors, bags, targets):
        def errors(vectors):
            sums = bags @ vectors
            return targets * np.linalg.norm(sums, axis=1, keepdims=True) - sums

        def ridge(x, y, penalty):
            return np.linalg.solve(x.T @ x + penalty * np.eye(x.shape[1]), x.T @ y)

        sums = bags @ vectors
        mapped = vectors + vectors @ ridge(sums, errors(vectors), (sums**2).sum() / len(sums))
        return mapped + ridge(bags, errors(mapped), penalty)

    def checked(vectors, bags, targets, *rest):
        expected = by_formula(vectors.astype(float), bags.toarray(), targets)
        fit_sums(vectors, bags, targets, *rest)
        fitted.append(np.abs(vectors - expected).max())

    monkeypatch.setattr(fit, "fit_sums", checked)
    train(teacher_budget=budget)
    assert fitted == [pytest.approx(0, abs=1e-3)]


def test_sums_give_the_teachers_answers_to_unseen_texts(model, monkeypatch):
    def agreement(vectors):
        return np.corrcoef(cosines(vectors), cosines(Teacher()(UNSEEN)))[0, 1]

    assert agreement(w2v_cli.embed(model, UNSEEN)) > 0.95
    # The corpus's own vectors say something else, so the fit shows best without them.
    monkeypatch.setattr("w2v_cli.training.teacher.fit._OWN_SHARES", {1: 0})
    words_alone = Teacher(truth=TRUTH / WEIGHTS[:, None])(UNSEEN)
    assert 1 - agreement(w2v_cli.embed(train(), UNSEEN)) < (1 - agreement(words_alone)) / 2


def test_a_vectors_length_is_the_weight_that_the_teacher_gives_it(model):
    """A word alone does not show this, since each answer is scaled to length 1."""
    lengths = np.linalg.norm([model[word] for word in WORDS], axis=1)
    assert lengths[WEIGHTS < 1].max() < lengths[WEIGHTS == 1].min()


def test_embed_neither_weighs_nor_whitens_again(model):
    first, second = (model[word] for word in WORDS[:2])
    text = " ".join(WORDS[:2])
    assert w2v_cli.embed(model, [text])[0] == pytest.approx((first + second) / 2, abs=1e-6)
    units = first / np.linalg.norm(first) + second / np.linalg.norm(second)
    by_idf = w2v_cli.embed(model, [text], weighting="tfidf")[0]  # which is 1 for a lone text
    assert by_idf == pytest.approx(units / 2, abs=1e-6)


def test_a_map_leaves_out_the_weights(model):
    words = WORDS[::10]
    units = np.array([model[word] / np.linalg.norm(model[word]) for word in words])
    left, values, _ = np.linalg.svd(units - units.mean(axis=0))
    points = np.array(list(w2v_cli.pca(model, words).points.values()))
    assert abs(points) == pytest.approx(abs(left[:, :2] * values[:2]), abs=1e-4)


def test_the_budget_holds_and_unasked_words_find_their_topic():
    model = train(teacher := Teacher(), teacher_budget=900, epochs=10)
    assert 850 < sum(len(text.split()) + 2 for text in teacher.asked) <= 900
    assert len(set(teacher.asked)) == len(teacher.asked)
    unheard = set(WORDS) - set(" ".join(teacher.asked).split())
    asked = [text for text in teacher.asked if text in ROW]
    assert len(asked) == 100 and len(unheard) > 10
    for word in unheard:
        assert ROW[model.similar(word, 1, among=asked)[0].word] // EACH == ROW[word] // EACH


@pytest.mark.parametrize("resume", [True, False])
def test_no_answer_is_lost_to_ctrl_c(tmp_path, resume):
    train(whole := Teacher(), output=tmp_path / "whole.npz", threads=1)
    with pytest.raises(KeyboardInterrupt):
        train(before := Teacher(stops_at=9), output=tmp_path / "m.npz")
    with (tmp_path / "m.npz.teacher.checkpoint").open("ab") as file:
        file.write(bytes(100))  # as if it had been killed while it wrote
    train(after := Teacher(), output=tmp_path / "m.npz", resume=resume, threads=3)
    assert before.asked and before.asked + after.asked == whole.asked
    assert (tmp_path / "m.npz").read_bytes() == (tmp_path / "whole.npz").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["m.npz", "whole.npz"]


def test_the_answers_outlast_a_stop_in_training(tmp_path):
    def stop(progress):
        if progress.phase == "Training" and progress.done > progress.total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(output=tmp_path / "m.npz", progress=stop)
    resumed = train(after := Teacher(), output=tmp_path / "m.npz", resume=True)
    assert not after.asked and np.array_equal(resumed.vectors, train().vectors)


@pytest.mark.parametrize("other", [{"teacher": Teacher(truth=-TRUTH)}, {"corpus": CORPUS[9:]}])
def test_anothers_answers_are_not_used(tmp_path, other):
    with pytest.raises(KeyboardInterrupt):
        train(Teacher(stops_at=3), output=tmp_path / "m.npz")
    with pytest.raises(OptionError, match="another teacher, text"):
        train(**other, output=tmp_path / "m.npz", resume=True)
    assert np.array_equal(train(**other, output=tmp_path / "m.npz").vectors, train(**other).vectors)


@pytest.mark.parametrize(
    ("teacher", "cause"),
    [
        (lambda texts: np.ones((len(texts), 4)), "the same answer"),
        (lambda texts: np.ones(len(texts)), "a row of numbers for each"),
        (lambda texts: np.ones((1, 4)), "a row of numbers for each"),
        (lambda texts: texts, "must return a matrix"),
        (lambda texts: np.full((len(texts), 4), np.nan), "has NaN"),
        (lambda texts: np.eye(len(texts)), "of one length"),
    ],
)
def test_a_bad_teacher_is_refused(teacher, cause, tmp_path):
    with pytest.raises(DataError, match=cause):
        train(teacher, output=tmp_path / "m.npz")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("options", [{"tokenizer": "items"}, {"runs": 2}, {"init": "m.npz"}])
def test_what_a_teacher_cannot_go_with(options):
    with pytest.raises(OptionError, match="teacher"):
        train(corpus=ROOT / "corpora" / "toy.txt", **options)


def test_phrases_subwords_and_dtype(tmp_path):
    a, b = WORDS[:2]
    (tmp_path / "text.txt").write_text("\n".join(map(" ".join, [*CORPUS[:500], [a, b, a]])))
    (tmp_path / "phrases.txt").write_text(f"{a} {b}\n")
    model = train(
        corpus=tmp_path / "text.txt", phrases=tmp_path / "phrases.txt", subwords=True, dim=None
    )
    assert model.dim == 256 and f"{a}_{b}" in model.words
    w2v_cli.convert(model, tmp_path / "small.npz", dtype="int8", limit=200)
    small, word = w2v_cli.load(tmp_path / "small.npz"), model.words[0]
    assert small.similar(word + "s", 1)[0].word == word and small.info()["teacher"] == "Teacher"
    assert w2v_cli.embed(small, [word])[0] == pytest.approx(model[word], abs=0.005)


def test_it_says_that_it_has_no_output_vectors(model):
    for asking in ({"contexts": True}, {"next": True}):
        with pytest.raises(DataError, match="trained with `teacher` has none"):
            model.similar(WORDS[0], **asking)
    with pytest.raises(DataError, match="trained with `teacher` has none"):
        w2v_cli.explain_step(model, *WORDS[:2])


def test_drift_and_bias_warn_that_they_measure_the_teacher(model, caplog):
    x, y, a, b = (WORDS[first : first + 4] for first in range(0, 160, EACH))
    pairs = {"definitional": list(zip(a, b, strict=True))}
    for job in (
        lambda: w2v_cli.drift([model, model]),
        lambda: w2v_cli.weat(model, {"x": x, "y": y, "a": a, "b": b}),
        lambda: w2v_cli.bias_score(model, {"words": x, "a": a, "b": b}),
        lambda: w2v_cli.debias(model, pairs),
    ):
        caplog.clear()
        job()
        assert "this measures the teacher's" in caplog.text


def test_models_made_from_it_keep_the_teacher_and_the_weights(model):
    pairs = {"definitional": [WORDS[:2]]}
    further = w2v_cli.train(CORPUS[:50], init=model, epochs=1, engine="numpy")
    for made in (w2v_cli.debias(model, pairs), further):
        assert made.info()["teacher"] == "Teacher"
        for word in WORDS[:9]:
            assert np.linalg.norm(made[word]) == pytest.approx(np.linalg.norm(model[word]), 1e-5)


def test_a_saved_model_of_format_3_opens_whole(tmp_path):
    path = FIXTURES / "v3" / "taught.npz"
    model = w2v_cli.load(path)
    with np.load(path) as file:
        assert json.loads(file["meta"].tobytes())["format_version"] == 3
        vector = file["vectors"][0]
    assert model.info()["teacher_revision"] == "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    assert w2v_cli.embed(model, model.words[:1])[0] == pytest.approx(vector)
    model.save(tmp_path / "again.npz")
    assert_holds_all_of(tmp_path / "again.npz", path)
    pickle.loads(path.with_suffix(".pickle").read_bytes()).save(tmp_path / "unpickled.npz")
    assert_holds_all_of(tmp_path / "unpickled.npz", path)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(DataError, match=r"w2v-cli\[teacher\]"):
        train("all-MiniLM-L6-v2")


def test_a_normalised_model_still_names_its_teacher_and_is_weighed_anew(tmp_path):
    taught = w2v_cli.load(FIXTURES / "v3" / "taught.npz")
    w2v_cli.convert(taught, tmp_path / "unit.npz", normalize=True)
    unit = w2v_cli.load(tmp_path / "unit.npz")
    assert unit.info()["teacher"] == taught.info()["teacher"]
    plain, text = (
        w2v_cli.from_arrays(unit.words, unit.vectors, unit.counts),
        [" ".join(unit.words[:5])],
    )
    assert (w2v_cli.embed(unit, text) == w2v_cli.embed(plain, text)).all()
