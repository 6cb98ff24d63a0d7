"""What is drawn before any engine sees it: words, windows, rates, noise and the schedule."""

from collections import Counter

import numpy as np
import pytest
from gensim.models import Word2Vec
from hypothesis import given
from hypothesis import strategies as st

from w2v_cli.model.subsampling import keep_probabilities
from w2v_cli.reading.corpus.spill import Spill
from w2v_cli.training.defaults import resolve
from w2v_cli.training.engines.reference import examples_of
from w2v_cli.training.noise import alias_table, exact_power
from w2v_cli.training.objectives.word2vec import Skipgram
from w2v_cli.training.options import TrainOptions
from w2v_cli.training.rounds import Plan
from w2v_cli.training.sampling import Sampler
from w2v_cli.training.schedule import partners
from w2v_cli.training.step_sizes import step_sizes

COUNTS = np.array([50_000, 9000, 700, 80, 5])


def rounds_of(plan):
    return map(plan.round, range(plan.round_count))


def samples(text, **options):
    ids, counts = Spill(), np.bincount(text[text >= 0])
    ids.write(text, at=0)
    recipe = resolve(TrainOptions(epochs=1, **options), counts)
    sampler = Sampler.of(counts, recipe)
    rounds = rounds_of(Plan(ids, recipe))
    return [sampler.draw(r.piece(index)) for r in rounds for index in range(r.piece_count)]


def test_subsampling_is_gensims():
    peer = Word2Vec(sample=1e-3, min_count=1)
    peer.build_vocab_from_freq(dict(enumerate(COUNTS.tolist())))
    expected = [peer.wv.get_vecattr(word, "sample_int") / 2**32 for word in range(len(COUNTS))]
    assert keep_probabilities(COUNTS, 1e-3, "word2vec") == pytest.approx(expected, abs=1e-6)


def test_the_papers_rule():
    assert keep_probabilities(np.array([64, 32, 3, 1]), 0.04, "paper")[[0, 2]].tolist() == [0.25, 1]


def test_words_are_kept_at_their_probability_and_windows_are_even():
    text = np.random.default_rng(0).permutation(np.repeat(np.arange(5), COUNTS))
    drawn = samples(text, sample=0.01)
    centres = np.concatenate([sample.words[sample.reach > 0] for sample in drawn])
    expected = COUNTS * keep_probabilities(COUNTS, 0.01, "word2vec")
    assert np.bincount(centres) == pytest.approx(expected, rel=0.05)
    widths = np.bincount(np.concatenate([sample.reach for sample in drawn]))[1:]
    assert widths == pytest.approx([len(centres) / 5] * 5, rel=0.08)


@given(
    st.lists(st.integers(1, 70), min_size=1, max_size=6), st.integers(1, 6), st.integers(16, 300)
)
def test_an_epoch_has_each_pair_once_however_it_is_cut(lengths, window, round_size):
    lines = np.split(np.arange(sum(lengths)), np.cumsum(lengths)[:-1])
    text = np.concatenate([[*line, -1] for line in lines])
    drawn = samples(text, sample=0, window=window, fixed_window=True, round_size=round_size)
    found = Counter((w, c) for sample in drawn for (w,), c in examples_of(sample, "skipgram"))
    assert found == Counter(
        (w, c) for line in lines for w in line for c in line if 0 < abs(w - c) <= window
    )


def test_each_epoch_has_every_passage_in_an_order_of_its_own():
    def orders(seed):
        ids = Spill()
        ids.write(np.zeros(4096), at=0)
        plan = Plan(ids, resolve(TrainOptions(epochs=3, round_size=256, seed=seed), COUNTS))
        return np.concatenate([round.passages for round in rounds_of(plan)]).reshape(3, -1)

    epochs = np.concatenate([orders(1), orders(2)])
    assert (np.sort(epochs) == np.arange(0, 4096, 16)).all()
    assert abs(np.corrcoef(epochs) - np.eye(6)).max() < 0.3


def test_subsampling_leaves_whole_windows_at_the_edge_of_a_passage():
    """Half the words are dropped. The margins must be thinned alike, and still fill a window."""
    text = np.random.default_rng(0).integers(2, size=20_000)
    options = {"sample": 0.125, "sample_rule": "paper", "window": 5, "fixed_window": True}
    drawn = samples(text, round_size=256, **options)
    centres = sum(np.count_nonzero(sample.reach) for sample in drawn)
    pairs = sum(1 for sample in drawn for _ in examples_of(sample, "skipgram"))
    assert pairs == 10 * centres - 2 * (5 + 4 + 3 + 2 + 1)  # only the text's two ends lack any
    in_margins = sum(np.count_nonzero(sample.words >= 0) for sample in drawn) - centres
    assert in_margins == pytest.approx(len(text) / 16 * 2 * 50 / 2, rel=0.02)


def test_the_rate_falls_linearly_to_the_minimum():
    ids = Spill()
    ids.write(np.zeros(1024), at=0)
    plan = Plan(ids, resolve(TrainOptions(epochs=3, lr=0.5, min_lr=0.1, round_size=256), COUNTS))
    rates = np.concatenate([round.rates(4) for round in rounds_of(plan)])
    assert rates == pytest.approx(np.linspace(0.5, 0.1, 48, endpoint=False))


def test_a_plan_counts_past_two_to_the_31():
    ids = Spill()
    ids.write(np.arange(5), at=2**32)  # a sparse file
    plan = Plan(ids, resolve(TrainOptions(epochs=1, sample=0), COUNTS * 2**17))
    last = max(rounds_of(plan), key=lambda round: round.passages.max())
    assert last.passages.max() == 2**32
    assert max(last.piece(index).text.max() for index in range(last.piece_count)) == 4


@given(st.lists(st.integers(0, 1000), min_size=1, max_size=40).filter(any))
def test_an_alias_table_gives_each_row_its_mass(mass):
    keep, alias = alias_table(np.array(mass, float))
    drawn = keep + np.bincount(alias, 1 - keep, len(mass))
    assert drawn / len(mass) == pytest.approx(np.array(mass) / sum(mass), abs=1e-6)


@pytest.mark.parametrize("shards", [1, 2, 7, 12, 32])
def test_no_step_has_a_shard_twice_and_every_block_has_a_step(shards):
    for square in (partners(shards), partners(shards).T):
        assert (np.sort(square) == np.arange(shards)).all()


def test_weights_start_the_same_at_any_number_of_shards():
    recipes = (resolve(TrainOptions(dim=20, shards=shards), np.ones(999)) for shards in (1, 7))
    starts = (Skipgram().initial_weights(999, recipe) for recipe in recipes)
    (v, u), (sharded_v, _) = (weights.into_rank_order() for weights in starts)
    assert (v == sharded_v).all()
    assert not u.any()
    assert (v.min(), v.max()) == pytest.approx((-0.5 / 20**0.5, 0.5 / 20**0.5), rel=0.01)


@pytest.mark.parametrize("plain", [False, True])
def test_over_the_epochs_each_place_is_kept_and_given_each_width_as_often_as_it_should(plain):
    def drawn(**options):
        ids, counts = Spill(), np.ones(1000, int)
        ids.write(np.arange(1000), at=0)  # each word names its place
        recipe = resolve(TrainOptions(epochs=8, window=4, plain=plain, **options), counts)
        pieces = (piece for round in rounds_of(Plan(ids, recipe)) for piece in round.pieces())
        samples = map(Sampler.of(counts, recipe).draw, pieces)
        return [pair for sample in samples for pair in zip(*sample, strict=True) if pair[1]]

    kept = Counter(word for word, _ in drawn(sample=0.00025, sample_rule="paper"))
    for times, expected in ((kept, 4), (Counter(drawn(sample=0)), 2)):
        assert (set(times.values()) == {expected}) is not plain


@pytest.mark.parametrize("power", [0, 0.3, 0.75, 1, -0.5, 2, -2, 1.99])
def test_exact_power_is_a_power(power):
    values = np.array([1e-3, 1, 7, 1e9])
    assert exact_power(values, power) == pytest.approx(values**power, rel=1e-5)


def test_step_sizes_follow_the_counts_that_subsampling_leaves():
    counts = np.array([10**9, 32_000, 1000, 5])
    sizes = step_sizes(counts, resolve(TrainOptions(sample=0), counts))
    assert sizes == pytest.approx([0.1, 2**-1.5, 1, 2])
    for options in ({"plain": True}, {"engine": "reference"}, {"arch": "cbow"}):
        assert (step_sizes(counts, resolve(TrainOptions(**options), counts)) == 1).all()
