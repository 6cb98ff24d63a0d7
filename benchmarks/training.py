"""The training benchmark: skip-gram beside gensim, whole process against whole process."""

import filecmp
import sys
import tempfile

import peer
from harness import WORK, median_of, python, report, w2v, wikipedia
from peer import STANDARD

FLOORS = {"analogies": 0.38, "WordSim-353": 0.64}
# The name alone would leave this processor's own features on.
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma,+bmi,+bmi2"}
QUERY = "from gensim.models import KeyedVectors; KeyedVectors.load('gensim.kv').most_similar('cat')"


def race(size):
    corpus = wikipedia(size)
    peer.compile_kernels(wikipedia("1m"))
    theirs = peer.gensim(corpus, STANDARD)
    their_scores = theirs.scores()
    mine = median_of(3, lambda: peer.ours(corpus, STANDARD))
    peer.report_speed("numba", mine, theirs, at_least=14)
    peer.report_scores("numba", mine.scores(), their_scores, FLOORS)
    report("numba: peak memory, MB", mine.peak_mb, at_most=600, note=f"gensim {theirs.peak_mb:.0f}")

    asked = median_of(5, lambda: w2v("similar", "cat", "-m", mine.model))
    peer.report_speed("similar, cold", asked, median_of(5, lambda: python(QUERY)), at_least=3)

    (WORK / mine.model).replace(WORK / "two-threads.npz")
    alone = median_of(3, lambda: peer.ours(corpus, STANDARD | {"threads": 1}))
    if not filecmp.cmp(WORK / alone.model, WORK / "two-threads.npz", shallow=False):
        sys.exit("One thread and two gave different files.")
    note = f"{alone.seconds:.1f} s on one, the same bytes"
    report("numba: two threads against one", alone.seconds / mine.seconds, at_least=1.7, note=note)

    with tempfile.TemporaryDirectory() as empty:
        first = peer.ours(corpus, STANDARD, env={"NUMBA_CACHE_DIR": empty})
    report("numba: seconds more for the first run", first.seconds - mine.seconds, at_most=15)

    peer.compile_kernels(wikipedia("1m"), env=AVX2)
    narrow = median_of(3, lambda: peer.ours(corpus, STANDARD, env=AVX2))
    peer.report_speed("numba on AVX2", narrow, theirs)

    for name, change, speed, floors in (
        ("--shards 1", {"shards": 1}, None, peer.near(their_scores)),
        ("numpy, one thread", {"engine": "numpy", "threads": 1}, 1.5, FLOORS),
    ):
        other = peer.ours(corpus, STANDARD | change)
        peer.report_speed(name, other, theirs, at_least=speed)
        peer.report_scores(name, other.scores(), their_scores, floors)


if __name__ == "__main__":
    peer.run_parts([race])
