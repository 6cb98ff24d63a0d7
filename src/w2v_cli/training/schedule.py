"""The block schedule: in each step every input shard meets a different output shard.

No two blocks of a step share a row, so they may run anywhere at once with the same result.
"""

import functools

import numpy as np

from w2v_cli.arrays import Ints


@functools.cache
def partners(shards: int) -> Ints:
    """steps × input shards: the output shard of each block. It is a Latin square.

    For a prime it is (p + s) mod P. Otherwise the squares of the factors nest, smallest outermost.
    So groups of neighbouring shards stay paired for a run of steps, and a cluster moves a group
    only once for each run.
    """
    outer = next((factor for factor in range(2, shards) if shards % factor == 0), shards)
    cyclic = np.add.outer(np.arange(outer), np.arange(outer)) % outer
    if outer == shards:
        return cyclic
    inner = partners(shards // outer)
    nested: Ints = cyclic[:, None, :, None] * len(inner) + inner[None, :, None, :]
    return nested.reshape(shards, shards)


def step_of_blocks(shards: int) -> Ints:
    """input shards × output shards: the step in which each block is trained."""
    return np.argsort(partners(shards), axis=0).T
