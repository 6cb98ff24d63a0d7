import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.manifold import trustworthiness
from support import make_model
from threadpoolctl import threadpool_limits

import w2v_cli
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.model.matrices import unit_rows
from w2v_cli.statistics.kmeans import cluster_vectors
from w2v_cli.statistics.tsne import tsne_layout

SIZES = (12, 8, 5)
TRUTH = np.repeat(range(3), SIZES)
WORDS = [f"{'abc'[group]}{number}" for number, group in enumerate(TRUTH)]


def planted(truth=TRUTH):
    """A direction for each group, at lengths so different that they would mislead plain k-means."""
    random = np.random.default_rng(0)
    directions = np.eye(10)[truth] + random.normal(0, 0.05, (len(truth), 10))
    return (directions * random.uniform(0.1, 50, (len(truth), 1))).astype(np.float32)


@pytest.fixture
def model():
    return w2v_cli.from_arrays(WORDS, planted())


@pytest.mark.parametrize("stored", [np.asarray, csr_array])
def test_planted_groups_are_found_and_scored_by_their_means(stored):
    labels, scores = cluster_vectors(stored(planted()), 3)
    assert labels.tolist() == TRUTH.tolist()
    units = planted() / np.linalg.norm(planted(), axis=1, keepdims=True)
    means = np.array([units[group == TRUTH].mean(axis=0) for group in TRUTH])
    assert scores == pytest.approx((units * means).sum(1) / np.linalg.norm(means, axis=1), abs=1e-5)


def test_the_seed_decides_and_the_threads_do_not():
    vectors = np.random.default_rng(0).standard_normal((1200, 8), np.float32)

    def run(threads, seed):
        with threadpool_limits(threads):
            return [part.tobytes() for part in cluster_vectors(vectors, 6, seed)]

    assert run(1, 0) == run(4, 0) != run(1, 1)


def test_rows_run_from_the_largest_cluster_and_the_most_typical_word(model):
    rows = w2v_cli.clusters(model, k=3)
    assert [(row.word[0], row.cluster) for row in rows] == [("abc"[g], g + 1) for g in TRUTH]
    assert rows == sorted(rows, key=lambda row: (row.cluster, -row.score))
    assert rows == w2v_cli.clusters(model, WORDS[::-1], k=3)
    assert w2v_cli.clusters(model, k=3, top=1) == [rows[0], rows[12], rows[20]]
    assert w2v_cli.clusters(model)[-1].cluster == 4  # √(25 / 2)


def test_words_come_from_a_file_less_the_stop_words(model, tmp_path, caplog):
    (tmp_path / "words.csv").write_text("n,word\n1,A0\n2,a1\n3,b12\n4,nowhere\n")
    rows = w2v_cli.clusters(model, words=tmp_path / "words.csv", stopwords=["a1"])
    assert [row[:2] for row in rows] == [("a0", 1), ("b12", 2)]
    assert "nowhere" in caplog.text


def test_too_few_words_or_directions(model, caplog):
    with pytest.raises(DataError, match="3 clusters need at least 3 words, not 2"):
        w2v_cli.clusters(model, ["a0", "a1"], k=3)
    same = w2v_cli.WordVectors(make_model({"a": [1, 0], "b": [2, 0], "c": [0, 1], "z": [0, 0]}))
    assert w2v_cli.clusters(same, k=3) == [("a", 1, 1), ("b", 1, 1), ("c", 2, 1)]
    assert "too few directions" in caplog.text


def test_the_command_groups_every_document_and_draws_them(w2v, model, tmp_path):
    (tmp_path / "texts.txt").write_text("a0 a1\n" * 2000 + "b12 b13\n" * 12)
    w2v_cli.embed(model, "texts.txt", output="documents.npz")
    rows = w2v("clusters", "-m", "documents.npz", "-k", 2, "-n", "all").rows
    assert [row[1] for row in rows] == ["1"] * 2000 + ["2"] * 12
    model.save("model.npz")
    assert len(w2v("clusters", "-k", 3, "--plot", "a.svg", "--title", "Mine").rows) == 10 + 8 + 5
    assert all(text in (tmp_path / "a.svg").read_text() for text in (">Mine<", ">3: c2"))


@pytest.mark.parametrize("header", ["word,category", "Category;Word", "id\tterm\tclass"])
def test_purity_is_the_share_in_each_clusters_commonest_category(model, tmp_path, header):
    categories = {word: f"kind {word[0]}" for word in WORDS} | {"a0": "kind b", "unknown": "x"}
    line = {"w": "{0},{1}", "C": "{1};{0}", "i": "7\t{0}\t{1}"}[header[0]]
    (tmp_path / "a.csv").write_text(
        "\n".join([header, *(line.format(*c) for c in categories.items())])
    )
    (row,) = w2v_cli.evaluate(model, tmp_path / "a.csv")
    assert row[1:6] == ("all", "purity", 24 / 25, 25, 26)


def test_one_category_is_no_test(model, tmp_path):
    (tmp_path / "a.csv").write_text("word,category\na0,x\nb12,x\n")
    with pytest.raises(DataError, match="Purity needs 2"):
        w2v_cli.evaluate(model, tmp_path / "a.csv")


@pytest.mark.parametrize(("count", "components"), [(12, 2), (40, 3), (1100, 2)])
def test_tsne_keeps_each_point_among_its_own_group(count, components):
    truth = np.arange(count) % min(10, count // 4)
    points = tsne_layout(planted(truth), components)
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.diag([np.inf] * count)
    assert (truth[distances.argmin(axis=1)] == truth).mean() > 0.99
    units = unit_rows(planted(truth))
    assert trustworthiness(units, points, n_neighbors=3) > 0.9


@pytest.mark.parametrize("vectors", [[[1, 0]], [[1], [-1]], [[1, 1]] * 5, [[1, 0]] * 3 + [[0, 1]]])
def test_tsne_places_even_a_few_or_equal_vectors(vectors):
    points = tsne_layout(np.array(vectors, np.float32))
    assert points.shape == (len(vectors), 2)
    assert np.isfinite(points).all()


def test_pca_by_tsne_repeats_and_has_no_variance_or_origin(model):
    points, explained = w2v_cli.pca(model, method="tsne")
    assert (list(points), explained) == (WORDS, ())
    assert points == w2v_cli.pca(model, method="tsne").points
    with pytest.raises(OptionError, match="no origin"):
        w2v_cli.pca(model, method="tsne", origin=True)


def test_pca_passes_over_stop_words_unless_they_are_named():
    vectors = [[1, 0], [1, 0.1], [1, 0.2], [1, 0.5], [0, 1], [-1, 1]]
    model = w2v_cli.from_arrays(["the", "of", "The", "cat", "dog", "hen"], np.array(vectors))
    assert list(w2v_cli.pca(model, frequent=3, stopwords="english").points) == ["cat", "dog", "hen"]
    near = w2v_cli.pca(model, "the", neighbors=2, stopwords="english")
    assert list(near.points) == ["the", "cat", "dog"]


def test_a_shared_method_goes_to_the_commands_that_have_it(model, tmp_path):
    (config := tmp_path / "a.yaml").write_text("method: mul")
    assert w2v_cli.pca(model, config=config) == w2v_cli.pca(model)
    config.write_text("method: tsen")
    with pytest.raises(OptionError, match="one of pca, tsne"):
        w2v_cli.pca(model, config=config)


def test_directions_that_a_sample_misses_still_get_clusters():
    distinct = np.eye(15, dtype="f4")
    vectors = np.vstack([distinct[:3].repeat(10_000, axis=0), distinct[3:]])
    assert [cluster_vectors(vectors, 15, seed).labels.max() for seed in range(3)] == [14] * 3
