import numpy as np
import pytest

import w2v_cli as w2v

MODEL = w2v.from_arrays(["a", "b"], np.eye(2))
WRITERS = {
    "save": MODEL.save,
    "embed": lambda path: w2v.embed(MODEL, ["a b"], output=path),
    "tfidf": lambda path: w2v.tfidf([["a"], ["b"]], output=path),
    "train": lambda path: w2v.train([["a", "b"]] * 9, dim=2, epochs=1, output=path),
    "phrases": lambda path: w2v.phrases([["a", "b"]] * 9, output=path),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("name", ["out.emb", "out.H5", "out.csv"])
def test_another_formats_extension_gets_a_warning(writer, name, tmp_path, caplog):
    WRITERS[writer](tmp_path / name)
    assert caplog.text.count("Despite its name") == 1


def test_so_does_a_compression_that_is_not_written(tmp_path, caplog):
    MODEL.save(tmp_path / "m.vec.zst")
    assert "Despite its name" in caplog.text


@pytest.mark.parametrize("name", ["m.npz", "m", "m.1990", "m.v2", "m.vec", "m.bin.gz", "m.tsv"])
def test_a_name_that_promises_nothing_else_gets_none(name, tmp_path, caplog):
    MODEL.save(tmp_path / name)
    assert not caplog.text
