"""The training benchmark: skip-gram beside gensim, whole process against whole process."""

import filecmp
import sys
import tempfile

import peer
from harness import WORK, median_of, python, report, w2v, wikipedia
from peer import STANDARD

from w2v_cli.training.engines.compiled.simd import LANES

FLOORS = {"analogies": 0.385, "WordSim-353": 0.65}
# The name alone would leave this processor's own features on.
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma,+bmi,+bmi2"}
QUERY = "from gensim.models import KeyedVectors; KeyedVectors.load('gensim.kv').most_similar('cat')"


def race(size):
    corpus = wikipedia(size)
    peer.compile_kernels(wikipedia("1m"))
    theirs = peer.gensim(corpus, STANDARD)
    their_scores = theirs.scores()
    mine = median_of(3, lambda: peer.ours(corpus, STANDARD))
    peer.report_speed("numba", mine, theirs, at_least=16 if LANES == 8 else 23)
    peer.report_scores("numba", mine.scores(), their_scores, FLOORS | {"analogies": 0.4})
    report("numba: peak memory, MB", mine.peak_mb, at_most=220, note=f"gensim {theirs.peak_mb:.0f}")
    (WORK / mine.model).replace(WORK / "two-threads.npz")

    quick = median_of(3, lambda: peer.ours(corpus, {"config": "fast", "threads": 2}))
    peer.report_speed("-c fast", quick, theirs, at_least=32)
    peer.report_scores("-c fast", quick.scores(), their_scores, FLOORS)

    asked = median_of(5, lambda: w2v("similar", "cat", "-m", mine.model))
    peer.report_speed("similar, cold", asked, median_of(5, lambda: python(QUERY)), at_least=3)

    alone = peer.ours(corpus, STANDARD | {"threads": 1})
    if not filecmp.cmp(WORK / alone.model, WORK / "two-threads.npz", shallow=False):
        sys.exit("One thread and two gave different files.")
    peer.report_speed("numba, one thread, the same bytes", alone, theirs)

    with tempfile.TemporaryDirectory() as empty:
        first = peer.ours(corpus, STANDARD, env={"NUMBA_CACHE_DIR": empty})
    report("numba: seconds more for the first run", first.seconds - mine.seconds, at_most=15)

    if LANES == 8:
        return
    peer.compile_kernels(wikipedia("1m"), env=AVX2)
    narrow = median_of(3, lambda: peer.ours(corpus, STANDARD, env=AVX2))
    peer.report_speed("numba on AVX2", narrow, theirs, at_least=16)


def engines(size):
    corpus = wikipedia(size)
    theirs = peer.gensim(corpus, STANDARD)
    mine = peer.ours(corpus, STANDARD | {"engine": "numpy", "threads": 1})
    peer.report_speed("numpy, one thread", mine, theirs)
    peer.report_scores("numpy, one thread", mine.scores(), theirs.scores(), FLOORS)


if __name__ == "__main__":
    peer.run_parts([race, engines])
