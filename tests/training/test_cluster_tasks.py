import pickle

import numpy as np
import pytest

from w2v_cli.training import defaults
from w2v_cli.training.objectives.word2vec import Skipgram
from w2v_cli.training.options import TrainOptions
from w2v_cli.training.sampling import Piece
from w2v_cli.training.schedule import partners
from w2v_cli.training.tables import Tables

pytest.importorskip("distributed")

from w2v_cli.training.cluster import tasks
from w2v_cli.training.cluster.ring import group_count
from w2v_cli.training.engines.compiled.skipgram import Blocks


@pytest.mark.parametrize("shards", [1, 2, 7, 12, 30, 32, 45, 256])
def test_the_pairings_of_any_grouping_are_the_schedule_itself(shards):
    for groups in {group_count(shards, workers, 2**24) for workers in range(1, 300)}:
        size = shards // groups
        for step, row in enumerate(partners(shards)):
            outer, inner = partners(groups)[step // size], partners(size)[step % size]
            assert row.tolist() == [q * size + j for q in outer for j in inner]


def test_every_worker_gets_a_group_and_only_long_rounds_are_cut_finer():
    workers = (1, 2, 3, 4, 7, 8, 99)
    assert [group_count(32, count, 2**20) for count in workers] == [1, 2, 4, 4, 8, 8, 32]
    assert [group_count(32, count, 2**26) for count in workers] == [1, 2, 8, 4, 16, 8, 32]
    assert group_count(27, 3, 2**26) == 3


def test_a_task_that_runs_twice_updates_once():
    random, counts = np.random.default_rng(0), np.full(40, 10)
    recipe = defaults.resolve(TrainOptions(dim=8, shards=4, sample=0), counts)
    weights = Skipgram().initial_weights(40, recipe)
    tables = Tables.of(weights, counts, recipe)
    text = np.pad(random.integers(40, size=(2, 200), dtype=np.int32), 1, constant_values=-1)
    drawn = tasks.draw(tables, [Piece(text, 1, np.arange(4, dtype=np.uint64) << 20, 0)])
    blocks = Blocks(np.ones((2, 4), np.uint64), np.full((2, 4), 0.025))
    pairs = tasks.bucket(tables, [drawn], blocks, slice(0, 2))
    last = tasks.Pairing(weights.inputs[:2], weights.outputs[:2], np.zeros((2, 4)))
    arguments = (pairs, last, weights.outputs[2:], 2, 1)

    before = pickle.dumps(arguments)
    first, second = tasks.train(*arguments), tasks.train(*arguments)

    assert pickle.dumps(arguments) == before
    assert not np.array_equal(first.v, last.v)
    assert first.u.any()
    assert all(map(np.array_equal, first, second))
