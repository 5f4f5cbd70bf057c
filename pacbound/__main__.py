"""The entry point, for both `pacbound` and `python -m pacbound`."""

import gc
import signal
import sys


def main() -> None:
    # Ctrl-C and a closed pipe end the program silently, as they do any other filter.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Imports make many objects and no garbage, so collecting less often starts the program sooner.
    gc.set_threshold(200_000)
    from pacbound.cli.app import run

    status = run(sys.argv[1:])
    gc.freeze()  # nor is a last collection worth its time
    sys.exit(status)


if __name__ == "__main__":
    main()
