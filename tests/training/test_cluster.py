"""Against real `dask scheduler` and `dask worker` processes, all on loopback."""

import json
import os
import signal
import ssl
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from distributed import Security
from distributed.comm import connect
from support import DEMO, PROGRAM

import w2v_cli
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.training.cluster.connection import cluster_engine
from w2v_cli.training.cluster.local import local_workers
from w2v_cli.training.options import TrainOptions

distributed = pytest.importorskip("distributed")

HOST = "127.0.0.1"
OUTPUT, CHECKPOINT = Path("model.npz"), Path("model.npz.checkpoint")
OPTIONS = {"epochs": 2, "dim": 20, "round_size": 8192, "shards": 12}
LONG = ["train", DEMO, "--epochs", 10, "--dim", 8, "--shards", 4, "--round-size", 8192]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Cluster:
    def __init__(self, folder, protocol="tcp", env=None):
        self._folder, self._env, self._protocol = folder, os.environ | (env or {}), protocol
        self._file = folder / "scheduler.json"
        self.workers, self._started = {}, 0
        self.scheduler = self._start("scheduler", "--port", "0")
        wait_until(lambda: self._file.exists() and self._file.read_text().endswith("}"))
        self.address = json.loads(self._file.read_text())["address"]

    def _start(self, role, *arguments):
        command = [sys.executable, "-m", "dask", role, "--scheduler-file", self._file]
        command += ["--host", HOST, "--protocol", self._protocol]
        command += ["--no-dashboard", "--dashboard-address", f"{HOST}:0", *arguments]
        with (self._folder / "log").open("a") as log:
            return subprocess.Popen(command, env=self._env, stdout=log, stderr=log)

    def add_worker(self, *arguments, name=None, threads=1):
        self._started += 1
        name = name or f"worker{self._started}"
        common = ["--name", name, "--nthreads", str(threads), "--local-directory", self._folder]
        self.workers[name] = self._start("worker", "--no-nanny", *common, *arguments)

    def kill_worker(self):
        _, process = self.workers.popitem()
        process.kill()
        process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in (*self.workers.values(), self.scheduler):
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with (
        Cluster(tmp_path_factory.mktemp("dask")) as cluster,
        distributed.Client(cluster.address, set_as_default=False) as cluster.client,
    ):
        yield cluster


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scale(cluster, workers):
    """The second worker has two threads."""
    while len(cluster.workers) > workers:
        cluster.kill_worker()
    while len(cluster.workers) < workers:
        cluster.add_worker(threads=2 if len(cluster.workers) == 1 else 1)
    wait_until(lambda: len(cluster.client.nthreads()) == workers)


def trained(corpus=DEMO, **options):
    w2v_cli.train(corpus, output=OUTPUT, **OPTIONS | options)
    return OUTPUT.read_bytes()


def midway(action):
    """A progress callback that acts once, while rounds are in flight."""
    actions = [action]

    def progress(progress):
        if actions and progress.phase == "Training" and progress.done:
            assert progress.done < progress.total / 2
            actions.pop()()

    return progress


def tasks_done(cluster):
    """How many tasks each worker has run."""
    return cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)


def start(*arguments):
    """A real process, once it has written a checkpoint."""
    command = [*PROGRAM, *map(str, arguments), "--checkpoint-every", "0"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    wait_until(lambda: CHECKPOINT.exists() or process.poll() is not None)
    assert process.poll() is None, process.stderr.read()
    return process


@pytest.mark.parametrize(("workers", "shards"), [(1, 12), (2, 12), (3, 9)])
def test_every_worker_works_and_the_bytes_are_those_of_a_local_run(cluster, workers, shards):
    local = trained(shards=shards)
    scale(cluster, workers)
    before = tasks_done(cluster)
    assert trained(shards=shards, cluster=cluster.client) == local
    assert all(count > before[address] + 20 for address, count in tasks_done(cluster).items())
    wait_until(lambda: not cluster.client.who_has())  # the caller's cluster is left as it was


@pytest.mark.parametrize("shards", [1, 2, 4])
def test_rounds_of_many_pieces_on_workers_that_do_not_divide_the_shards(cluster, shards):
    Path("long.txt").write_text(DEMO.read_text() * 7)
    options = {"shards": shards, "round_size": 2**18, "neg": 7, "window": 2, "sample": 1e-3}
    scale(cluster, 3)
    assert trained("long.txt", cluster=cluster.address, **options) == trained("long.txt", **options)


def test_a_worker_killed_mid_round_changes_nothing(cluster, caplog):
    def die_after_some_tasks(dask_worker, victim):
        from w2v_cli.training.cluster import tasks

        jobs_of, lives = tasks.Pairs.jobs, iter(range(13))

        def doomed(*arguments):
            jobs = jobs_of(*arguments)
            if next(lives, None) is None:
                jobs[0]()  # the update is made, and never reported
                os.kill(os.getpid(), signal.SIGKILL)
            return jobs

        if dask_worker.name == victim:
            tasks.Pairs.jobs = doomed

    scale(cluster, 3)
    victim = [*cluster.workers][-1]
    cluster.client.run(die_after_some_tasks, victim=victim)
    assert trained(cluster=cluster.client) == trained()
    assert cluster.workers.pop(victim).wait(5) == -signal.SIGKILL
    assert "a worker was lost" in caplog.text


def test_only_text_and_output_groups_pass_between_workers(cluster):
    scale(cluster, 2)
    cluster.client.run(lambda dask_worker: dask_worker.transfer_incoming_log.clear())
    trained(cluster=cluster.client)
    logs = cluster.client.run(lambda dask_worker: list(dask_worker.transfer_incoming_log))
    moved = {key.split("-")[0] for log in logs.values() for entry in log for key in entry["keys"]}
    assert moved - {"list"} == {"Tables", "draw", "hand_on"}


def test_a_worker_that_joins_late_is_used_and_changes_nothing(cluster):
    scale(cluster, 1)
    assert trained(cluster=cluster.client, progress=midway(lambda: scale(cluster, 2))) == trained()
    assert min(tasks_done(cluster).values()) > 20


def test_a_worker_of_another_release_is_left_out_midway_and_refused_at_the_start(cluster, caplog):
    def join():
        old = "import w2v_cli; w2v_cli.__version__ = '0.0.1'"
        cluster.add_worker("--preload", old, name="attic")
        scale(cluster, 3)

    scale(cluster, 2)
    assert trained(cluster=cluster.client, progress=midway(join)) == trained()
    assert "Worker attic" in caplog.text
    assert min(tasks_done(cluster).values()) == 0
    with pytest.raises(DataError, match=r"Worker attic \(tcp://.*\) has w2v-cli 0\.0\.1\."):
        trained(cluster=cluster.client)
    scale(cluster, 2)


def test_a_worker_with_another_kind_of_processor_is_named_only_for_glove(cluster, caplog):
    scale(cluster, 1)
    other = "from w2v_cli.training.engines.compiled import simd; simd.LANES = 4"
    cluster.add_worker("--preload", other, name="laptop")
    scale(cluster, 2)
    with cluster_engine(cluster.client, TrainOptions(), 1):
        assert "processor than" not in caplog.text
    with cluster_engine(cluster.client, TrainOptions(arch="glove"), 1):
        assert "processor than" in caplog.text
    (warning,) = [record.message for record in caplog.records if "processor" in record.message]
    assert "laptop (tcp://" in warning and warning.count("tcp://") == 1
    scale(cluster, 1)


def test_a_task_that_keeps_failing_ends_the_run_with_its_reason(cluster):
    def set_allocator(broken):
        from w2v_cli.training import weights
        from w2v_cli.training.cluster import tasks

        def fail(_):
            raise MemoryError("no room for a copy")

        tasks.aligned_copy = fail if broken else weights.aligned_copy

    scale(cluster, 2)
    cluster.client.run(set_allocator, True)
    with pytest.raises(DataError, match="keeps failing: no room for a copy"):
        trained(cluster=cluster.client)
    cluster.client.run(set_allocator, False)


def test_a_run_that_loses_every_worker_stops_with_a_checkpoint(cluster, monkeypatch):
    monkeypatch.setattr("w2v_cli.training.cluster.engine._REJOIN_SECONDS", 0.5)
    scale(cluster, 1)
    with pytest.raises(DataError, match="lost its workers, and none joined"):
        trained(cluster=cluster.client, progress=midway(lambda: scale(cluster, 0)))
    assert CHECKPOINT.exists()
    assert trained(resume=True) == trained()


def test_workers_that_cannot_reach_each_other_stop_the_run_with_a_checkpoint(cluster, monkeypatch):
    def cut_links(workers, dask_worker):
        import dask
        from distributed.comm.tcp import TCPConnector

        connect = TCPConnector.connect

        async def refuse_peers(self, address, **options):
            if f"tcp://{address}" in workers:
                raise ConnectionRefusedError
            return await connect(self, address, **options)

        TCPConnector.connect = refuse_peers
        dask.config.set({"distributed.comm.timeouts.connect": "1s"})
        for worker in workers:
            dask_worker.rpc.remove(worker)

    def cut():
        cluster.client.run(cut_links, [*cluster.client.nthreads()])

    monkeypatch.setattr("w2v_cli.training.cluster.watch._LINK_CHECK_SECONDS", 0.05)
    scale(cluster, 2)
    local = trained()
    assert trained(cluster=cluster.client) == local  # sound links pass the check
    with pytest.raises(DataError, match=r"Worker tcp://\S+ cannot reach worker tcp://"):
        trained(cluster=cluster.client, progress=midway(cut))
    scale(cluster, 0)
    assert CHECKPOINT.exists()
    assert trained(resume=True) == local


def test_a_lost_scheduler_leaves_a_checkpoint_that_resumes(w2v, cluster, tmp_path):
    w2v(*LONG, "-o", "unbroken.npz")
    with Cluster(tmp_path) as doomed:
        doomed.add_worker()
        process = start(*LONG, "--cluster", doomed.address)
        doomed.scheduler.kill()
        _, err = process.communicate(timeout=60)
    assert process.returncode == 1
    assert "scheduler was lost" in err
    assert "--resume" in err
    assert "Traceback" not in err
    scale(cluster, 1)
    assert "Resuming" in w2v(*LONG, "--cluster", cluster.address, "--resume").err
    assert OUTPUT.read_bytes() == Path("unbroken.npz").read_bytes()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_local_cluster_listens_on_loopback_only_and_ends_with_the_program(w2v, stop):
    process = start(*LONG, "--cluster", "local", "--threads", 2)
    parent = psutil.Process(process.pid)
    workers = parent.children(recursive=True)
    sockets = [each for one in (parent, *workers) for each in one.net_connections()]
    os.killpg(process.pid, stop)  # as a terminal does
    _, err = process.communicate(timeout=60)
    assert len(workers) == 2
    assert {each.laddr.ip for each in sockets} == {HOST}
    assert "Traceback" not in err
    wait_until(lambda: not any(map(is_alive, workers)))
    if stop == signal.SIGINT:
        assert process.returncode == 130
        w2v(*LONG, "--resume")
        w2v(*LONG, "-o", "unbroken.npz")
        assert OUTPUT.read_bytes() == Path("unbroken.npz").read_bytes()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_run_over_tls(w2v, tmp_path):
    pytest.importorskip("cryptography")
    keys = distributed.Security.temporary()
    Path("cert.pem").write_text(keys.tls_ca_file)
    Path("key.pem").write_text(keys.tls_client_key)
    prefix = "DASK_DISTRIBUTED__COMM__"
    env = {f"{prefix}REQUIRE_ENCRYPTION": "True", f"{prefix}TLS__CA_FILE": "cert.pem"}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        env |= {f"{prefix}TLS__{role}__CERT": "cert.pem", f"{prefix}TLS__{role}__KEY": "key.pem"}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]
    with Cluster(tmp_path, "tls", env) as secure:
        secure.add_worker()
        assert secure.address.startswith("tls://")
        w2v("train", DEMO, *flags, "--cluster", secure.address, "-o", "tls.npz", env=env)
        with pytest.raises(OptionError, match="TLS"):
            trained(cluster=secure.address)
    assert Path("tls.npz").read_bytes() == trained()


def test_a_workers_address_is_not_taken_for_the_schedulers(cluster):
    scale(cluster, 1)
    with pytest.raises(DataError, match="No Dask scheduler answers"):
        trained(cluster=next(iter(cluster.client.nthreads())))


def test_a_local_cluster_lets_in_nobody_without_its_key():
    with local_workers(1) as workers:
        workers.client.wait_for_workers(1)
        addresses = [workers.client.scheduler.address, *workers.client.nthreads()]
        own = psutil.Process()
        (worker,) = (each for each in own.children() if addresses[0] in each.cmdline())
        listening = {c.laddr.port for c in worker.net_connections() if c.status == "LISTEN"}
        assert listening == {int(addresses[1].rpartition(":")[2])}
        stranger = Security.temporary().get_connection_args("client")
        stranger["ssl_context"].check_hostname = False
        stranger["ssl_context"].verify_mode = ssl.CERT_NONE
        for address in addresses:
            assert address.startswith("tls://127.0.0.1:")
            with pytest.raises(OSError):
                workers.client.sync(connect, address, timeout=0.5, **stranger)
