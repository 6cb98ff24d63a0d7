"""From `--cluster` to an engine, with every refusal made before the text is read."""

import asyncio
import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.extras import import_extra
from w2v_cli.base.jit import numba_works
from w2v_cli.base.messages import flag, reason
from w2v_cli.training.engines.base import Engine
from w2v_cli.training.objectives.choosing import objective_of
from w2v_cli.training.options import TrainOptions

_CONNECT_SECONDS = 5
_DASK_LOGS = ("distributed", "distributed.client", "tornado.application")


@contextmanager
def cluster_engine(cluster: Any, options: TrainOptions, threads: int) -> Iterator[Engine]:
    """`cluster` is "local", an address, or a `distributed.Client`, which is left open."""
    _check_possible(options)
    from distributed import Client

    from w2v_cli.training.cluster.engine import ClusterEngine
    from w2v_cli.training.cluster.local import local_workers
    from w2v_cli.training.cluster.workers import Workers

    in_floats = options.arch == "glove"
    with ExitStack() as stack:
        if isinstance(cluster, Client):
            if cluster.asynchronous or cluster.status != "running":
                raise OptionError("The cluster's Client must be open, and not asynchronous.")
            workers = Workers(cluster, in_floats=in_floats)
        else:
            stack.enter_context(_dask_silenced())
            if cluster == "local":
                import_extra("cryptography", "cluster", flag.cluster("local"))
                workers = stack.enter_context(local_workers(threads))
            else:
                workers = Workers(stack.enter_context(_connect(cluster)), in_floats=in_floats)
        workers.check()
        yield ClusterEngine(workers)


def _check_possible(options: TrainOptions) -> None:
    if refusal := objective_of(options).cluster_refusal:
        raise OptionError(
            f"{refusal} Leave out {flag.cluster}, or use {flag.arch('skipgram')} with negatives."
        )
    if options.engine != "numba":
        raise OptionError(
            f"A cluster runs only the numba engine, not {flag.engine(options.engine)}."
        )
    if not numba_works():
        raise OptionError("A cluster runs only the numba engine, and Numba cannot be imported.")
    try:
        import distributed  # noqa: F401
    except ImportError as error:
        raise OptionError(f"{flag.cluster} needs Dask: pip install 'w2v-cli[cluster]'") from error


def _connect(address: str) -> Any:
    from distributed import Client

    try:
        with ThreadPoolExecutor(1) as pool:  # this thread may have an event loop, as in Jupyter
            pool.submit(asyncio.run, _greet(address)).result()
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise DataError(
            f"No Dask scheduler answers at {address}. Check that it is the address which "
            "`dask scheduler` printed, and that any TLS settings are the scheduler's."
        ) from error
    except (ValueError, TypeError, RuntimeError) as error:
        raise OptionError(
            f"Cannot use {flag.cluster(address)}: {reason(error).rstrip('.')}. It takes 'local', "
            "tcp://HOST:8786, or tls://HOST:8786 with Dask's TLS settings."
        ) from error


async def _greet(address: str) -> None:
    """A `Client` would wait for ever on a port that is open but silent, such as the dashboard's."""
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as scheduler:
        identity = await asyncio.wait_for(scheduler.identity(), _CONNECT_SECONDS)
    if "workers" not in identity:
        raise ConnectionError("This is a worker.")


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """Dask logs a traceback for each fault, which the engine has a sentence for."""
    levels = {log: log.level for log in map(logging.getLogger, _DASK_LOGS)}
    for log in levels:
        log.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for log, level in levels.items():
            log.setLevel(level)
