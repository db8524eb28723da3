"""The command line: `toporegimes demo` and `toporegimes analyse`."""

import sys
from collections.abc import Sequence

from .arguments import build_parser


def main(arguments: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(arguments)
    try:
        from .analysing import run  # only now, so that --help is quick

        run(args)
    except (ValueError, OSError, MemoryError, ImportError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.strerror and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print("toporegimes:", " ".join(message.split()), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("toporegimes: interrupted", file=sys.stderr)
        return 130
    return 0
