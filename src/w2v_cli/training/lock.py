"""One run at a time for each output, since two would write over each other's checkpoint."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from w2v_cli.errors import DataError, reason

log = logging.getLogger(__name__)


@contextmanager
def claim(output: Path) -> Iterator[None]:
    """Hold a lock beside `output`. The system releases it even if the process is killed."""
    import filelock

    target = output.resolve()
    path = target.with_name(f".{target.name[:200]}.lock")
    lock = filelock.FileLock(path, timeout=0, fallback_to_soft=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise DataError(
            f"Another run is training {output}. Wait for it, stop it, or choose another output."
        ) from None
    except OSError as error:  # some network file systems have no locks
        log.warning(f"Cannot lock {output}: {reason(error)}. Start no other run that writes it.")
    try:
        yield
    finally:
        # The file goes while it is still locked, or it could be the next run's by then. Windows
        # refuses that, and there the release removes it.
        with suppress(OSError):
            path.unlink()
        lock.release()
