"""One suite for every engine and architecture."""

from collections import Counter

import numpy as np
import pytest
from support import DEMO, ROOT

import w2v_cli
from w2v_cli.jobs.inputs import model_of
from w2v_cli.reading.corpus.spill import Spill
from w2v_cli.training.defaults import resolve
from w2v_cli.training.engines.reference import examples_of
from w2v_cli.training.noise import sharded_noise
from w2v_cli.training.objectives.choosing import objective_of
from w2v_cli.training.options import TrainOptions
from w2v_cli.training.rounds import Plan
from w2v_cli.training.sampling import Sampler, kept_shares
from w2v_cli.training.weights import place_of

every_engine = pytest.mark.parametrize("engine", ["reference", "numpy", "numba"])
float_engines = pytest.mark.parametrize("engine", ["reference", "numpy"])
"""Only floats can take steps so small that they add up. test_tiles.py has the integers'."""
every_arch = pytest.mark.parametrize("arch", ["skipgram", "cbow"])


class Run:
    """An engine over Zipfian text, with access to the weights and to the examples drawn."""

    def __init__(self, tokens, words=24, **options):
        random = np.random.default_rng(0)
        shares = 1 / np.arange(1, words + 1)
        text = random.choice(words, (tokens // 20, 21), p=shares / shares.sum())
        text[:, -1] = -1
        self.counts = np.bincount(text[text >= 0])
        self.recipe = resolve(TrainOptions(epochs=1, **{"plain": True} | options), self.counts)
        ids = Spill()
        ids.write(text.ravel(), at=0)
        self.plan = Plan(ids, self.recipe)
        self.rounds = range(self.plan.round_count)
        self.objective = objective_of(self.recipe)
        self.weights = self.objective.initial_weights(words, self.recipe)

    def train(self):
        training = self.objective.train(self.weights, self.counts, self.plan, self.rounds, 2)
        tallies = [tally for some in training for tally in some]
        return np.sum(tallies, axis=0)

    def examples(self):
        sampler = Sampler.of(self.counts, self.recipe)
        for round in map(self.plan.round, self.rounds):
            for index in range(round.piece_count):
                yield from examples_of(sampler.draw(round.piece(index)), self.recipe.arch)


@float_engines
@every_arch
@pytest.mark.parametrize("sample", [0, 0.01])
def test_weighted_negatives_follow_counts_to_the_power(engine, arch, sample):
    """With v = 1 and u near 0, each target adds lr/2 to its u, and each negative takes as much."""
    tokens = {"reference": 4000, "numpy": 100_000}[engine]
    tokens *= 3 if arch == "cbow" else 1
    rate = 1e-9
    options = {"dim": 1, "neg": 7, "window": 2, "lr": rate, "min_lr": rate, "shards": 4}
    run = Run(tokens, engine=engine, arch=arch, sample=sample, **options)
    run.weights.inputs[..., 0] = 1
    _, trained = run.train()
    targets = np.bincount([target for _, target in run.examples()])
    assert trained == targets.sum()
    negatives = targets - run.weights.into_rank_order()[1][:, 0] / (rate / 2)
    noise = run.counts**0.75 / (run.counts**0.75).sum()
    expected = 7 * noise * (trained - targets)  # a word is no negative where it is the target
    assert negatives.sum() == pytest.approx(expected.sum(), rel=0.01)
    assert negatives == pytest.approx(expected, rel=0.12)


@pytest.mark.parametrize("sample", [0, 0.01])
@pytest.mark.parametrize("shards", [1, 4])
def test_shards_draw_negatives_as_the_whole_vocabulary_would(sample, shards):
    run = Run(20_000, sample=sample, shards=shards)
    noise, (shard, row) = sharded_noise(run.counts, run.recipe), place_of(np.arange(24), shards)
    tables = zip(noise.keep, noise.alias, strict=True)
    drawn = np.array([(keep + np.bincount(to, 1 - keep, len(to))) / len(to) for keep, to in tables])
    targets = kept_shares(run.counts, sample, "word2vec")
    others = np.bincount(shard, targets)[shard] - targets  # no word is its own negative
    expected = run.counts**0.75 / (run.counts**0.75).sum() * (1 - targets)
    assert noise.weight[shard] * drawn[shard, row] * others == pytest.approx(expected, rel=1e-5)


def test_numpy_multiplies_each_words_steps_by_its_size():
    def moved(plain):
        run = Run(4000, engine="numpy", dim=2, lr=1e-9, min_lr=1e-9, sample=0, plain=plain)
        run.weights.inputs[..., 0] = 1
        run.train()
        return run.weights.into_rank_order()[1][:, 0], run.counts

    (own, counts), (plain, _) = moved(False), moved(True)
    assert own / plain == pytest.approx(np.minimum(2, (1000 / counts) ** 0.3), rel=1e-3)


@float_engines
@every_arch
def test_a_tiny_rate_moves_v_by_the_summed_gradient(engine, arch):
    """Every score is far below zero, so no draw of negatives matters."""
    rate = 1e-7
    options = {"dim": 2, "neg": 3, "lr": rate, "min_lr": rate, "sample": 0}
    run = Run(2000, engine=engine, arch=arch, **options)
    # A score of −30 makes a target's error 1 and a negative's 0. The second column reads it out.
    run.weights.inputs[..., :2] = (1, 0)
    run.weights.outputs[run.weights.at(np.arange(24))] = np.c_[np.full(24, -30), np.arange(24)]
    loss, trained = run.train()
    expected = np.zeros(24)
    for inputs, target in run.examples():
        np.add.at(expected, inputs, target)
    assert run.weights.into_rank_order()[0][:, 1] / rate == pytest.approx(expected, rel=0.01)
    assert loss / trained == pytest.approx(30, rel=0.01)


@float_engines
def test_each_context_word_of_cbow_takes_the_whole_error_in_every_column(engine):
    """The expected steps come from the sampled text alone, and not from the reference engine."""
    rate, dim = 1e-7, 37
    options = {"dim": dim, "neg": 3, "lr": rate, "min_lr": rate, "sample": 0}
    run = Run(2000, engine=engine, arch="cbow", window=3, **options)
    outputs = np.random.default_rng(1).uniform(1, 2, (24, dim))
    outputs[:, 0] = -30
    run.weights.inputs[run.weights.at(np.arange(24))] = np.eye(dim)[0]
    run.weights.outputs[run.weights.at(np.arange(24))] = outputs
    run.train()
    expected, sampler = np.zeros((24, dim)), Sampler.of(run.counts, run.recipe)
    for round in map(run.plan.round, run.rounds):
        for words, reach in map(sampler.draw, round.pieces()):
            line = np.cumsum(words < 0)
            for centre in np.flatnonzero(reach):
                near = abs(np.arange(len(words)) - centre) <= reach[centre]
                near[centre] = False
                context = words[near & (line == line[centre]) & (words >= 0)]
                np.add.at(expected, context, outputs[words[centre]])
    moved = run.weights.into_rank_order()[0] / rate
    np.testing.assert_allclose(moved[:, 1:], expected[:, 1:], rtol=0.002)


@every_engine
@every_arch
def test_learns_which_words_keep_the_same_company(engine, arch):
    random = np.random.default_rng(0)
    lines = [[f"{kind}{i}" for i in random.integers(8, size=6)] for kind in "abcd" * 100]
    model = w2v_cli.train(lines, engine=engine, arch=arch, dim=12, epochs=3, window=2, lr=0.1)
    for word in model:
        assert Counter(other[0] for other, _ in model.similar(word, 7)) == {word[0]: 7}


@every_engine
def test_loss_falls_on_the_toy(engine, tmp_path):
    model = w2v_cli.train(ROOT / "corpora/toy.txt", engine=engine, output=tmp_path / "toy.npz")
    losses = model_of(model).facts.loss
    assert losses[-1] < 0.9 * losses[0]


@every_arch
@pytest.mark.parametrize("shards", [1, 6, 16])
def test_same_bytes_at_any_thread_count(arch, shards, tmp_path):
    def file(**options):
        w2v_cli.train(
            DEMO, arch=arch, shards=shards, epochs=2, output=tmp_path / "m.npz", **options
        )
        return (tmp_path / "m.npz").read_bytes()

    assert file(threads=1) == file(threads=2) == file(threads=5) != file(threads=2, seed=2)


@pytest.mark.parametrize("seed", range(8))
def test_the_demo_teaches_its_analogies_at_any_seed(seed):
    model = w2v_cli.train(DEMO, seed=seed)
    assert model.analogy("king", "man", "woman", top=1)[0][0] == "queen"
    assert model.analogy("paris", "france", "italy", top=1)[0][0] == "rome"


def test_no_line_is_too_long():
    tokens = [f"w{index % 50}" for index in range(30_000)] + ["last", "words"] * 50
    model = w2v_cli.train([tokens], epochs=5, center=False)
    assert model.similar("last", top=2, contexts=True)[0][0] in ("last", "words")
    assert np.linalg.norm(model["last"]) > 0.5
