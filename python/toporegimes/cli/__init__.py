"""The command line: `toporegimes demo` and `toporegimes analyse`."""

import sys
import warnings
from collections.abc import Sequence

from .arguments import build_parser


def main(arguments: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(arguments)
    try:
        from .analysing import run  # only now, so that --help is quick

        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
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
