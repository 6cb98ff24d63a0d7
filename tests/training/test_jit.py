import os
import shutil
import subprocess
import sys

from support import ROOT


def test_a_cached_kernel_follows_an_edit_two_imports_away(tmp_path):
    package = tmp_path / "w2v_cli"
    (package / "base").mkdir(parents=True)
    for name in ("jit.py", "messages.py"):
        shutil.copy(ROOT / "src" / "w2v_cli" / "base" / name, package / "base")
    (package / "__init__.py").touch()
    for name, imported, kind, value in (
        ("outer", "inner import inner", "kernel", "inner()"),
        ("inner", "constant import VALUE", "helper", "VALUE"),
    ):
        imports = f"from w2v_cli.base.jit import {kind}\nfrom w2v_cli.{imported}\n"
        (package / f"{name}.py").write_text(f"{imports}@{kind}\ndef {name}(): return {value}")

    def result_and_cache_hits(value):
        (package / "constant.py").write_text(f"VALUE = {value}")
        code = "from w2v_cli.outer import outer; print(outer(), len(outer.stats.cache_hits))"
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-B", "-c", code], env=env).split()

    runs = [result_and_cache_hits(value) for value in (1, 1, 2)]
    assert runs == [[b"1", b"0"], [b"1", b"1"], [b"2", b"0"]]
