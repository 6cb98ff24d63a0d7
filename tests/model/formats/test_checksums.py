"""A model too large to be verified on opening must not pass its damage on to a new file."""

import copy
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from support import make_model

import w2v_cli as w2v
from w2v_cli.base.errors import DataError
from w2v_cli.model.formats.models import save_model

WORDS = ["he", "she", *(f"w{row}" for row in range(1100))]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """A folder with a sound model, and a copy that differs in the lowest bit of one number."""
    folder = tmp_path_factory.mktemp("models")
    vectors = np.random.default_rng(0).random((len(WORDS), 1000), np.float32)
    save_model(make_model(dict(zip(WORDS, vectors, strict=True))), folder / "sound.npz")
    content = bytearray((folder / "sound.npz").read_bytes())
    content[content.index(vectors[1].tobytes())] ^= 1
    (folder / "damaged.npz").write_bytes(content)
    return folder


@pytest.fixture(autouse=True)
def in_a_copy(models, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(models, tmp_path / "models"))


JOBS = {
    "convert": lambda path: w2v.convert(path, "new.npz"),
    "limit": lambda path: w2v.convert(path, "new.npz", limit=2),
    "limit on an open model": lambda path: w2v.convert(w2v.load(path), "new.vec", limit=2),
    "underscores": lambda path: w2v.convert(path, "new.bin", underscores=True),
    "projector": lambda path: w2v.convert(path, "new.tsv", limit=2),
    "save": lambda path: w2v.load(path).save("new.npz"),
    "pickle": lambda path: pickle.loads(pickle.dumps(w2v.load(path))).save("new.npz"),
    "copy twice": lambda path: copy.deepcopy(copy.deepcopy(w2v.load(path))).save("new.npz"),
    "debias": lambda path: w2v.debias(path, {"definitional": [["he", "she"]]}),
    "init": lambda path: w2v.train([WORDS[:9]] * 9, init=path, epochs=1, lr=1e-4, engine="numpy"),
}


@pytest.mark.parametrize("job", JOBS)
def test_nothing_is_made_from_a_damaged_model(job):
    with pytest.raises(DataError, match=r"damaged\.npz is .* checksum for vectors\.npy"):
        JOBS[job]("damaged.npz")
    assert not list(Path().glob("*new*"))
    JOBS[job]("sound.npz")


def test_info_and_queries_do_not_wait_for_the_checksums():
    model = w2v.load("damaged.npz")
    assert model.info()["words"] == len(WORDS) and len(model.similar("he")) == 10


def test_the_bytes_that_were_opened_count_and_not_the_path(models):
    sound, damaged = w2v.load("sound.npz"), w2v.load("damaged.npz")
    Path("sound.npz").replace("damaged.npz")
    with pytest.raises(DataError, match="checksum"):
        damaged.save("new.npz")
    sound.save("new.npz")
    assert Path("new.npz").read_bytes() == (models / "sound.npz").read_bytes()


def test_a_compressed_model_is_verified_on_opening():
    with np.load("sound.npz") as members:
        np.savez_compressed("packed.npz", **members)
    with zipfile.ZipFile("packed.npz") as archive:
        crc = archive.getinfo("vectors.npy").CRC.to_bytes(4, "little")
    Path("packed.npz").write_bytes(Path("packed.npz").read_bytes().replace(crc, bytes(4)))
    with pytest.raises(DataError, match="CRC"):
        w2v.load("packed.npz")
