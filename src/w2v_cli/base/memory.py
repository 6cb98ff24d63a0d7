"""Refusing, before it starts, a job that memory could not hold."""

import sys
from contextlib import suppress
from pathlib import Path

from w2v_cli.base.errors import DataError


def require_memory(needed: int, job: str, remedy: str) -> None:
    """Raise unless so many bytes are free. `job` starts the message, and `remedy` ends it."""
    if needed > (free := free_memory()):
        raise DataError(
            f"{job} needs {size_of(needed)} of memory, and {size_of(free)} is free. {remedy}"
        )


def free_memory() -> int:
    """What the system has to spare, within any limit on this container or process."""
    import psutil

    process = psutil.Process()
    limits = [psutil.virtual_memory().available]
    with suppress(OSError, ValueError):  # no container, or "max"
        limits.append(
            int(Path("/sys/fs/cgroup/memory.max").read_text()) - process.memory_info().rss
        )
    if hasattr(process, "rlimit") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        limits.append(limit - process.memory_info().vms)
    return max(0, min(limits))


def size_of(size: int) -> str:
    scale, unit = (1e9, "GB") if size >= 1e9 else (1e6, "MB") if size >= 1e6 else (1e3, "kB")
    return f"{size / scale:,.1f} {unit}"


def return_freed_memory() -> None:
    """glibc keeps what has been freed, where large new arrays cannot use it. Others return it."""
    import ctypes

    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
