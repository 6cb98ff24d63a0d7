"""What holds for every format, for any vocabulary and any damage."""

import random
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from support import make_model

from w2v_cli.base.errors import DataError
from w2v_cli.model.formats.models import load_model, save_model
from w2v_cli.model.neighbours import Query, rank
from w2v_cli.queries.info import describe

NAMES = ["a.npz", "a.bin", "a.vec", "glove.txt", "a.tsv", "a.bin.gz", "a.vec.bz2", "a.txt.xz"]
WORDS = st.text(st.characters(codec="utf-8", exclude_characters="\n")) | st.text(
    '01.e-#" \t\r\0\x85\xa0\ufeff', max_size=4
)


@st.composite
def models(draw):
    words = draw(st.lists(WORDS, min_size=1, max_size=6, unique=True))
    numbers = st.floats(width=32, allow_nan=False, allow_infinity=False)
    vectors = draw(arrays(np.float32, (len(words), draw(st.integers(1, 4))), elements=numbers))
    return make_model(dict(zip(words, vectors, strict=True)))


@pytest.mark.parametrize("name", NAMES[:-1])
@given(model=models())
def test_any_vocabulary_comes_back_or_is_refused_for_its_spaces(tmp_path_factory, name, model):
    path = tmp_path_factory.mktemp("round-trip") / name
    try:
        save_model(model, path, header="glove" not in name)
    except DataError:
        assert name != "a.npz" and not list(path.parent.iterdir())
        assert any(not word or set(word) & set(" \t\r\v\f\0") for word in model.words)
    else:
        loaded = load_model(path)
        assert loaded.words == model.words
        assert loaded.storage.matrix.tobytes() == model.storage.matrix.tobytes()


@pytest.mark.filterwarnings("ignore:invalid escape")  # from NumPy, parsing a damaged header
@pytest.mark.parametrize("name", [*NAMES, "sparse.npz"])
def test_a_file_cut_or_corrupted_at_any_byte_loads_or_raises_our_error(tmp_path, name):
    vectors = {"cat": [1, -0.5, 0], "été": [0.25, 2, 1e-8], "1990": [0, 0, 3]}
    model = make_model(vectors, [3, 2, 1], sparse="sparse" in name)
    save_model(model, path := tmp_path / name, header="glove" not in name)
    whole, chance, loaded = path.read_bytes(), random.Random(0), 0
    for at in range(len(whole)):
        flipped = bytes([whole[at] ^ 1 << chance.randrange(8)])
        for rest in (b"", flipped + whole[at + 1 :], chance.randbytes(1) + whole[at + 1 :]):
            path.unlink()  # the last model may still have it mapped
            path.write_bytes(whole[:at] + rest)
            with suppress(DataError):
                damaged = load_model(path)
                assert describe(damaged)["words"] == damaged.storage.matrix.shape[0]
                assert all(np.isfinite(score) for _, score in next(rank(damaged, [Query((0,))], 2)))
                loaded += 1
    assert loaded < 2.5 * len(whole)
