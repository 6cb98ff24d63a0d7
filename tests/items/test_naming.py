"""`--names`."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from support import FIXTURES, write_log

import w2v_cli

LOG = {"tokenizer": "items", "group_by": "session"}
KINDS = ["teacup", "lantern", "blanket"]
NAMES = {f"I{n}": f"{KINDS[n // 8]} no. {n}" for n in range(23)} | {"NEW": "a tall lantern"}


def write_names(path, names=NAMES):
    Path(path).write_text("item,name\n" + "".join(f"{id},{name}\n" for id, name in names.items()))
    return path


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """Each session keeps to one kind. I23 has no name."""
    random = np.random.default_rng(0)
    sessions = [8 * (n % 3) + random.permutation(8)[:4] for n in range(600)]
    return write_log(tmp_path_factory.mktemp("log") / "log.csv", sessions)


@pytest.fixture(scope="module")
def model(log):
    return w2v_cli.train(log, names=write_names(log.with_name("names.csv")), dim=8, **LOG)


@pytest.mark.parametrize(
    "command",
    ["similar I1", "recommend I1", "analogy I1 I2 I3", "pca", "clusters -k 3", "similar I1 --next"],
)
def test_each_listing_ends_in_the_name(model, w2v, command):
    model.save("model.npz")
    more = [] if command == "pca" else ["-n", "all"]
    rows = w2v(*command.split(), *more).rows
    assert len(rows) > 20 and [row[-1] for row in rows] == [NAMES.get(row[0], "") for row in rows]


def test_a_picture_shows_the_names(model, tmp_path):
    w2v_cli.pca(model, ["I1", "I9", "I23"], plot=tmp_path / "map.svg")
    picture = (tmp_path / "map.svg").read_text()
    assert "teacup no. 1" in picture and "lantern no. 9" in picture and "I23" in picture


def test_an_item_with_no_events_is_guessed_and_marked(model, caplog):
    assert {row.word for row in w2v_cli.similar(model, "NEW", top=8)} == {
        f"I{n}" for n in range(8, 16)
    }
    assert "guessed from the name: 'NEW'" in caplog.text


def test_names_survive_updates_and_copies(model, log, tmp_path):
    renamed = write_names(tmp_path / "new.csv", {"I2": "renamed"})
    updated = w2v_cli.train(log, init=model, names=renamed, **LOG)
    small = w2v_cli.convert(updated, tmp_path / "small.npz", dtype="int8", vectors_only=True)
    for each in (updated, pickle.loads(pickle.dumps(small)), tmp_path / "small.npz"):
        rows = w2v_cli.similar(each, "NEW", to=["I2", "I3"])
        assert {row.word: row.name for row in rows} == {"I2": "renamed", "I3": "teacup no. 3"}
    assert pickle.loads(pickle.dumps(rows)) == rows


@pytest.mark.parametrize(
    "table",
    [
        "w0,red mug\nw1,blue mug\n",
        "movieId,title,genres\nw0,red mug,x\nw1,blue mug,y\n",
        "description;sku\nred mug;w0\nblue mug;w1\n",
        "price,id,title\n3,w0,red  mug\n4,w1,blue mug\n4,w1,second name\n",
    ],
)
def test_tables_of_names(numbered, tmp_path, table):
    (tmp_path / "names.csv").write_text(table)
    model = w2v_cli.convert(numbered(np.eye(3)), tmp_path / "m.npz", names=tmp_path / "names.csv")
    assert [row.name for row in w2v_cli.similar(model, "w2")] == ["red mug", "blue mug"]


@pytest.mark.parametrize(
    ("table", "message"),
    [("a,b,c\nw0,1,2\n", "two columns"), ("id,name\nx,mug\n", "none is among the model's")],
)
def test_wrong_tables(numbered, tmp_path, table, message):
    (tmp_path / "names.csv").write_text(table)
    with pytest.raises(w2v_cli.DataError, match=message):
        w2v_cli.convert(numbered(np.eye(3)), tmp_path / "m.npz", names=tmp_path / "names.csv")


def test_a_saved_model_with_names_and_an_index_opens():
    model = w2v_cli.load(FIXTURES / "v3" / "named-indexed.npz")
    assert model.info()["index_recall"] == 1
    assert w2v_cli.similar(model, "w0", top=1) == [
        ("w1", pytest.approx(np.cos(0.1), abs=1e-6), "w0", "shade 1")
    ]
    assert w2v_cli.similar(model, "new", top=1)[0].name == "crimson"


def test_a_picture_marks_a_guess(model, tmp_path):
    w2v_cli.pca(model, ["I1", "I9", "NEW"], plot=tmp_path / "map.svg")
    picture = (tmp_path / "map.svg").read_text()
    assert "(guess) a tall lantern" in picture and "(guess) teacup" not in picture


def test_an_item_that_drift_follows_is_named(model, w2v):
    model.save("a.npz")
    kept = [word for word in model.words if word != "I2"]
    w2v_cli.convert(w2v_cli.from_arrays(kept, model[kept]), "b.npz", names=write_names("n.csv"))
    rows = w2v("drift", "a.npz", "b.npz", "--word", "I1", "--plot", "path.svg").rows
    assert [row[-1] for row in rows] == ["teacup no. 1"] * 2
    picture = Path("path.svg").read_text()
    assert "teacup no. 1 (a)" in picture and "teacup no. 2" in picture
    assert "guess" not in picture


def test_another_tool_s_ids_get_their_own_names_in_either_case(numbered, tmp_path):
    table = write_names(tmp_path / "n.csv", {"w0": "red mug", "W0": "other", "NEW": "tall mug"})
    model = w2v_cli.convert(numbered(np.eye(3)), tmp_path / "m.npz", names=table)
    rows = w2v_cli.similar(model, "w1", to=["w0", "NEW"])
    assert {row.word: row.name for row in rows} == {"w0": "red mug", "NEW": "tall mug"}


def test_exports_carry_the_names(model, tmp_path):
    w2v_cli.convert(model, tmp_path / "v.parquet")
    rows = w2v_cli.similar(tmp_path / "v.parquet", "I1", to=["I2", "I23"])
    assert {row.word: row.name for row in rows} == {"I2": "teacup no. 2", "I23": None}
    w2v_cli.convert(model, tmp_path / "v.tsv")
    lines = (tmp_path / "v_metadata.tsv").read_text().splitlines()
    assert lines == ["word\tname", *(f"{id}\t{NAMES.get(id, id)}" for id in model.words)]
    assert w2v_cli.load(tmp_path / "v.tsv").words == model.words


def test_underscores_keep_the_names(tmp_path):
    model, names = w2v_cli.from_arrays(["a b", "c"], np.eye(2)), {"a b": "mug"}
    named = w2v_cli.convert(model, tmp_path / "a.npz", names=write_names(tmp_path / "n.csv", names))
    joined = w2v_cli.convert(named, tmp_path / "b.npz", underscores=True)
    assert w2v_cli.similar(joined, "c") == [("a_b", 0, "c", "mug")]


def test_an_item_is_found_by_its_name_unless_others_share_it(tmp_path):
    (table := tmp_path / "n.csv").write_text("id,name\n1,Salt Road\n2,Lamp\n3,Lamp\n4,Salt Mug\n")
    plain = w2v_cli.from_arrays([*"123"], np.eye(3) + 1)
    model = w2v_cli.convert(plain, tmp_path / "m.npz", names=table)
    assert model.similar("salt road") == model.similar("1")
    with pytest.raises(w2v_cli.UnknownWordError, match="is the name of '2', '3'"):
        model.similar("Lamp")
    (row,) = w2v_cli.score(model, [["1", "4"]], toward="1")  # 4 has only a guessed vector
    assert row.tokens == 1
