"""The command line: `toporegimes demo` and `toporegimes analyse`."""

import atexit
import gc
import sys
import warnings
from collections.abc import Sequence
from functools import cache

from .arguments import build_parser

_COLLECT_AFTER = 100_000  # new objects; it affects only speed and memory


def main(arguments: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(arguments)
    if arguments is None:  # the process is ours
        # The libraries make many lasting objects, and searching them for garbage is a tenth of a small job.
        gc.set_threshold(_COLLECT_AFTER)
        atexit.register(gc.freeze)
    try:
        from .analysing import run  # only now, so that --help is quick

        with warnings.catch_warnings():
            say_once = cache(_say)  # drawing resets Python's own memory of what it has shown
            warnings.showwarning = lambda message, *_, **__: say_once(f"warning: {message}")
            run(args)
    except (ValueError, OSError, MemoryError, ImportError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.strerror and error.filename:
            message = f"{error.filename}: {error.strerror}"
        _say(message)
        return 1
    except KeyboardInterrupt:
        _say("interrupted")
        return 130
    return 0


def _say(message: str) -> None:
    print("toporegimes:", " ".join(message.split()), file=sys.stderr)
