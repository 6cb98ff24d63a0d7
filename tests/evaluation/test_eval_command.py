import json
from pathlib import Path

from support import make_model

from w2v_cli.model.formats.models import save_model

VECTORS = {"cat": [1, 0], "dog": [1, 0.2], "sun": [0, 1], "tea": [-1, 1]}


def prepare():
    save_model(make_model(VECTORS), Path("model.npz"))
    save_model(make_model({word: VECTORS[word] for word in ["sun", "dog", "cat"]}), Path("b 2.npz"))
    Path("pairs.csv").write_text("cat,dog,9\ncat,sun,3\ncat,tea,1\ncat,moon,2\n")


def test_the_columns(w2v):
    prepare()
    result = w2v("eval", "pairs.csv")
    one = "1.000000"
    assert result.rows == [["pairs.csv", "all", "spearman", one, "3", "4", one, one, "model.npz"]]
    assert "4 rated pairs" in result.err


def test_models_are_compared_on_what_they_share(w2v):
    prepare()
    Path("none.txt").write_text("w x y z\n")
    arguments = ("pairs.csv", "none.txt", "-m", "model.npz", "-m", "b 2.npz", "--format", "json")
    rows = json.loads(w2v("eval", *arguments).out)
    assert list(rows[0])[:6] == ["benchmark", "section", "metric", "score", "covered", "total"]
    assert [(row["model"], row["score"], row["covered"]) for row in rows] == [
        ("model.npz", 1, 2),
        ("b 2.npz", 1, 2),
        ("model.npz", None, 0),
        ("b 2.npz", None, 0),
    ]


def test_a_missing_file_stops_before_any_row(w2v):
    prepare()
    result = w2v("eval", "pairs.csv", "absent.csv", status=1)
    assert "absent.csv" in result.err and not result.out
