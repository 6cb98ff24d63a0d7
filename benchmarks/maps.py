"""The t-SNE map and k-means of 10,000 words, beside scikit-learn's default t-SNE."""

import sys
import time

import numpy as np
from harness import report, wikipedia
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors

import w2v_cli
from w2v_cli.model.matrices import unit_rows
from w2v_cli.statistics.kmeans import cluster_vectors
from w2v_cli.statistics.tsne import tsne_layout

WORDS = 10_000


def timed(function, *arguments):
    started = time.perf_counter()
    return function(*arguments), time.perf_counter() - started


def neighbours(points):
    return NearestNeighbors(n_neighbors=10).fit(points).kneighbors(return_distance=False)


def main(size="full"):
    units = unit_rows(w2v_cli.train(wikipedia(size)).vectors[:WORDS])
    true = neighbours(units)

    def kept(points):
        return np.mean([len({*a} & {*b}) for a, b in zip(true, neighbours(points), strict=True)])

    print(f"k-means: {timed(cluster_vectors, units)[1]:.1f} s", flush=True)
    ours, seconds = timed(tsne_layout, units)
    theirs, peer = timed(TSNE(random_state=0).fit_transform, units)
    times = f"{seconds:.1f} s and {peer:.1f} s"
    report("t-SNE: time over the defaults'", seconds / peer, at_most=0.5, note=times)
    counts = f"{kept(ours):.2f} and {kept(theirs):.2f} of 10"
    report("t-SNE: neighbours kept, over the defaults'", kept(ours) / kept(theirs), note=counts)


if __name__ == "__main__":
    main(*sys.argv[1:])
