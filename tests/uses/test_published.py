"""conText's quick-start guide (Rodriguez, Spirling and Stewart 2023), and its figures."""

import numpy as np
import pandas as pd
import pytest

from w2v_cli import DataError, compare, load

PUBLISHED = [("D", 722, 0.5950), ("D", 722, 0.6060), ("R", 615, 0.4271), ("R", 615, 0.5969)]
ASKED = {"word": "immigr*", "by": "party", "to": ["reform", "enforcement"], "window": 6}


@pytest.fixture(scope="module")
def congress(data):
    folder = data / "congress"
    return load(folder / "glove.txt.gz"), folder / "speeches.csv.gz", folder / "transform.npy"


@pytest.mark.parametrize("form", ["npy", "array", "csv", "csv with names"])
def test_the_cosines_are_the_published_ones(congress, tmp_path, form):
    model, speeches, transform = congress
    if form == "array":
        transform = np.load(transform)
    elif form != "npy":
        matrix, transform = pd.DataFrame(np.load(transform)), tmp_path / "a.csv"
        matrix.add_prefix("V").to_csv(transform, header=form != "csv", index=form != "csv")
    rows = compare(model, speeches, transform=transform, **ASKED)
    assert [(row.group, row.uses, round(row.cosine, 4)) for row in rows] == PUBLISHED


def test_a_matrix_for_other_vectors_is_refused(congress):
    with pytest.raises(DataError, match="needs 300 × 300 numbers for this model, not 3 × 3"):
        compare(*congress[:2], transform=np.eye(3), **ASKED)
