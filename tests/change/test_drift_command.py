import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import make_model

from w2v_cli.model.formats.models import save_model

ODD = "_$x$<b>"


@pytest.fixture(autouse=True)
def periods(w2v):
    """The first word points the other way in 2000."""
    words = [ODD, *(f"w{n}" for n in range(59))]
    vectors = dict(zip(words, np.random.default_rng(0).normal(size=(60, 4)), strict=True))
    save_model(make_model(vectors, [30] * 60), Path("1900.npz"))
    save_model(make_model(vectors | {ODD: -vectors[ODD]}, [40] * 60), Path("2000.npz"))


def texts_in(picture):
    return {element.text for element in ElementTree.parse(picture).findall(".//{*}text")}


def test_the_ranking_and_its_picture(w2v):
    result = w2v("drift", "1900.npz", "2000.npz", "-n", 1, "--format", "json", "--plot", "a.svg")
    (row,) = json.loads(result.out)
    assert list(row) == ["word", "change", "before", "after", "count_before", "count_after"]
    assert (row["word"], row["change"]) == (ODD, pytest.approx(2, abs=0.01))
    assert (len(row["before"].split()), row["count_before"], row["count_after"]) == (3, 30, 40)
    assert {ODD, "Change from 1900 to 2000"} <= texts_in("a.svg")


def test_a_words_path_among_its_neighbours(w2v):
    rows = w2v("drift", "1900.npz", "2000.npz", "--word", ODD, "--plot", "a.svg").rows
    assert [row[3:] for row in rows] == [["1900.npz", "30"], ["2000.npz", "40"]]
    neighbours = {word for row in rows for word in row[2].split()}
    assert len(neighbours) == 16
    assert {f"{ODD} (1900)", f"{ODD} (2000)", *neighbours} <= texts_in("a.svg")


def test_a_words_position_on_an_axis(w2v):
    Path("axis.yaml").write_text(f"good: [w1, w2]\nbad: [w3, w4]\nwords: ['{ODD}']\n")
    result = w2v("drift", "1900.npz", "2000.npz", "--toward", "axis.yaml", "--plot", "a.svg")
    before, after = (float(row[5]) for row in result.rows)
    assert before == -after != 0
    assert "+1, toward 'good'" in result.err
    assert {ODD, "1900", "2000"} <= texts_in("a.svg")


def test_exit_statuses(w2v):
    assert "two or more" in w2v("drift", "1900.npz", status=2).err
    assert "'zebra'" in w2v("drift", "1900.npz", "2000.npz", "--word", "zebra", status=1).err
