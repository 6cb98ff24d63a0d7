"""A run gives the same file whatever instructions the processor has."""

import hashlib
import platform

import numpy as np
import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__, __cpu_features__
from support import DEMO

import w2v_cli

CHECKSUMS = {"skipgram": "361466d6e9d7d7e6", "cbow": "3cfddbd5311b440c"}
PLAIN_NUMPY = {"NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__)}
PROCESSORS = {
    "native": {},
    "haswell": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma,+bmi,+bmi2"},
    "generic": {"NUMBA_CPU_NAME": "generic"} | PLAIN_NUMPY,
}


def checksum(path):
    """Of all but the description, which names the release."""
    with np.load(path) as file:
        arrays = [file[name].tobytes() for name in sorted(file) if name != "meta"]
    losses = np.array(w2v_cli.load(path)._model.facts.loss)
    return hashlib.sha256(b"".join([*arrays, losses.tobytes()])).hexdigest()[:16]


@pytest.mark.parametrize("arch", CHECKSUMS)
def test_every_processor_writes_one_file(w2v, tmp_path, arch):
    can_be_haswell = platform.machine() == "x86_64" and __cpu_features__["AVX2"]
    files = set()
    for name, env in PROCESSORS.items():
        if name != "haswell" or can_be_haswell:
            options = ("--arch", arch, "--epochs", 2, "--dim", 70, "--neg", 7, "--shards", 4)
            w2v("train", DEMO, *options, "-o", f"{name}.npz", env=env)
            files.add((tmp_path / f"{name}.npz").read_bytes())
    assert len(files) == 1 and checksum(tmp_path / "native.npz") == CHECKSUMS[arch]
