"""The block schedule: in each step every input shard meets a different output shard.

No two blocks of a step share a row, so they may run anywhere at once with the same result.
"""

import functools

import numpy as np

from w2v_cli.base.arrays import Ints

_LEAST_GROUP = 8
"""Shards in a group. With fewer, a row is seldom used twice before it leaves the cache."""


@functools.cache
def partners(shards: int) -> Ints:
    """steps × input shards: the output shard of each block. It is a Latin square.

    For a prime it is (p + s) mod P. Otherwise the squares of the factors nest, smallest outermost.
    So groups of neighbouring shards stay paired for a run of steps, and a cluster moves a group
    only once for each run.
    """
    outer = smallest_factor(shards)
    cyclic = np.add.outer(np.arange(outer), np.arange(outer)) % outer
    if outer == shards:
        return cyclic
    inner = partners(shards // outer)
    nested: Ints = cyclic[:, None, :, None] * len(inner) + inner[None, :, None, :]
    return nested.reshape(shards, shards)


def smallest_factor(number: int) -> int:
    return next((factor for factor in range(2, number) if number % factor == 0), number)


def block_order(shards: int, threads: int) -> tuple[Ints, Ints]:
    """The step and the input shard of every block, in an order that suits the cache.

    Two paired groups of shards finish their run of steps before the next two start. Each shard
    still takes its steps in turn, so the order does not change the result.
    """
    group = shards
    while (smaller := group // smallest_factor(group)) >= max(_LEAST_GROUP, 2 * threads):
        group = smaller
    steps, inputs = np.indices((shards, shards)).reshape(2, -1)
    order = np.lexsort((inputs, steps, inputs // group, steps // group))
    return steps[order], inputs[order]


def step_of_blocks(shards: int) -> Ints:
    """input shards × output shards: the step in which each block is trained."""
    return np.argsort(partners(shards), axis=0).T
