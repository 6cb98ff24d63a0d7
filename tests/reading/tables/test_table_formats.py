"""One table, as pandas, R and Excel write it."""

import gzip
import io
import json
import sys
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import listed_stopwords

from w2v_cli.base.errors import DataError
from w2v_cli.bias.outside_figures import read_figures
from w2v_cli.counting.table import read_counts
from w2v_cli.documents.query_file import read_queries
from w2v_cli.reading.corpus.rows import TableRows
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.engine import Engine
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.phrase_file import read_phrases
from w2v_cli.reading.text.tokens import TextRules

pd = pytest.importorskip("pandas")
FRAME = pd.DataFrame({"_id": ["a", "b"], "Text": ["the cat, sat", "the dog ran"]})
ROWS = [["the cat, sat", "a"], ["the dog ran", "b"]]
NEWS = '"3","Mill shuts","Closed; for good"\n"1","Vote called","Today; at noon"\n'


def written(frame, method, **options):
    getattr(frame, method)(file := io.BytesIO(), **options)
    return file.getvalue()


def pick(name, content, column=(), others=(), header=True):
    """Each row's text, id and other cells."""
    data = content.encode() if isinstance(content, str) else content
    source = Source(name, name, lambda: io.BufferedReader(io.BytesIO(data)))
    options = TextOptions(column=column, header=header)
    with Engine() as engine:
        table = TableRows(engine, source, options)
        for name in others:
            table.want(name, "")
        return [[text, *cells] for text, _, *cells in table.parsed()]


SAME = {
    "index.csv": FRAME.to_csv(),
    "no-corner.csv": FRAME.to_csv(index_label=False),
    "r.tab": '"_id" "text"\n"1" "a" "the cat, sat"\n"2" "b" "the dog ran"\n',
    "a.xlsx": written(FRAME, "to_excel"),
    "margins.xlsx": written(FRAME, "to_excel", index=False, startrow=3, startcol=2),
    "a.parquet": written(FRAME, "to_parquet"),
    "a.parquet.gz": gzip.compress(written(FRAME, "to_parquet", index=True)),
    **{
        f"{orient}.json": FRAME.to_json(orient=orient)
        for orient in ("columns", "index", "records", "split", "table")
    },
    "indented.json": FRAME.to_json(orient="records", indent=2),
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "array.jsonl": FRAME.to_json(orient="records"),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "wrapped.json": json.dumps({"total": 2, "items": FRAME.to_dict("records")}),
    "jq.json": "\n".join(json.dumps(each, indent=1) for each in FRAME.to_dict("records")),
}


@pytest.mark.parametrize("name", SAME)
def test_every_format_gives_the_same_rows(name):
    assert pick(name, SAME[name]) == ROWS


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ('{\n "id": "a",\n "text": "x",\n "tags": [{"n": 1}]\n}', [["x", "a"]]),
        ('["x", "y"]', [["x", ""], ["y", ""]]),
        ('[{"docid": 1, "id": 2, "text": "x"}]', [["x", "2"]]),
        ("[]", []),
    ],
)
def test_other_shapes_of_json(content, rows):
    assert pick("a.json", content) == rows


@pytest.mark.parametrize(("name", "method"), [("a.xlsx", "to_excel"), ("a.parquet", "to_parquet")])
def test_typed_cells_become_plain_text(name, method):
    days = [datetime(2024, 1, 31), datetime(2024, 1, 31, 9, 30)]
    frame = pd.DataFrame({"day": days, "year": [1999, None], "share": [0.25, 2.0]})
    assert pick(name, written(frame, method), "day", ["year", "share"]) == [
        ["2024-01-31", "", "1999", "0.25"],
        ["2024-01-31T09:30:00", "", "", "2"],
    ]


@pytest.mark.parametrize("method", ["to_csv", "to_excel", "to_parquet", "to_json"])
def test_counts_whose_words_are_the_index(tmp_path, method):
    path = tmp_path / f"t.{method.removeprefix('to_').replace('excel', 'xlsx')}"
    getattr(pd.DataFrame({"d1": [2, 0], "d2": [0, 1]}, ["cat", "dog"]), method)(path)
    counts = read_counts(path, TextOptions(), TextRules())
    assert (list(counts.vocabulary.words), list(counts.columns)) == (["cat", "dog"], ["d1", "d2"])
    assert counts.matrix.toarray().tolist() == [[2, 0], [0, 1]]


@pytest.mark.parametrize(("name", "method"), [("s.csv", "to_csv"), ("s.xlsx", "to_excel")])
def test_a_stop_list_in_a_column(tmp_path, name, method):
    frame = pd.DataFrame({"Stop words": ["the", "of"], "lexicon": ["mine", "mine"]})
    (tmp_path / name).write_bytes(written(frame, method))
    assert listed_stopwords(str(tmp_path / name), TextRules()) == ("of", "the")


def test_the_sheet_with_the_column_is_read_and_the_others_are_named(caplog):
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        pd.DataFrame({"about": ["pets"]}).to_excel(book, sheet_name="Notes")
        pd.DataFrame().to_excel(book, sheet_name="Empty")
        FRAME.to_excel(book, sheet_name="Data")
    assert pick("a.xlsx", file.getvalue()) == ROWS
    assert "read the sheet 'Data', and not 'Notes'." in caplog.text


def test_a_table_whose_first_row_has_a_figure_has_no_header():
    rows = [["Closed; for good", ""], ["Today; at noon", ""]]
    assert pick("a.csv", NEWS) == pick("a.csv", NEWS, ["3"], header=False) == rows
    with pytest.raises(DataError, match=r"'1', '2', '3'.*`column`"):
        pick("a.csv", NEWS.replace("shuts", "shuts its gates"))


def test_a_value_that_is_the_columns_name_makes_no_header():
    with pytest.raises(DataError, match="no column 'text'"):
        pick("a.csv", "1,image\n2,image\n3,sound\n4,text\n5,image\n")


def test_unquoted_commas_are_not_taken_for_row_names():
    with pytest.raises(DataError, match="line 2: the row has 3 cells"):
        pick("a.csv", "id,text\n1,Hello, world\n2,Yes, please\n")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlsx", "id,text\n", r"Cannot read a\.xlsx as a spreadsheet"),
        ("a.parquet", SAME["a.parquet"][:-9], r"Cannot read a\.parquet as Parquet"),
        ("a.json", '[{"text": {"en": "a"}}]', "nested"),
        ("a.parquet", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("a.json", '[\n{"text": "a"},\n{"text": "b}]', "line 3: not whole JSON"),
    ],
    ids=["misnamed", "cut short", "nested", "pointer", "broken"],
)
def test_a_bad_file_is_named(name, content, message):
    with pytest.raises(DataError, match=message):
        pick(name, content)


def test_only_json_lines_have_no_limit(monkeypatch):
    monkeypatch.setattr("w2v_cli.reading.tables.json_records.MAX_JSON", 50)
    assert pick("a.json", SAME["lines.json"]) == ROWS
    for name in ("records.json", "columns.json"):
        with pytest.raises(DataError, match=r"limit of 50 characters.*JSON Lines"):
            pick(name, SAME[name])


def test_a_missing_library_is_named_with_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(DataError, match=r"w2v-cli\[documents\]"):
        pick("a.xlsx", SAME["a.xlsx"])


PIECES = [
    *',;\t|" \n\n\r{}[]:',
    "text",
    "id",
    "word",
    "cat",
    "1",
    "0,5",
    "sep=",
    '"text"',
    "\ufeff",
]
JSON_VALUES = st.recursive(
    st.sampled_from([None, True, 1, 0.5, "cat", "", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["text", "id", "0", "", "columns", "data", "index"]), inner
        )
    ),
    max_leaves=8,
)


@st.composite
def damaged(draw):
    name = draw(st.sampled_from(["a.xlsx", "a.parquet"]))
    at = draw(st.integers(0, 3000))
    return name, SAME[name][:at] + draw(st.binary(min_size=2, max_size=2)) + SAME[name][at + 2 :]


@settings(max_examples=200)
@given(
    st.tuples(
        st.sampled_from(["a.csv", "a.txt", "a.json", "a.jsonl"]),
        st.binary() | st.lists(st.sampled_from(PIECES)).map(lambda each: "".join(each).encode()),
    )
    | JSON_VALUES.map(lambda value: ("a.json", json.dumps(value).encode()))
    | damaged()
)
@example(("a.csv", b"sep= \n1 2\n"))
def test_any_bytes_give_a_result_or_a_message(tmp_path_factory, file):
    path = tmp_path_factory.getbasetemp() / file[0]
    path.write_bytes(file[1])
    for read in (
        lambda: pick(*file),
        lambda: pick(*file, ["1"], header=False),
        lambda: read_counts(path, TextOptions(), TextRules()).columns,
        lambda: read_figures(path, ["cat"]).values,
        lambda: read_queries(path, "utf-8"),
        lambda: read_phrases(path, TextRules()),
    ):
        with suppress(DataError):
            assert isinstance(read(), list | dict)
