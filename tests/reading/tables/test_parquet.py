import pytest

from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.typed_files import open_parquet

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")


@pytest.mark.parametrize("repeats", [True, False])
def test_long_rows_are_held_a_few_at_a_time(tmp_path, repeats):
    book = "war " * 250_000
    texts = [book] * 100 if repeats else ["short", *(f"{book}{n}" for n in range(99))]
    pq.write_table(pa.table({"text": texts}), tmp_path / "a.parquet", write_batch_size=1)
    before = pa.total_allocated_bytes()
    with open_parquet(Source.of(tmp_path / "a.parquet")) as file:
        for (found,), text in zip(file.rows(["text"]), texts, strict=True):
            assert found == text.strip()
            assert pa.total_allocated_bytes() - before < 70 * len(book)


def test_every_row_group_is_read_in_order(tmp_path):
    pq.write_table(pa.table({"n": range(1000)}), tmp_path / "a.parquet", row_group_size=300)
    with open_parquet(Source.of(tmp_path / "a.parquet")) as file:
        assert list(file.rows(["n", None])) == [(str(n), "") for n in range(1000)]
