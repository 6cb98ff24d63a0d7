"""The process: how it starts, and how it ends when interrupted."""

import gc
import os
import signal

_INTERRUPTED = 130


def main() -> None:
    # There is nothing to clean up yet, so a signal ends the process at once. An exception raised
    # inside an import could be swallowed, or turned into an ImportError by a C extension.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, _quit)
    gc.set_threshold(100_000)  # imports and vocabularies make many objects, and no garbage
    from w2v_cli.base.errors import STOP_SIGNALS
    from w2v_cli.cli.app import run

    # Under nohup, a hang-up stays ignored.
    handled = [each for each in STOP_SIGNALS if signal.getsignal(each) is not signal.SIG_IGN]
    try:
        for number in handled:
            signal.signal(number, signal.default_int_handler)
        run()
    except BaseException as error:
        if _comes_from_interrupt(error):
            _quit()  # all is cleaned up by now; do not wait for a thread that compiles
        raise
    finally:
        for number in handled:  # or a signal while Python shuts down would print a traceback
            signal.signal(number, signal.SIG_DFL)
        gc.freeze()  # or Python searches every object for cycles on its way out


def _comes_from_interrupt(error: BaseException | None) -> bool:
    """A library that is interrupted while a command imports it may raise an error of its own."""
    if isinstance(error, SystemExit):
        return error.code == _INTERRUPTED
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


def _quit(*_: object) -> None:
    os._exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
