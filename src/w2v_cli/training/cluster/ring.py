"""The weights as they lie on the workers: input groups stay, and output groups go round."""

import uuid
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from dask.base import annotate
from dask.task_spec import List, Task, TaskRef
from distributed import Client

from w2v_cli.base.arrays import Floats
from w2v_cli.training.cluster import tasks
from w2v_cli.training.cluster.tasks import Pairing
from w2v_cli.training.engines.compiled.skipgram import Blocks
from w2v_cli.training.objectives.glove import kernel
from w2v_cli.training.rounds import Plan
from w2v_cli.training.schedule import partners, smallest_factor
from w2v_cli.training.tables import Tables
from w2v_cli.training.weights import Weights

Remote: TypeAlias = Any
"""A Dask future."""
_TOKENS_WORTH_A_TASK = 1 << 20


def group_count(shards: int, workers: int, round_size: int) -> int:
    """A group for each worker; and more, if that evens out the load and the tasks stay large.

    The schedule keeps groups paired only if their number is a product of the smallest prime
    factors of `shards`.
    """
    groups = 1
    while groups < shards:
        is_even = -groups % workers <= groups / 4
        if groups >= workers and (is_even or round_size / groups**2 < _TOKENS_WORTH_A_TASK):
            break
        groups *= smallest_factor(shards // groups)
    return groups


class _Group(NamedTuple):
    shards: slice
    home: list[str]
    """The one worker that keeps these input shards."""
    threads: int


class _Graph:
    """Tasks that are each tied to some workers. Sent together, they cost the scheduler less."""

    def __init__(self) -> None:
        self._tasks: dict[str, Task] = {}
        self._workers: dict[str, list[str]] = {}

    def add(self, workers: list[str], function: Callable[..., Any], *arguments: Any) -> TaskRef:
        key = f"{function.__name__}-{uuid.uuid4().hex}"
        self._tasks[key], self._workers[key] = Task(key, function, *arguments), workers
        return TaskRef(key)

    def submit(self, client: Client, priority: int, *wanted: list[TaskRef]) -> list[list[Remote]]:
        keys = [[result.key for result in results] for results in wanted]
        with annotate(workers=self._workers.get, priority=priority):
            return list(client.get(self._tasks, keys, sync=False))


class Ring:
    def __init__(
        self,
        client: Client,
        threads: Mapping[str, int],
        weights: Weights,
        tables: Tables,
        plan: Any,
    ) -> None:
        """Send the weights to the workers. `threads` has how many each address offers."""
        self._client, self._weights, self._plan, shards = client, weights, plan, weights.shards
        count = group_count(shards, len(threads), plan.recipe.round_size)
        size, addresses = shards // count, sorted(threads)
        homes = [addresses[group * len(addresses) // count] for group in range(count)]
        groups_on_worker = Counter(homes)
        self._groups = [
            _Group(
                slice(start, start + size), [home], max(1, threads[home] // groups_on_worker[home])
            )
            for start, home in zip(range(0, shards, size), homes, strict=True)
        ]
        self._steps: list[list[int]] = partners(count).tolist()
        self.threads, self.workers = threads, list(groups_on_worker)
        [self._tables] = self._send([tables], self.workers)
        losses = np.zeros((size, shards))
        self.pairings: list[Remote] = [
            self._send([Pairing(v, u, losses)], group.home)[0]
            for group, (v, u) in zip(self._groups, self._views(), strict=True)
        ]
        """Each input group's last pairing. Together they are the weights after the last round."""

    def submit(self, round: int) -> list[Remote]:
        """Add a round to the cluster's work, and return each input group's `tasks.tally`."""
        graph, groups, pairings = _Graph(), self._groups, list(self.pairings)
        is_text = isinstance(self._plan, Plan)
        shares = self._add_pairs(graph, round) if is_text else self._send_cells(round)
        for step, partner_of in enumerate(self._steps):
            # Each output group comes from the input group that it was paired with a step ago.
            outputs = {
                q: graph.add(groups[p].home, tasks.hand_on, pairings[p])
                for p, q in enumerate(self._steps[step - 1])
            }
            for p, q in enumerate(partner_of):
                work = (shares[p], pairings[p], outputs[q], groups[q].shards.start)
                pairings[p] = graph.add(groups[p].home, tasks.train, *work, groups[p].threads)
        tallies = [
            graph.add(group.home, tasks.tally, shares[p], pairings[p])
            for p, group in enumerate(groups)
        ]
        self.pairings, tallies = graph.submit(self._client, -round, pairings, tallies)
        return tallies

    def store(self, pairings: Sequence[Pairing]) -> None:
        """Put a round's last pairings, once fetched, back into the weights."""
        for pairing, (v, u) in zip(pairings, self._views(), strict=True):
            v[:], u[:] = pairing.v, pairing.u

    def _views(self) -> list[tuple[Floats, Floats]]:
        """The weights, paired as they are at the end of a round."""
        v, u, groups = self._weights.inputs, self._weights.outputs, self._groups
        return [(v[groups[p].shards], u[groups[q].shards]) for p, q in enumerate(self._steps[-1])]

    def _add_pairs(self, graph: _Graph, number: int) -> list[TaskRef]:
        """Add the tasks that sample the text, and then find each input group's pairs in it."""
        round = self._plan.round(number)
        shares = np.array_split(range(round.piece_count), min(round.piece_count, len(self.workers)))
        texts = [[round.piece(index) for index in share.tolist()] for share in shares]
        drawn = [
            graph.add(self.workers, tasks.draw, self._tables, text)
            for text in self._send(texts, self.workers)
        ]
        seeds, rates = Blocks.of(round)
        return [
            graph.add(home, tasks.bucket, self._tables, List(*drawn), Blocks(seeds[p], rates[p]), p)
            for p, home, _ in self._groups
        ]

    def _send_cells(self, number: int) -> list[Remote]:
        cells, [read] = kernel.prepare(self._plan, number)
        read()
        return [self._send([cells.of_inputs(p)], home)[0] for p, home, _ in self._groups]

    def _send(self, values: list[Any], workers: list[str]) -> list[Remote]:
        return list(self._client.scatter(values, workers=workers, hash=False))
