"""Which workers may take part: those that are there now, and run this release."""

import pkgutil
from collections.abc import Callable, Iterable

from distributed import Client

from w2v_cli import __version__
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log, some_of
from w2v_cli.training.engines.compiled.simd import LANES

# A function of the standard library, so that it runs where this package is missing.
_ASK_RELEASE = (pkgutil.resolve_name, "w2v_cli:__version__")
_ASK_LANES = (pkgutil.resolve_name, "w2v_cli.training.engines.compiled.simd:LANES")


class Workers:
    def __init__(
        self, client: Client, expected: Callable[[], int] = lambda: 1, in_floats: bool = False
    ) -> None:
        """`expected` says how many workers are worth waiting for."""
        self.client, self.expected, self._in_floats = client, expected, in_floats
        self._faults: dict[str, str] = {}
        """What is wrong with each worker that has been examined; empty if nothing is."""

    def check(self) -> None:
        """Refuse a cluster that has another release anywhere. The scheduler reads the tasks too."""
        try:
            release = self.client.run_on_scheduler(*_ASK_RELEASE)
        except ImportError as error:
            release = error
        faults = [] if release == __version__ else [_fault("The scheduler", release)]
        if faults := faults + self._examine(self.client.nthreads()):
            raise DataError(_refusal(faults))

    def threads(self) -> dict[str, int]:
        """The threads of each usable worker. One of another release is left out, with a warning."""
        present: dict[str, int] = self.client.nthreads()
        new_faults = self._examine(present)
        faults = [self._faults.get(address) for address in present]
        if faults and all(faults):
            raise DataError(_refusal([*filter(None, faults)]))
        for fault in new_faults:
            log.warning(f"{fault} It is left out, since this is {__version__}.")
        return {address: n for address, n in present.items() if self._faults.get(address) == ""}

    def _examine(self, addresses: Iterable[str]) -> list[str]:
        """Ask those that are new, and return their faults."""
        if not (new := [address for address in addresses if address not in self._faults]):
            return []
        for address, answer in self.client.run(
            *_ASK_RELEASE, workers=new, on_error="return"
        ).items():
            if answer == __version__:
                self._faults[address] = ""
            elif not isinstance(answer, OSError):  # which only says that it has just gone
                self._faults[address] = _fault(f"Worker {self._name(address)}", answer)
        usable = [address for address in new if self._faults.get(address) == ""]
        if usable and self._in_floats:
            self._warn_of_processors(usable)
        return [fault for address in new if (fault := self._faults.get(address))]

    def _warn_of_processors(self, addresses: list[str]) -> None:
        """Vector registers of another width add up floats in another order, and round otherwise."""
        lanes = self.client.run(*_ASK_LANES, workers=addresses, on_error="ignore")
        if others := [self._name(each) for each in lanes if lanes[each] != LANES]:
            log.warning(
                f"Workers with another kind of processor than this machine's: {some_of(others)}. "
                "The model will be as good, but its bytes will not repeat."
            )

    def _name(self, address: str) -> str:
        names = self.client.run(
            lambda dask_worker: dask_worker.name, workers=[address], on_error="ignore"
        )
        name = names.get(address, address)
        return address if name == address else f"{name} ({address})"


def _fault(who: str, release: object) -> str:
    return f"{who} has {f'w2v-cli {release}' if isinstance(release, str) else 'no w2v-cli'}."


def _refusal(faults: list[str]) -> str:
    return f"{' '.join(faults)} Install w2v-cli {__version__} there, as here."
