"""The engine gives what our own reader does, and nothing of a user's becomes SQL."""

import csv
import gzip
import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import DEMO

import w2v_cli
from w2v_cli import DataError
from w2v_cli.reading.corpus import rows
from w2v_cli.reading.tables import engine

pytestmark = pytest.mark.usefixtures("w2v")
TEXT = st.lists(
    st.sampled_from(["cat", "é", " ", ",", ";", "\t", '"', "\n", "text", "[1]", "&amp;"])
)
TABLE = st.lists(st.tuples(st.sampled_from(["a", "B ", "", "NA"]), TEXT.map("".join)), min_size=1)


def as_csv(table, delimiter=",", **options):
    writer = csv.writer(file := io.StringIO(), delimiter=delimiter, **options)
    writer.writerows([("side", "text"), ("a", "first row"), *table])
    return file.getvalue()


def as_json_lines(table):
    return "\n".join(json.dumps({"side": s, "text": t}) for s, t in [("a", "first"), *table])


WRITERS = {
    "a.csv": as_csv,
    "b.csv": lambda table: "\ufeffMy title\n\n" + as_csv(table, ";", quoting=csv.QUOTE_ALL),
    "joined.csv": lambda table: as_csv(table) + "\r\n" + as_csv(table),
    "spaced.csv": lambda table: "side, text\n" + "".join(f'{s}, "{t}"\n' for s, t in table),
    "a.tsv": lambda table: as_csv(table, "\t", lineterminator="\n"),
    "bare.tsv": lambda table: "side\ttext\n" + "".join(f"{s}\t{t}\n" for s, t in table),
    "utf16.csv": lambda table: as_csv(table).encode("utf-16"),
    "a.csv.gz": lambda table: gzip.compress(as_csv(table).encode()),
    "lone.csv": lambda table: pd.DataFrame({"text": [t for _, t in table]}).to_csv(index=False),
    "a.jsonl": as_json_lines,
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(table=TABLE, options=st.sampled_from([{}, {"group_by": "side"}, {"where": "side=a"}]))
def test_the_engine_agrees_with_our_own_reader(read, monkeypatch, name, table, options):
    results = []
    for worth in (0, 10**9):
        monkeypatch.setattr(rows, "WORTH_THE_ENGINE", worth)
        try:
            results.append(read(files={name: WRITERS[name](table)}, **options))
        except DataError as error:
            results.append(str(error))
    assert results[0] == results[1]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "a.csv.gz", "utf16.csv", "b.csv"])
def test_a_sound_file_is_read_by_the_engine(read, monkeypatch, name):
    monkeypatch.setattr(rows, "WORTH_THE_ENGINE", 0)
    monkeypatch.setattr(rows.TableRows, "parsed", None)
    assert read(files={name: WRITERS[name]([("b", "x, y")])}).documents["2"] == "x y"


@pytest.mark.parametrize("options", [{}, {"order_by": "n"}])
def test_a_late_fault_is_placed_and_no_row_is_lost_or_repeated(read, options):
    sound = "n,text\n" + "".join(f"{n},word {n}\n" for n in range(120_000))
    with pytest.raises(DataError, match="line 120002: the row has 3 cells"):
        read(files={"a.csv": sound + "1,two,three\n"}, **options)
    documents = read(files={"a.csv": sound + "120000\n120001,last\n"}, **options).documents
    assert [*documents.values()] == [*(f"word {n}" for n in range(120_000)), "", "last"]


def test_a_value_in_doubt_is_placed_past_cells_of_several_lines(read, monkeypatch):
    monkeypatch.setattr(rows, "WORTH_THE_ENGINE", 0)
    with pytest.raises(DataError, match=r"a\.csv, line 5, column 'n'.*'many'"):
        read(files={"a.csv": 'n,text\n1,"a\nb"\n\nmany,c\n'}, where="n=1..")


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
@pytest.mark.parametrize("stem", ["a*", "a[1]", "it's", "s3:", "y=1", "~"])
def test_names_values_and_paths_are_never_sql(read, monkeypatch, suffix, stem):
    monkeypatch.setattr(rows, "WORTH_THE_ENGINE", 0)
    odd = """x"'); DROP TABLE x1; -- {0}"""
    frame = pd.DataFrame({odd: [odd, "b"], "t'xt": ["kept words", "lost"]})
    for each, table in ((stem, frame), ("a1", frame[1:])):
        path = Path(each + suffix)
        if suffix == ".jsonl":
            table.to_json(path, orient="records", lines=True)
        else:
            (table.to_csv if suffix == ".csv" else table.to_parquet)(path, index=False)
    options = {"column": "t'xt", "where": f"{odd}={odd}", "group_by": odd}
    assert read(stem + suffix, **options).documents == {odd: "kept words"}


def test_long_rows_of_parquet_come_whole_and_in_order(read):
    pd.DataFrame(
        {"n": range(70, 0, -1), "text": [f"w{n} " + "x" * 9000 + " a" * 480_000 for n in range(70)]}
    ).to_parquet("a.parquet")
    for options, first in (({}, 0), ({"order_by": "n"}, 69)):
        counts = w2v_cli.concordance(f"w{first}", "a.parquet", count=True, **options)
        assert [(row.count, row.tokens) for row in counts] == [(1, 480_002)] + [(0, 480_002)] * 69


def test_long_texts_are_sorted_in_more_memory_than_the_engine_starts_with(read, monkeypatch):
    monkeypatch.setattr(engine, "_MEMORY", 25)
    table = "n,text\n" + "".join(f"{-n},w{n}{' ' * 20_000}end\n" for n in range(2100))
    documents = read(files={"a.csv": table}, order_by="n").documents
    assert [*documents.values()] == [f"w{n} end" for n in reversed(range(2100))]


def test_the_bytes_do_not_depend_on_the_threads():
    events = range(300_000)
    log = pd.DataFrame(
        {
            "user": [n * 7919 % 9001 for n in events],
            "t": [n % 13 for n in events],
            "item": [n % 503 for n in events],
        }
    )
    log.to_csv("log.csv", index=False)
    options = {"tokenizer": "items", "group_by": "user", "order_by": "t", "dim": 2, "epochs": 1}
    lists = log.sort_values("t", kind="stable").groupby("user", sort=False)["item"].agg(list)
    lists = lists[log.groupby("user", sort=False)["t"].min().sort_values(kind="stable").index]
    expected = w2v_cli.train(list(lists), tokenizer="items", dim=2, epochs=1)
    for corpus, threads in (("log.csv", 1), ("log.csv", 4), (log, 4)):
        model = w2v_cli.train(corpus, threads=threads, **options)
        assert model.info() == expected.info() and (model.vectors == expected.vectors).all()


def test_plain_text_a_word_list_and_a_query_never_import_the_engine():
    Path("stop.csv").write_text("word\nthe\n")
    code = (
        f"import sys, w2v_cli as w; w.tfidf({str(DEMO)!r}, stopwords='stop.csv').similar('cat');"
        "assert 'duckdb' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
