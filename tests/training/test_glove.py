"""GloVe's counts, gradients and kernel, against the paper's formulas."""

from collections import Counter

import numpy as np
import pytest
from support import DEMO, FIXTURES, assert_holds_all_of

import w2v_cli
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.training.defaults import resolve
from w2v_cli.training.objectives.choosing import objective_of
from w2v_cli.training.objectives.glove import reference as glove_reference
from w2v_cli.training.objectives.glove.cells import counted_cells
from w2v_cli.training.objectives.glove.kernel import Cells, prepare
from w2v_cli.training.options import TrainOptions
from w2v_cli.training.weights import place_of


def recipe_for(counts, **options):
    return resolve(TrainOptions(arch="glove", **options), counts)


@pytest.mark.parametrize("in_memory", [50, 10**6])
def test_an_epoch_has_each_cell_once_counted_by_distance(monkeypatch, in_memory):
    monkeypatch.setattr("w2v_cli.training.objectives.glove.cells._CELLS_IN_MEMORY", in_memory)
    monkeypatch.setattr("w2v_cli.reading.corpus.tallies._CELLS_PER_BLOCK", 200)
    lines = np.random.default_rng(0).integers(25, size=(60, 9)).astype(str).tolist()
    expected, found = Counter(), {}
    for line in lines:
        for at, word in enumerate(line):
            for other in {*range(max(0, at - 4), min(len(line), at + 5))} - {at}:
                expected[word, line[other]] += 1 / abs(at - other)
    with read_corpus(TokenLists(lines), TextOptions()) as corpus:
        recipe = recipe_for(corpus.vocabulary.counts, window=4, shards=3, epochs=1, round_size=16)
        words = corpus.vocabulary.words
        with counted_cells(corpus, recipe) as plan:
            rounds, jobs = zip(*(prepare(plan, n) for n in range(plan.round_count)), strict=True)
            for (read,) in jobs:
                read()
    word_at = dict(zip(zip(*place_of(np.arange(len(words)), 3), strict=True), words, strict=True))
    for table, starts, counts, *_ in rounds:
        for p, q in np.ndindex(3, 3):
            for row, column, count in table[starts[p, q] :][: counts[p, q]]:
                found[word_at[p, row], word_at[q, column]] = count.view(np.float32)
    assert len(rounds) > 1 and sum(len(cells.table) for cells in rounds) == len(expected)
    assert found == pytest.approx(dict(expected), rel=1e-5)


def test_the_gradients_are_those_of_the_papers_loss():
    rows, counts = np.random.default_rng(0).normal(size=(2, 3, 5)), np.array([0.5, 4, 30])

    def paper(rows):
        return sum(
            min(1, (x / 10) ** 0.75) * (w @ c - np.log(x)) ** 2 / 2
            for w, c, x in zip(*rows, counts, strict=True)
        )

    loss, *gradients = glove_reference.loss_and_gradients(*rows, counts, 10)
    nudges = np.eye(rows.size).reshape(-1, *rows.shape) * 1e-6
    numerical = [(paper(rows + nudge) - paper(rows - nudge)) / 2e-6 for nudge in nudges]
    assert loss == pytest.approx(paper(rows))
    np.testing.assert_allclose(np.ravel(gradients), numerical, atol=1e-6)


@pytest.mark.parametrize("dim", [1, 14, 15, 100])
def test_the_kernel_agrees_with_the_reference_and_both_biases_learn(dim):
    random, recipe = np.random.default_rng(dim), recipe_for(np.ones(6, int), dim=dim, shards=1)
    compiled, plain = (objective_of(recipe).initial_weights(6, recipe) for _ in range(2))
    for count in random.uniform(0.1, 30, 40).astype(np.float32):
        table = np.array([[*random.integers(6, size=2), count.view(np.int32)]], np.int32)
        one, losses = np.ones((1, 1), int), np.zeros((1, 1))
        cells = Cells(table, one - 1, one, one.astype("u8"), 10.0, losses)
        (job,) = cells.jobs(compiled.inputs, compiled.outputs, 1)
        job()
        loss = glove_reference.descend(plain.inputs[0], plain.outputs[0], table, 10)
        assert losses[0, 0] == pytest.approx(loss, abs=1e-4)
    np.testing.assert_allclose(compiled.inputs, plain.inputs, rtol=1e-4, atol=1e-5)
    np.testing.assert_allclose(compiled.outputs, plain.outputs, rtol=1e-4, atol=1e-5)
    v, u = compiled.inputs[0], compiled.outputs[0]
    assert v[:, dim].all() and u[:, dim + 1].all() and (v[:, dim + 1] * u[:, dim] == 1).all()


@pytest.mark.parametrize("engine", ["reference", "numpy", "numba"])
def test_learns_which_words_keep_the_same_company(engine):
    random = np.random.default_rng(0)
    lines = [[f"{kind}{i}" for i in random.integers(8, size=6)] for kind in "abcd" * 100]
    lines += [[f"{kind}{i}" for kind in "abcd"] for i in range(8)] + [["alone"]]
    model = w2v_cli.train(lines, engine=engine, arch="glove", dim=12, epochs=40, min_count=1)
    assert not model["alone"].any()
    for word in set(model) - {"alone"}:
        assert {other[0] for other, _ in model.similar(word, 5)} == {word[0]}


def test_threads_a_resume_and_a_cluster_give_the_same_bytes(tmp_path):
    def file(**options):
        path = tmp_path / "m.npz"
        w2v_cli.train(DEMO, arch="glove", shards=4, epochs=3, dim=10, output=path, **options)
        return path.read_bytes()

    def stop(progress):
        if progress.phase == "Training" and progress.done > progress.total / 2:
            raise KeyboardInterrupt

    whole = file(threads=1)
    with pytest.raises(KeyboardInterrupt):
        file(progress=stop)
    assert (tmp_path / "m.npz.checkpoint").exists()
    assert whole == file(resume=True) == file(threads=3) != file(seed=2)
    distributed = pytest.importorskip("distributed")
    local = {"n_workers": 2, "processes": False, "dashboard_address": None}
    with distributed.Client(**local) as client:
        assert file(cluster=client) == whole


def test_the_vectors_are_word_plus_context_and_a_saved_file_opens_whole(tmp_path):
    """The fixture is the toy at `--arch glove --dim 4`. Never make it again."""
    old = FIXTURES / "v2" / "glove.npz"
    w2v_cli.train(DEMO, arch="glove", epochs=2, output=tmp_path / "new.npz")
    for path in (old, tmp_path / "new.npz"):
        with np.load(path) as file:
            both = file["input_vectors"] + file["context_vectors"]
        np.testing.assert_allclose(w2v_cli.load(path).vectors, both, atol=1e-6)
    w2v_cli.load(old).save(tmp_path / "again.npz")
    assert_holds_all_of(tmp_path / "again.npz", old)
