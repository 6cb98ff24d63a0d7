from pathlib import Path

import numpy as np
import pytest
import pytrec_eval

import w2v_cli


@pytest.mark.parametrize(
    ("collection", "documents"), [("cranfield", "documents.jsonl"), ("cisi", "documents.jsonl.gz")]
)
def test_the_scores_are_pytrec_eval_s(data, w2v, collection, documents):
    folder = data / collection
    w2v("tfidf", folder / documents, "--scheme", "bm25", "-n", 0, "-o", "index.npz")
    search = "search", "-m", "index.npz", "--queries", folder / "queries.tsv"
    run = pytrec_eval.parse_run(w2v(*search, "-n", 1000, "--format", "trec").out.splitlines())
    qrels = pytrec_eval.parse_qrel((folder / "qrels.txt").read_text().splitlines())
    names = {"map": "map", "ndcg@10": "ndcg_cut_10", "recall@100": "recall_100"}
    each = pytrec_eval.RelevanceEvaluator(qrels, {*names.values()}).evaluate(run).values()
    rows = w2v(*search, "--qrels", folder / "qrels.txt").rows
    assert [(metric, float(score), int(queries)) for metric, score, queries in rows] == [
        (ours, pytest.approx(np.mean([q[theirs] for q in each]), abs=2e-6), len(each))
        for ours, theirs in names.items()
    ]


@pytest.fixture
def judged(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts.txt").write_text("cat\ncat dog fish\nbird\n")
    Path("queries.tsv").write_text("q1\tcat\nq2\tzebra\n")

    def scores(qrels):
        Path("qrels.txt").write_text(qrels)
        index = w2v_cli.tfidf("texts.txt", min_count=1)
        return w2v_cli.search(index, queries="queries.tsv", qrels="qrels.txt", on_error=print)

    return scores


@pytest.mark.parametrize(
    "qrels",
    [
        "q1 0 2 2\nq1 0 3 1\nq1 0 1 0\n",
        "query-id\tcorpus-id\tscore\nq1\t2\t2\nq1\t3\t1\n",
        "query_id\tdoc_id\trelevance\titeration\nq1\t2\t2\t0\nq1\t3\t1\t0\n",
        '"label","docno","qid"\n2,"2","q1"\n1,"3","q1"\n',
        "query-id\tcorpus-id\tscore\nq1\t2\t2\nq1\tnot 1\t1\n",
    ],
)
def test_by_hand(judged, qrels):
    ndcg = (2 / np.log2(3)) / (2 + 1 / np.log2(3))
    assert [row.score for row in judged(qrels)] == pytest.approx([0.25, ndcg, 0.5])


def test_a_query_with_no_hit_scores_nothing(judged):
    assert judged("q1 0 1 1\nq2 0 3 1\n")[0] == ("map", 0.5, 2)


@pytest.mark.parametrize(
    ("qrels", "message"),
    [
        ("7 0 1 1\n", "None of the queries is judged"),
        ("q1 0 doc-1 1\n", "named by the same ids"),
        ("q1 0 1 1\nq1 0 2 yes\n", "line 2"),
    ],
)
def test_judgements_that_do_not_fit(judged, qrels, message):
    with pytest.raises(w2v_cli.DataError, match=message):
        judged(qrels)
