"""The faults that Dask would wait out for ever: a worker that has gone, and a broken link."""

import asyncio
from typing import Any, NoReturn

from distributed import Client, Worker
from distributed.comm.core import connect

from w2v_cli.base.errors import DataError

_ROLL_CALL_SECONDS = 0.25
_LINK_CHECK_SECONDS = 10


class WorkerLostError(Exception):
    pass


async def gather_watching(client: Client, remotes: list[Any], workers: list[str]) -> Any:
    """`Client.gather`, unless one of `workers` goes or cannot reach another."""
    jobs = [
        asyncio.ensure_future(job)
        for job in (
            _gather(client, remotes),
            _watch_workers(client, workers),
            _watch_links(client, workers),
        )
    ]
    try:
        done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
        return min(done, key=jobs.index).result()
    finally:
        for job in jobs:
            job.cancel()
        await asyncio.gather(*jobs, return_exceptions=True)


async def _gather(client: Client, remotes: list[Any]) -> Any:
    for remote in remotes:  # a `gather` that is cancelled while it waits logs tracebacks later
        await remote.exception()
    return await client.gather(remotes, asynchronous=True)


async def _watch_workers(client: Client, workers: list[str]) -> NoReturn:
    while True:
        await asyncio.sleep(_ROLL_CALL_SECONDS)
        if set(workers) - (await client.nthreads()).keys():
            raise WorkerLostError


async def _watch_links(client: Client, workers: list[str]) -> NoReturn:
    while True:
        await asyncio.sleep(_LINK_CHECK_SECONDS)
        answers = await client.run(_unreachable, workers, workers=workers, on_error="ignore")
        for worker, peers in answers.items():
            # A peer that did not answer either is about to be dropped by the scheduler.
            if cut_off := answers.keys() & peers:
                raise DataError(
                    f"Worker {worker} cannot reach worker {min(cut_off)}, though both answer the "
                    "scheduler. Check the network and any firewall between them."
                )


async def _unreachable(workers: list[str], dask_worker: Worker) -> list[str]:
    """Runs on a worker, and tries each peer for as long as Dask's timeout for connecting."""

    async def is_reached(peer: str) -> bool:
        try:
            await (await connect(peer, **dask_worker.connection_args)).close()
        except OSError:
            return False
        return True

    peers = [worker for worker in workers if worker != dask_worker.address]
    reached = await asyncio.gather(*map(is_reached, peers))
    return [peer for peer, answered in zip(peers, reached, strict=True) if not answered]
