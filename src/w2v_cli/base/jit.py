"""Numba, for the modules that compile. Importing this module does not import Numba."""

import functools
import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from w2v_cli.base.messages import log

Function = TypeVar("Function", bound=Callable[..., Any])
_PACKAGES = Path(__file__).parents[2]
_OWN_IMPORT = re.compile(r"^from (w2v_cli[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@functools.cache
def numba_works() -> bool:
    """Import Numba if that is possible, and have it announce its first compilation."""
    try:
        from numba.core import event
    except (ImportError, OSError):
        return False

    class Announcer(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            _announce_compiling()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Announcer())
    return True


@functools.cache
def _announce_compiling() -> None:
    log.info("Compiling for this processor. Only the first run has to.")


def kernel(function: Function) -> Function:
    """Compile a function that Python calls: without the GIL, and cached on disk."""
    try:
        # Numba checks only the kernel's own file for changes, but the cached code also holds
        # helpers and constants from other files. It files that code under the function's name,
        # so the name gets a digest of them all.
        function.__qualname__ += f"_{_digest_with_imports(Path(function.__code__.co_filename))}"
        compiled: Any = _compile(function, nogil=True)
        compiled._cache = _lean_cache()(function)
        return cast(Function, compiled)
    except (OSError, RuntimeError):  # there is no source to check, or no folder can be written
        return _compile(function, nogil=True)


@functools.cache
def _lean_cache() -> Any:
    """Numba's cache, without its habit of importing the whole compiler before it loads a kernel.

    That would take a third of a second and 40 MB. A kernel that is not found still imports it.
    """
    from numba.core.caching import FunctionCache

    class LeanCache(FunctionCache):  # type: ignore[misc]
        def load_overload(self, signature: Any, context: Any) -> Any:
            context.refresh = lambda: None  # Numba holds a lock, so no other thread sees this
            try:
                return super().load_overload(signature, context)
            finally:
                del context.refresh

    return LeanCache


@functools.cache
def _digest_with_imports(source: Path) -> str:
    """A digest of the file and of our modules that it imports, directly or through others."""
    digest, files = hashlib.sha256(), [source]
    for file in files:  # the list grows as imports are found
        text = file.read_text(encoding="utf-8")
        digest.update(text.encode())
        for module, names in _OWN_IMPORT.findall(text):
            stem = _PACKAGES.joinpath(*module.split("."))
            stems = [stem / name for name in re.findall(r"\w+", names)] if stem.is_dir() else []
            for each in (stem, *stems):
                found = each / "__init__.py" if each.is_dir() else each.with_suffix(".py")
                if found not in files and found.is_file():
                    files.append(found)
    return digest.hexdigest()[:12]


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)


def _compile(function: Function, **flags: bool) -> Function:
    import numba

    # Callers pass in every buffer, so Numba's runtime and its atomic reference counts can go.
    jit = numba.njit(_nrt=False, error_model="numpy", no_cfunc_wrapper=True, **flags)
    return cast(Function, jit(function))
