"""The process that reads spreadsheets, within a limit on its memory.

What it is told, and the lists in which it sends each of `answers`, are pickled. A string ends an
answer: what went wrong, or nothing.
"""

import pickle
import signal
import sys
from itertools import islice

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import reason
from w2v_cli.reading.tables.sheets.workbook import answers

if sys.platform == "linux":
    import resource

MAX_MEMORY = 4 << 30
_IF_TOO_LARGE = "Delete any cells that lie far from the table, or export it as CSV."
_IF_UNREADABLE = "Is it whole, rightly named and free of a password?"


def out_of_memory() -> str:
    gigabytes = _memory_limit() / (1 << 30)
    return f"it is over the limit of {gigabytes:.2g} GB of memory. {_IF_TOO_LARGE}"


def _memory_limit() -> int:
    if sys.platform != "linux":
        return MAX_MEMORY
    inherited = resource.getrlimit(resource.RLIMIT_AS)[0]
    return MAX_MEMORY if inherited == resource.RLIM_INFINITY else min(inherited, MAX_MEMORY)


def _send(answer: object) -> None:
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _serve_file() -> None:
    for answer in map(iter, answers(lambda: pickle.load(sys.stdin.buffer))):
        while some := list(islice(answer, 64)):
            _send(some)
        _send("")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when this ends
    if sys.platform == "linux":  # macOS and Windows have no such limit
        resource.setrlimit(resource.RLIMIT_AS, (_memory_limit(), _memory_limit()))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        while True:  # until the parent has gone
            _serve_file()
    except MemoryError:
        _send(out_of_memory())
    except DataError as error:
        _send(str(error))
    except BaseException as error:  # Rust's panic is no `Exception`
        why = reason(error)[:200].rstrip(". ")
        _send(f"{why}. {_IF_TOO_LARGE if 'limit' in why else _IF_UNREADABLE}")
