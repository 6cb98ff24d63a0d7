"""A data frame, a Series or some strings give what the same data in a file does."""

from datetime import date, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import w2v_cli
from w2v_cli import DataError

pytestmark = pytest.mark.usefixtures("w2v")
TEXTS = ["Microsoft's deal, at last.", "The <b>cat</b> sat on Microsoft", "A dog and a cat ran"]
DATA = {
    "id": [7, 8, 9],
    "day": [date(2024, 3, 1), date(2024, 1, 31), date(2023, 5, 5)],
    "stars": [1.5, None, 3.0],
    "text": TEXTS,
}
FRAMES = [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table]
MODEL = w2v_cli.from_arrays(["cat", "dog", "microsoft", "deal"], np.eye(4) + 0.1)


def listed(corpus, **options):
    return w2v_cli.tfidf(corpus, scheme="counts", top=None, **options).listing().table


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"where": "stars=2.."},
        {"where": "day=2024-01"},
        {"order_by": "day"},
        {"group_by": "day", "bin": "year"},
        {"group_by": "stars"},
    ],
)
def test_a_frame_is_its_file(frame, options):
    pd.DataFrame(DATA).to_csv("a.csv", index=False)
    assert listed(frame(DATA), **options) == listed("a.csv", **options) != []


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, pl.Series, pa.array])
def test_strings_are_tokenised_as_cells_are(kind):
    assert listed(kind(TEXTS)) == listed(pl.DataFrame({"text": TEXTS}))
    assert [row.match for row in w2v_cli.concordance("microsoft", kind(TEXTS))] == ["Microsoft"] * 2


@pytest.mark.parametrize(
    ("corpus", "names"),
    [
        (dict(zip("abc", TEXTS, strict=True)), "abc"),
        (pd.Series([*TEXTS, None], [*"abcd"]), "abcd"),
        (pd.DataFrame({"text": TEXTS}), "012"),
        (pd.DataFrame({"body": TEXTS})[1:], "12"),
        (pd.DataFrame(DATA)[1:], "89"),
        (pd.DataFrame(DATA, [*"abc"]), "abc"),
        (pd.DataFrame(DATA | {"n": [4, 5, 6]}).set_index("n"), "456"),
    ],
)
def test_an_index_names_the_documents(corpus, names):
    assert [row.document for row in w2v_cli.score(MODEL, corpus, toward="cat")] == [*names]
    w2v_cli.embed(
        MODEL, corpus.fillna("") if isinstance(corpus, pd.Series) else corpus, output="d.npz"
    )
    assert w2v_cli.load("d.npz").words == [*names]


@pytest.mark.parametrize("frame", FRAMES)
def test_kept_columns_keep_their_types(frame):
    more = {"at": [datetime(2024, 1, 1, 9, 30)] * 3, "ok": [True, False, True]}
    rows = w2v_cli.score(MODEL, frame(DATA | more), toward="cat", keep=["id", "stars", "at", "ok"])
    assert rows[0][3:] == (7, 1.5, more["at"][0], True) and rows[1].stars is None
    assert [*map(type, rows[2][3:5])] == [int, float]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("zone", ["Asia/Tokyo", "America/New_York", "+05:00", "-03:00"])
def test_a_time_is_chosen_on_its_own_clock(frame, zone):
    times = pd.to_datetime(["2024-01-31 23:30", "2024-02-01 00:30"]).tz_localize(zone)
    columns = {"id": [*"ab"], "utc": times.tz_convert("UTC"), "at": times, "text": ["cat", "dog"]}
    table = pd.DataFrame(columns)
    table.to_parquet("a.parquet")
    pl.DataFrame(table).write_parquet("b.parquet")
    for corpus in (frame(table), "a.parquet", "b.parquet"):
        assert [row.document for row in listed(corpus, where="at=2024-02-01")] == ["b"]
    kept = [row.at for row in w2v_cli.score(MODEL, frame(table), toward="cat", keep="at")]
    assert [each.isoformat() for each in kept] == [each.isoformat() for each in times]


def test_half_an_hour_of_a_zone_counts():
    table = pd.DataFrame({"at": pd.to_datetime(["2024-01-01 00:10+05:30"]), "text": ["x"]})
    assert listed(table, group_by="at", bin="day")[0].document == "2024-01-01"


@pytest.mark.parametrize("frame", FRAMES)
def test_columns_that_differ_only_in_case_stay_apart(frame):
    table = frame({"Text": ["raw"], "text": ["clean"]})
    assert [row.term for row in listed(table, column="text")] == ["clean"]


def test_single_precision_keeps_its_boundaries():
    table = pd.DataFrame({"k": np.float32([0.1, 0.3, 0.7]), "text": [*"abc"]})
    assert [row.term for row in listed(table, where="k=0.1..0.3")] == ["a", "b"]
    assert [row.document for row in listed(table, group_by="k", bin=0.1)] == ["0.1", "0.3", "0.7"]


def test_odd_columns_block_nothing_and_kept_strings_stay():
    odd = {"cut": pd.cut([1, 2, 3], 2), "sparse": pd.arrays.SparseArray([0, 0, 1])}
    table = pd.DataFrame(DATA | odd | {"v": ["1.0", "2.00", "x"]})
    assert [r.v for r in w2v_cli.score(MODEL, table, toward="cat", keep="v")] == [*table.v]


def test_column_names_are_never_the_text():
    table = pd.DataFrame({"id": [7, 8, 9], "text": TEXTS})
    assert listed(table.to_dict("list")) == listed(table)
    with pytest.raises(DataError, match="one data frame"):
        listed([table, table])


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_names_may_be_a_dict_or_a_series(kind):
    baskets = [[1.0, 2.0, 3.0]] * 20
    model = w2v_cli.train(baskets, tokenizer="items", names=kind({1: "red cup", 2: "pot"}), dim=2)
    assert model.similar(2, to=1)[0].name == "red cup"


def test_metadata_may_be_a_series():
    for name in "ab":
        Path(f"{name}.txt").write_text(name)
    years = pd.Series({"a.txt": 1990, "b.txt": 2001}, name="year")
    assert [r.term for r in listed(["a.txt", "b.txt"], metadata=years, where="year=2001")] == ["b"]


@pytest.mark.parametrize(
    "cells",
    [
        ["-1001234567890123456", "-1001234567890123457"],
        ["1001234567890123456.0", "1001234567890123457.0"],
        ["1.1", "1.10"],
    ],
)
def test_long_ids_and_dotted_codes_stay_apart(cells):
    table = pd.DataFrame({"k": cells, "text": [*"ab"]})
    assert len({row.document for row in listed(table, group_by="k")}) == 2
    assert [row.term for row in listed(table, where=f"k={cells[1]}")] == ["b"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1990-03-01", "1990"], "line 3, column 'k': '1990' names no one month"),
        (["1700000000000", "1700000000"], "line 3, column 'k': 1700000000 is a time in another"),
    ],
)
def test_a_bin_invents_no_date(cells, cause):
    pd.DataFrame({"k": cells, "text": [*"ab"]}).to_csv("a.csv", index=False)
    with pytest.raises(DataError, match=cause):
        listed("a.csv", group_by="k", bin="month")


@pytest.mark.parametrize("cell", ["x\t", '  "x"', "X"])
@pytest.mark.parametrize("filler", [1, 100_000])
def test_a_large_file_is_read_as_a_small_one(cell, filler):
    Path("a.csv").write_text("text,k\na,x\n" + "some filler,y\n" * filler + f"b,{cell}\nc,z\n")
    assert [row.term for row in listed("a.csv", where=["k=x", "K=z"])] == [*"abc"]


@pytest.mark.parametrize(
    "paths",
    [
        ["corpsu.txt"],
        ["a.txt", "my notes"],
        ["my notes"],
        ["data/a b.txt", "data/c d.txt"],
        ["novels", "plays"],
        ["données/romans"],
        ["My Documents/State of the Union 2020"],
        ["my corpus/part one", "my corpus/part two"],
        ["a b.CSV", "my file.TXT"],
    ],
)
def test_a_mistyped_path_is_never_trained_on(paths):
    Path("a.txt").write_text("some words")
    with pytest.raises(DataError, match="There is no file"):
        w2v_cli.train(paths)
    assert w2v_cli.tfidf(["a.txt"]).words == ["some", "words"]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame,
        lambda data: pd.DataFrame(data).set_index(next(iter(data))),
        pl.DataFrame,
        pa.table,
    ],
)
def test_metadata_names_and_a_log_may_be_frames_and_ids_integers(frame):
    Path("c").mkdir()
    for name in "ab":
        Path(f"c/{name}.txt").write_text(name)
    sheet = frame({"file": ["a.txt", "b.txt"], "year": [1990, 2001]})
    assert [row.term for row in listed("c", metadata=sheet, where="year=2000..")] == ["b"]
    log = frame({"user": np.arange(300) // 3, "item": np.arange(300) % 7 + 100})
    names = frame({"item": [100, 101], "name": ["cup", "pot"]})
    model = w2v_cli.train(log, tokenizer="items", group_by="user", names=names, dim=4, epochs=1)
    assert (
        100 in model
        and (model[np.int64(100)] == model["100"]).all()
        and model.index(101) == model.index("101")
    )
    assert model.similar(100, among=[101]) == model.similar("100", among=["101"])
    assert model.similar(100, to=101)[0].name == "pot"
    assert w2v_cli.similar(model, [100, 101, 102, 103]) == w2v_cli.similar(
        model, ["100", "101", "102", "103"]
    )
    assert w2v_cli.recommend(model, [100], exclude=[102]) == w2v_cli.recommend(
        model, "100", exclude="102"
    )
    assert model.similarity(100, 101) == model.similarity("100", "101")
    assert model.analogy(100, 101, 102) == model.analogy("100", "101", "102")
    assert [*w2v_cli.pca(model, [100, 101, 102]).points] == ["100", "101", "102"]
    assert {row.group for row in w2v_cli.recommend(model, history=log, group_by="user")} == {
        *map(str, range(100))
    }


def test_a_frame_is_searched_and_quoted():
    frame = pd.DataFrame(DATA)
    (hit,) = w2v_cli.search(w2v_cli.tfidf(frame), like=8, top=1, snippets=frame)
    assert (hit.document, hit.snippet) in zip("789", TEXTS, strict=True)


def test_a_nested_column_is_no_text():
    with pytest.raises(DataError, match="'text' holds nested"):
        w2v_cli.tfidf(pl.DataFrame({"text": [{"en": "a"}]}))
