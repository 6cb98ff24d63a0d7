"""Reading tables on one thread, beside plain DuckDB doing the same job."""

import gzip
import sys
import time
from itertools import islice

import duckdb
import peer
from harness import DATA, WORK, report, timed

from w2v_cli.jobs.inputs import inputs_of
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.text.options import TextOptions

LOG = {"tokenizer": "items", "group_by": "user", "order_by": "time"}
EVENTS = """
    SELECT 'u' || hash(n // 8) % 1000000007 AS user,
        timestamp '2020-01-01' + to_seconds((hash(n // 8 * 7) % 90000000 + n % 8)::INT) AS time,
        'SKU-' || floor(pow(20000, hash(n * 3) % 100000 / 100000))::INT AS item
    FROM range({}) AS events(n) ORDER BY hash(n)"""
NUMBER_AND_SORT = """
    CREATE TABLE events AS SELECT user, time::TIMESTAMP AS time, item FROM {};
    CREATE TABLE items AS SELECT item, row_number() OVER () AS id FROM events GROUP BY item;
    SELECT id FROM events JOIN items USING (item) ORDER BY user, time"""


def saved(name, query, formats=("csv", "jsonl", "parquet")):
    WORK.mkdir(parents=True, exist_ok=True)
    paths = [WORK / f"{name}.{each}" for each in formats]
    for path in paths:
        if not path.exists():
            duckdb.sql(f"COPY ({query}) TO '{path}'")
    return paths


def with_a_frame(paths):
    return {path.suffix[1:]: path for path in paths} | {
        "frame": duckdb.sql(f"FROM '{paths[-1]}'").df()
    }


def best(job, *arguments, **keywords):
    times = []
    for _ in range(3):
        started = time.perf_counter()
        job(*arguments, **keywords)
        times.append(time.perf_counter() - started)
    return min(times)


def ours(corpus, **options):
    read_corpus(inputs_of(corpus), TextOptions(**options), threads=1).ids.close()


def engine(table, query):
    connection = duckdb.connect(config={"threads": 1, "memory_limit": "500MB"})
    if hasattr(table, "columns"):
        connection.register("frame", table)
    connection.execute(
        query.format("frame" if hasattr(table, "columns") else f"'{table}'")
    ).fetchnumpy()


def compare(name, own, other, most):
    report(name, own / other, at_most=most, note=f"{own:.2f} s against {other:.2f} s")


def events(_):
    for name, table in with_a_frame(saved("events", EVENTS.format(3_000_000))).items():
        times = best(ours, table, **LOG), best(engine, table, NUMBER_AND_SORT)
        compare(f"Read, sort and group 3M events: {name}", *times, 2)


def short_texts(count):
    """Wikipedia's lines, cut to about the length of a post."""
    with gzip.open(DATA / "wikipedia-17m.txt.gz", "rt", encoding="utf-8") as lines:
        words = (line.split() for line in lines)
        cut = (" ".join(each[at : at + 25]) for each in words for at in range(0, len(each), 25))
        import pandas

        duckdb.register("texts", pandas.DataFrame({"text": list(islice(cut, count))}))
    return saved(f"texts-{count}", "SELECT 1990 + hash(text) % 30 AS year, text FROM texts")


def where(_):
    """We also tokenise the texts that are kept, so the engine is given that time too."""
    tables = with_a_frame(short_texts(500_000))
    kept = tables["frame"].query("year == 2001")["text"]
    (plain := WORK / "kept.txt").write_text("\n".join(kept), encoding="utf-8")
    for name, table in tables.items():
        own = best(ours, table, where="year=2001")
        choosing = best(engine, table, "SELECT text FROM {} WHERE year = 2001")
        compare(f"--where on 500,000 rows: {name}", own, choosing + best(ours, plain), 2)
        report("  beside the engine's query alone", own / choosing)


def texts(_):
    tables = with_a_frame(short_texts(200_000))
    (plain := WORK / "texts.txt").write_text("\n".join(tables["frame"]["text"]), encoding="utf-8")
    for name, table in tables.items():
        compare(
            f"200,000 texts, beside a plain file: {name}", best(ours, table), best(ours, plain), 1.3
        )


def memory(_):
    (log,) = saved("many-events", EVENTS.format(30_000_000), ["csv"])
    options = (f"--{name.replace('_', '-')}={value}" for name, value in LOG.items())
    capped = "prlimit", "--as=2000000000", sys.executable, "-m", "w2v_cli"
    run = timed(*capped, "explain", "noise", log, *options, "-q")
    report("30M events under a cap of 2 GB: peak MB", run.peak_mb, note=f"{run.seconds:.0f} s")


if __name__ == "__main__":
    peer.run_parts([events, where, texts, memory])
