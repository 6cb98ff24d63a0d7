"""Vectors as pandas and R save them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from w2v_cli.base.errors import DataError
from w2v_cli.model.formats.models import load_model

WORDS = ["cat", "null", "1990", "a,b", "été"]


def frame(dim):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(5, dim)).astype("f4"), WORDS)


def check(path, words, vectors):
    model = load_model(path)
    assert model.words == words
    np.testing.assert_allclose(model.storage.matrix, vectors, rtol=1e-5)
    assert load_model(path, limit=1).words == words[:1]


SHAPES = {
    "index": lambda table: (table, {}),
    "no header": lambda table: (table, {"header": False}),
    "no corner": lambda table: (table, {"index_label": False}),
    "named": lambda table: (table.rename_axis("Word"), {}),
    "prefix": lambda table: (table.add_prefix("dim_"), {}),
    "numbered rows": lambda table: (table.reset_index(names="token"), {}),
    "numbered, no header": lambda table: (table.reset_index(), {"header": False}),
    "words last": lambda table: (table.assign(word=WORDS), {"index": False}),
}


@pytest.mark.parametrize("dim", [2, 5])
@pytest.mark.parametrize(("sep", "decimal"), [",.", "\t.", " .", ";,"])
@pytest.mark.parametrize("shape", SHAPES)
def test_tables_from_pandas(tmp_path, caplog, shape, sep, decimal, dim):
    table, options = SHAPES[shape](frame(dim))
    table.to_csv(tmp_path / "a.csv", sep=sep, decimal=decimal, **options)
    check(tmp_path / "a.csv", WORDS, frame(dim))
    assert not caplog.text


@pytest.mark.parametrize("cell", [list, np.array])
@pytest.mark.parametrize("writer", ["to_csv", "to_parquet"])
def test_a_column_of_lists(tmp_path, cell, writer):
    table = pd.DataFrame({"word": WORDS, "vector": list(map(cell, frame(20).values.tolist()))})
    getattr(table, writer)(path := tmp_path / writer.replace("_", "."))
    check(path, WORDS, frame(20))


@pytest.mark.parametrize(
    "text",
    [
        '"","V1","V2"\n"cat",1,-0.5\n"new york",0.25,2e-04\n',
        '"";"V1";"V2"\r\n"cat";1;-0,5\r\n"new york";0,25;2e-04\r\n',
        '"V1" "V2"\n"cat" 1 -0.5\n"new york" 0.25 2e-04\n',
        '"cat" 1 -0.5\n"new york" 0.25 2e-04\n',
        "V1\tV2\ncat\t1\t-0.5\nnew york\t0.25\t2e-04\n",
        '"","word","X1","X2"\n"1","cat",1,-0.5\n"2","new york",0.25,2e-04\n',
        "My vectors,,\n\nword,x,y\ncat,1,-0.5\nnew york,0.25,2e-04\n",
        "word,x\r,y\ncat,1,-0.5\nnew york,0.25,2e-04\n",
        "V10,V9,word\n-0.5,1,cat\n2e-04,0.25,new york\n",
        "cat, 1, -0.5\nnew york, 0.25, 2e-04\n",
    ],
)
def test_tables_from_r_and_spreadsheets(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode())
    check(tmp_path / "a.txt", ["cat", "new york"], [[1, -0.5], [0.25, 2e-4]])


def test_a_first_row_that_may_be_a_damaged_vector_is_reported(tmp_path, caplog):
    (tmp_path / "a.csv").write_text("a,oops,0.1\nb,0.2,0.3\nc,1,1\n")
    assert load_model(tmp_path / "a.csv").words == ["b", "c"]
    assert "line 1 has text" in caplog.text


def test_other_columns_are_left_out_and_named(tmp_path, caplog):
    frame(3).assign(year=1990, pos="n").rename_axis("word").to_csv(tmp_path / "a.csv")
    check(tmp_path / "a.csv", WORDS, frame(3))
    assert "'year', 'pos'" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",0,1\n0,0.5,0.1\n1,0.2,0.3\n", "numbers but no words"),
        ("word,V1,V2\n,0.5,0.1\n,0.2,0.3\n", "numbers but no words"),
        ("0.5,0.1\n0.2,0.3\n", "numbers but no words"),
        ("word1,word2,score\ncat,dog,7\n", "not a model"),
        ("cat,n,0.5,0.1\ndog,v,0.2,0.3\n", "head the column of words"),
        (",0,1\na,0.5,0.1\n\nb,0.2,NA\nc,1,1\n", "line 4: 'NA' is not a number"),
        (",0,1,2\na,0.5,0.1,1\nb,0.2,0.3,1\nc,1,1\n", "line 4: '' is not a number"),
        ("a,0.5,0.1,1\nb,0.2,0.3,1\nc,1,1\n", "line 3: '' is not a number"),
        ("a,0.5,0.1\nb,0.2,0.3\nc,1,1,1\n", "line 3: the row has 4 cells"),
        ('word,vector\na,"[1, 2]"\nb,"[1]"\n', "line 3: expected 2 numbers"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(DataError, match=message):
        load_model(tmp_path / "a.csv")


CELLS = ["cat", "word", "V1", "V2", "0", "1", "2", "0.5", "1,234", "", '"', '"a"', "[1 2]", "1e99"]
TABLES = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)).encode(),
    st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=5),
    st.sampled_from(",;\t "),
)


@given(content=TABLES | st.binary() | st.binary().map(b"2 1\n".__add__))
def test_any_bytes_give_sound_vectors_or_an_error_that_names_the_file(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "any.txt").write_bytes(content)
    try:
        model = load_model(path)
    except DataError as error:
        assert "any.txt" in str(error)
    else:
        assert len(model.words) == len(model.storage.matrix) > 0
        assert np.isfinite(model.storage.matrix).all()
