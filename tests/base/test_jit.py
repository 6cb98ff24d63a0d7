"""Kernels still run where a later Numba has changed what it does not document."""

import subprocess
import sys

import pytest

KERNEL = """
import numpy as np
from w2v_cli.base.jit import helper, kernel

@helper
def twice(x):
    return 2 * x

@kernel
def total(values):
    return twice(values[0] + values[1])

print(total(np.array([1, 2])), len(total.stats.cache_hits))
"""
CHANGES = {
    "no such flags": """
import numba.core.cpu
del numba.core.cpu.CPUTargetOptions
""",
    "loading needs the compiler": """
from numba.core.caching import Cache
load = Cache.load_overload
def strict(self, signature, context):
    assert "refresh" not in vars(context)
    return load(self, signature, context)
Cache.load_overload = strict
""",
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_kernel_is_compiled_and_cached(tmp_path, change):
    (program := tmp_path / "program.py").write_text(CHANGES[change] + KERNEL)
    runs = [subprocess.check_output([sys.executable, program], text=True) for _ in range(2)]
    assert runs == ["6 0\n", "6 1\n"]
