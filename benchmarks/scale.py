"""Ten times the benchmark's tokens, with a vocabulary of over a million words."""

import sys

import numpy as np
import peer
from harness import WORK, cached_text, median_of, report, wikipedia
from peer import STANDARD

from w2v_cli import load

WORDS, LINE, LINES_AT_ONCE = 1_200_000, 100, 10_000


def zipf_lines(tokens):
    """Words drawn independently, which is harder on the caches than real text."""
    random = np.random.default_rng(1)
    words = np.array([f"w{rank:x}" for rank in range(WORDS)], object)
    cumulative = np.cumsum(1 / np.arange(1, WORDS + 1))
    for _ in range(tokens // (LINE * LINES_AT_ONCE)):
        ranks = cumulative.searchsorted(random.random((LINES_AT_ONCE, LINE)) * cumulative[-1])
        yield from (" ".join(line) + "\n" for line in words[ranks].tolist())


def tenfold(size):
    peer.compile_kernels(wikipedia("1m"))
    usual = median_of(3, lambda: peer.ours(wikipedia(size), STANDARD))
    usual_tokens = load(WORK / usual.model).info()["tokens"]
    corpus = cached_text(f"zipf-{size}.txt", zipf_lines(10 * usual_tokens))
    large = peer.ours(corpus, STANDARD)
    model = load(WORK / large.model)
    tokens = model.info()["tokens"]
    ratio = large.seconds / tokens / (usual.seconds / usual_tokens)
    note = f"{tokens:,} tokens and {len(model):,} words in {large.seconds:.0f} s"
    report("Time per word, over the benchmark's", ratio, at_most=1.35, note=note)

    matrices = 2 * model.vectors.nbytes / 2**20
    vocabulary = sum(sys.getsizeof(word) + 16 for word in model) / 2**20  # its pointer and count
    note = f"peak {large.peak_mb:.0f}, matrices {matrices:.0f}, vocabulary {vocabulary:.0f}"
    report("MB beyond the model", large.peak_mb - matrices - vocabulary, at_most=500, note=note)


if __name__ == "__main__":
    peer.run_parts([tenfold])
