"""The weights as they lie on the workers: input groups stay, and output groups go round."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from distributed import Client

from w2v_cli.training.cluster import tasks
from w2v_cli.training.cluster.tasks import Tables, Tile
from w2v_cli.training.engines.compiled.skipgram import Blocks
from w2v_cli.training.rounds import Round
from w2v_cli.training.schedule import partners
from w2v_cli.training.weights import Weights

Remote: TypeAlias = Any
"""A Dask future."""


def group_count(shards: int, workers: int) -> int:
    """The fewest groups that occupy all workers about evenly, since each costs a move of u.

    The schedule keeps groups paired only if their number is a product of the smallest prime
    factors of `shards`.
    """
    groups = 1
    while groups < shards and (groups < workers or -groups % workers > groups / 4):
        rest = shards // groups
        groups *= next(factor for factor in range(2, rest + 1) if rest % factor == 0)
    return groups


class Ring:
    def __init__(
        self, client: Client, threads: Mapping[str, int], weights: Weights, tables: Tables
    ) -> None:
        """Send the weights to the workers. `threads` has how many each address offers."""
        self._client, self._weights, self._shards = client, weights, tables.recipe.shards
        count = group_count(self._shards, len(threads))
        size, workers = self._shards // count, sorted(threads)
        self._groups = [slice(start, start + size) for start in range(0, self._shards, size)]
        self._homes = [workers[group * len(workers) // count] for group in range(count)]
        lodgers = Counter(self._homes)
        self._threads = [max(1, threads[home] // lodgers[home]) for home in self._homes]
        self._steps: list[list[int]] = partners(count).tolist()
        self._priority = 0
        self.workers = sorted(lodgers)
        self._tables = self._send([tables], self.workers)[0]
        losses = np.zeros((size, self._shards))
        self.tiles: list[Remote] = [
            self._send([Tile(v, u, losses)], [home])[0]
            for home, (v, u) in zip(self._homes, self._views(), strict=True)
        ]
        """Each input group's last tile. Together they are the weights after all rounds submitted."""

    def submit(self, round: Round) -> list[Remote]:
        """Add a round to the cluster's work, and return each input group's `tasks.tally`."""
        self._priority = -round.number
        pairs = self._pairs(round)
        for step, partner_of in enumerate(self._steps):
            outputs = {
                partner: self._run(group, tasks.hand_on, self.tiles[group])
                for group, partner in enumerate(self._steps[step - 1])
            }
            self.tiles = [
                self._run(
                    group,
                    tasks.train,
                    self._tables,
                    pairs[group],
                    self.tiles[group],
                    outputs[partner],
                    self._groups[partner],
                    self._threads[group],
                )
                for group, partner in enumerate(partner_of)
            ]
        return [
            self._run(group, tasks.tally, pairs[group], tile)
            for group, tile in enumerate(self.tiles)
        ]

    def store(self, tiles: Sequence[Tile]) -> None:
        """Put a round's last tiles, once fetched, back into the weights."""
        for tile, (v, u) in zip(tiles, self._views(), strict=True):
            v[:], u[:] = tile.v, tile.u

    def _views(self) -> list[tuple[Any, Any]]:
        """The weights, paired as they are at the end of a round."""
        return [
            (self._weights.inputs[group], self._weights.outputs[self._groups[partner]])
            for group, partner in zip(self._groups, self._steps[-1], strict=True)
        ]

    def _pairs(self, round: Round) -> list[Remote]:
        shares = np.array_split(range(round.piece_count), min(round.piece_count, len(self.workers)))
        texts = [[round.piece(index) for index in share.tolist()] for share in shares]
        drawn = [
            self._submit(self.workers, tasks.draw, self._tables, text)
            for text in self._send(texts, self.workers)
        ]
        seeds, rates = Blocks.of(round, self._shards)
        return [
            self._run(
                group, tasks.bucket, self._tables, drawn, Blocks(seeds[rows], rates[rows]), rows
            )
            for group, rows in enumerate(self._groups)
        ]

    def _send(self, values: list[Any], workers: list[str]) -> list[Remote]:
        return list(self._client.scatter(values, workers=workers, hash=False))

    def _run(self, group: int, task: Callable[..., Any], *arguments: Any) -> Remote:
        return self._submit([self._homes[group]], task, *arguments)

    def _submit(self, workers: list[str], task: Callable[..., Any], *arguments: Any) -> Remote:
        return self._client.submit(
            task, *arguments, workers=workers, priority=self._priority, pure=False
        )
