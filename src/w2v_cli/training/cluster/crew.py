"""Which workers may take part: those that are there now, and run this release."""

import logging
import pkgutil
from collections.abc import Callable

from distributed import Client

from w2v_cli import __version__
from w2v_cli.errors import DataError

log = logging.getLogger(__name__)
# A function of the standard library, so that it runs where this package is missing.
_ASK_RELEASE = (pkgutil.resolve_name, "w2v_cli:__version__")


class Crew:
    def __init__(self, client: Client, expected: Callable[[], int] = lambda: 1) -> None:
        """`expected` says how many workers are worth waiting for."""
        self.client, self.expected = client, expected
        self._fit: set[str] = set()
        self._refused: set[str] = set()

    def check(self) -> None:
        """Refuse a cluster that has another release anywhere. The scheduler reads the tasks too."""
        try:
            release = self.client.run_on_scheduler(*_ASK_RELEASE)
        except ImportError as error:
            release = error
        faults = [] if release == __version__ else [_fault("The scheduler", release)]
        if faults := faults + self._examine(set(self.client.nthreads())):
            raise DataError(f"{' '.join(faults)} Install w2v-cli {__version__} there, as here.")

    def threads(self) -> dict[str, int]:
        """The threads of each usable worker. One that joins with another release ends no run."""
        present: dict[str, int] = self.client.nthreads()
        for fault in self._examine(present.keys() - self._fit - self._refused):
            log.warning(f"{fault} It is left out, since this is {__version__}.")
        return {address: count for address, count in present.items() if address in self._fit}

    def _examine(self, addresses: set[str]) -> list[str]:
        if not addresses:
            return []
        faults = []
        answers = self.client.run(*_ASK_RELEASE, workers=sorted(addresses), on_error="return")
        for address, release in answers.items():
            if release == __version__:
                self._fit.add(address)
            elif not isinstance(release, OSError):  # which only says that it has just gone
                self._refused.add(address)
                faults.append(_fault(f"Worker {self._name(address)}", release))
        return faults

    def _name(self, address: str) -> str:
        names = self.client.run(
            lambda dask_worker: dask_worker.name, workers=[address], on_error="ignore"
        )
        name = names.get(address, address)
        return address if name == address else f"{name} ({address})"


def _fault(who: str, release: object) -> str:
    return f"{who} has {f'w2v-cli {release}' if isinstance(release, str) else 'no w2v-cli'}."
