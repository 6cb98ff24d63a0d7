"""Our own .npz: what the interface promises of it, and files that are not what they seem."""

import json
import pickle
import tracemalloc

import numpy as np
import pytest
from support import make_model

from w2v_cli.base.errors import DataError
from w2v_cli.model.formats.members import pack_json
from w2v_cli.model.formats.models import load_model, save_model
from w2v_cli.queries.info import describe


@pytest.fixture
def path(tmp_path):
    model = make_model({"cat": [1, 2], "été": [3, 4]}, [9, 5], options={"dim": 2})
    save_model(model, tmp_path / "a.npz")
    return tmp_path / "a.npz"


def rewrite(path, **changes):
    with np.load(path) as archive:
        members = {**archive, **changes}
    np.savez(path, **{name: array for name, array in members.items() if array is not None})


def test_numpy_opens_it_without_pickle(path):
    with np.load(path, allow_pickle=False) as members:
        assert members["words"].tobytes().decode() == "cat\nété"
        assert (members["counts"].dtype, members["counts"].tolist()) == ("int64", [9, 5])
        assert (members["vectors"].dtype, members["vectors"].tolist()) == ("f4", [[1, 2], [3, 4]])
        meta = json.loads(members["meta"].tobytes())
    assert (meta["format_version"], meta["options"]) == (4, {"dim": 2})


def test_one_that_numpy_wrote_with_only_the_promised_members_is_opened(path):
    rewrite(path, rare_words=None, notes=np.arange(3))
    assert load_model(path).storage.matrix.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"meta": pack_json({"format_version": 5})}, "version 5, which is newer"),
        ({"meta": None}, "not a w2v model .it has no 'meta'"),
        ({"meta": pack_json([1])}, "not a w2v model"),
        ({"meta": np.frombuffer(b"[" * 100_000, np.uint8)}, "not a w2v model"),
        ({"vectors": np.ones((3, 2), "f4")}, "differ in number"),
        ({"vectors": np.ones((2, 2))}, "wrong types"),
        ({"vectors": np.ones((2, 0), "f4")}, "not a matrix"),
        (
            {"context_vectors": np.ones((2, 2), "f4"), "mean": np.ones(3, "f4")},
            "mean has the wrong shape",
        ),
        ({"words": np.array([{}, {}])}, "pickled"),
    ],
)
def test_a_wrong_member_is_named(path, changes, message):
    rewrite(path, **changes)
    with pytest.raises(DataError, match=message):
        load_model(path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[:-30],
        lambda whole: whole.replace(b"cat", b"cut"),
        lambda whole: pickle.dumps({"cat": [1, 2]}),
    ],
)
def test_a_damaged_file_is_refused(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(DataError, match=r"a\.npz is cut short, damaged or not a w2v model"):
        load_model(path)


@pytest.mark.parametrize(("name", "message"), [("none.npz", "no model"), (".", "a folder")])
def test_a_path_that_is_no_file_is_named(tmp_path, name, message):
    with pytest.raises(DataError, match=message):
        load_model(tmp_path / name)


def test_info_and_a_limit_do_not_read_the_vectors(path):
    save_model(make_model({f"w{row}": np.ones(10_000) for row in range(200)}), path)
    tracemalloc.start()
    sizes = describe(load_model(path))["words"], load_model(path, limit=3).storage.matrix.sum()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sizes == (200, 30_000) and peak < path.stat().st_size / 10
