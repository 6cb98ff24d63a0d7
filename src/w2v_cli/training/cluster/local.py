"""`--cluster local`: a scheduler in this process, and workers beside it.

A Dask port runs any code that it is sent, and other users can reach loopback. So every connection
needs a TLS key that is made for this run, and lies in a folder that only its owner can read.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import dask
from distributed import Client, LocalCluster, Security

from w2v_cli.training.cluster import tasks
from w2v_cli.training.cluster.workers import Workers

_HOST = "127.0.0.1"
_WORKER = (
    *(sys.executable, "-P", "-m", "distributed.cli.dask_worker"),
    *("--nthreads", "1", "--no-nanny", "--memory-limit", "0"),
    *("--host", _HOST, "--no-dashboard", "--dashboard-address", f"{_HOST}:0"),
    *("--preload", tasks.__name__, "--preload", __name__),
    # A worker ends with its scheduler, or after so long if it never met it.
    *("--death-timeout", "30"),
)
# With no dashboard to show it, a worker need not watch itself many times a second.
_SETTINGS = {
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__WORKER__HTTP__ROUTES": "[]",
    "OPENBLAS_NUM_THREADS": "1",
}


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    """The workers start while the text is read.

    They are not `LocalCluster`'s own, which would run the caller's script again as they start,
    and would each get the terminal's Ctrl-C.
    """
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="w2v-"))
        security, key = Security.temporary(), Path(folder, "key.pem")
        key.write_text(security.tls_worker_key + security.tls_worker_cert)
        with dask.config.set({"distributed.scheduler.http.routes": []}):
            cluster = stack.enter_context(
                LocalCluster(
                    n_workers=0,
                    host=_HOST,
                    security=security,
                    dashboard_address=None,
                    scheduler_kwargs={"dashboard_address": f"{_HOST}:0", "local_directory": folder},
                    silence_logs=False,
                )
            )
        cluster.sync(dask_setup, cluster.scheduler)
        tls = [f"--tls-{part}={key}" for part in ("ca-file", "cert", "key")]
        processes = []
        for _ in range(count):
            process = subprocess.Popen(
                [*_WORKER, *tls, "--local-directory", folder, cluster.scheduler_address],
                env=os.environ | _SETTINGS | {"PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            processes.append(process)
        client = stack.enter_context(Client(cluster, set_as_default=False, direct_to_workers=True))
        yield Workers(client, lambda: sum(process.poll() is None for process in processes))


async def dask_setup(server: Any) -> None:
    """Close the port of its status pages, which has no TLS. A worker calls this as it starts."""
    server.http_server.stop()
