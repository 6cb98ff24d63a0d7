"""The process: how it starts, and how it ends when interrupted."""

import gc
import os
import signal

from w2v_cli.errors import STOP_SIGNALS

_INTERRUPTED = 130


def main() -> None:
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is signal.SIG_DFL:  # under nohup, a hang-up stays ignored
            signal.signal(number, signal.default_int_handler)
    gc.set_threshold(100_000)  # imports and vocabularies make many objects, and no garbage
    try:
        from w2v_cli.cli.app import run  # here, so that Ctrl-C during the imports is caught too

        run()
    except KeyboardInterrupt:
        os._exit(_INTERRUPTED)
    except SystemExit as exit:
        if exit.code == _INTERRUPTED:  # all is cleaned up; do not wait for a thread that compiles
            os._exit(_INTERRUPTED)
        raise
    finally:
        gc.freeze()  # or Python searches every object for cycles on its way out


if __name__ == "__main__":
    main()
