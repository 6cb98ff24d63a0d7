"""Numba, for the modules that compile. Importing this module does not import Numba."""

import functools
import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

log = logging.getLogger(__name__)
Function = TypeVar("Function", bound=Callable[..., Any])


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
        return _compile(function, nogil=True, cache=True)
    except RuntimeError:  # neither the install folder nor the user's cache folder is writable
        return _compile(function, nogil=True)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)


def _compile(function: Function, **flags: bool) -> Function:
    import numba

    # Callers pass in every buffer, so Numba's runtime and its atomic reference counts can go.
    jit = numba.njit(_nrt=False, error_model="numpy", no_cfunc_wrapper=True, **flags)
    return cast(Function, jit(function))
