from concurrent.futures import ThreadPoolExecutor
from threading import Event

import faiss
import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

import w2v_cli
from w2v_cli.base import threads
from w2v_cli.base.threads import single_threaded
from w2v_cli.model import neighbours


def blas_threads():
    """Of those with one limit for the whole process. FAISS's has one for each thread, or none."""
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    return {
        pool["num_threads"]
        for pool in pools
        if pool.get("threading_layer") not in ("openmp", "disabled")
    }


def test_the_limit_holds_until_its_last_user_leaves():
    entered, may_leave = Event(), Event()

    def stay():
        with single_threaded():
            entered.set()
            may_leave.wait()

    with threadpool_limits(3), ThreadPoolExecutor(1) as pool:
        with single_threaded():
            assert faiss.omp_get_max_threads() == 1
            other = pool.submit(stay)
            entered.wait()
        during = blas_threads()
        may_leave.set()
        other.result()
        assert (during, blas_threads()) == ({1}, {3})
        assert faiss.omp_get_max_threads() == 3


def test_clusters_from_two_threads_leave_the_limit_as_it_was():
    vectors = np.random.default_rng(0).normal(size=(500, 8))
    model = w2v_cli.from_arrays(list(map(str, range(500))), vectors)
    alone = w2v_cli.clusters(model)
    with threadpool_limits(3, "blas"), ThreadPoolExecutor(2) as pool:
        assert list(pool.map(w2v_cli.clusters, [model] * 8)) == [alone] * 8
        assert blas_threads() == {3}


def test_many_queries_keep_to_the_limit_on_blas(monkeypatch):
    vectors = np.random.default_rng(0).normal(size=(3000, 8))
    model, pools = w2v_cli.from_arrays(list(map(str, range(3000))), vectors), []
    monkeypatch.setattr(threads, "usable_cores", lambda: 8)
    monkeypatch.setattr(
        threads, "ThreadPoolExecutor", lambda n: pools.append(n) or ThreadPoolExecutor(n)
    )
    monkeypatch.setattr(neighbours, "_SMALL_JOB", 0)
    for limit in (1, 3):
        with threadpool_limits(limit, "blas"):
            w2v_cli.similar(model, model.words[:100])
    assert pools == [3]
