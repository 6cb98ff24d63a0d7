"""Numba, for the modules that compile. Importing this module does not import Numba."""

import functools
import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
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
        compiled = _compile(function, nogil=True, cache=True)
    except (OSError, RuntimeError):  # there is no source to check, or no folder can be written
        return _compile(function, nogil=True)
    cache: Any = getattr(compiled, "_cache", None)  # private, so it may be gone in a later Numba
    # Code that uses Numba's runtime would crash if it were loaded without the compiler.
    if hasattr(cache, "load_overload") and _if_known(_nrt=False):
        cache.load_overload = functools.partial(_load_without_compiler, cache.load_overload)
    return compiled


def _load_without_compiler(load: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """Numba imports its whole compiler before it loads a kernel: a third of a second, and 40 MB.

    A kernel that is not found still imports it. If the shortcut fails, Numba has its own way.
    """
    with suppress(Exception):
        context = arguments[1]
        context.refresh = lambda: None  # Numba holds a lock, so no other thread sees this
        try:
            return load(*arguments, **keywords)
        finally:
            del context.refresh
    return load(*arguments, **keywords)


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
    return _compile(function, forceinline=True, **_if_known(no_cpython_wrapper=True))


def _compile(function: Function, **flags: bool) -> Function:
    import numba

    # Callers pass in every buffer, so Numba's runtime and its atomic reference counts can go.
    flags |= _if_known(_nrt=False, no_cfunc_wrapper=True)
    return cast(Function, numba.njit(error_model="numpy", **flags)(function))


def _if_known(**flags: bool) -> dict[str, bool]:
    """Numba does not document these. They only add speed, so any that it drops are left out."""
    from numba import core

    known = getattr(getattr(core, "cpu", None), "CPUTargetOptions", None)
    return {name: value for name, value in flags.items() if hasattr(known, name)}
