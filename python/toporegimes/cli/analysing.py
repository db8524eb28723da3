"""Running a command's test, and reporting it."""

import argparse
import json
import sys
from pathlib import Path

import numpy as np

import toporegimes as tr

from .._export.wording import naming_options
from .._results.partition import Partition
from . import folder
from .preparing import Prepared, prepare
from .settings import keywords

_LISTED = 30  # the most columns that are named


def run(args: argparse.Namespace) -> None:
    demo, options = args.command == "demo", keywords(args)
    out = args.out or Path(f"toporegimes-{args.name if demo else Path(args.files[0]).stem}")
    folder.check(out, overwrite=not demo and args.overwrite, demo=demo)
    data, field, notes, reduced = _demo(args) if demo else prepare(args)
    if reduced:
        del options["eofs"]
    clustered = not demo and args.kmeans
    p: Partition = tr.kmeans(data, args.kmeans, **options) if clustered else tr.find_regimes(data, **options)
    title = args.name if demo else ", ".join(Path(file).name for file in args.files)
    with naming_options():
        print(json.dumps(p.to_dict(), indent=2) if args.json else p, flush=True)
        for note in [] if demo else [*_columns(p), *notes]:
            print(note, file=sys.stderr)
        from .outputs import writers  # only now, so that no verdict or error waits for matplotlib and SciPy

        written = writers(p, field, title, demo=demo)
        folder.fill(out, written)
    print(f"Wrote {', '.join(written)} in {out}", file=sys.stderr)


def _demo(args: argparse.Namespace) -> Prepared:
    data = tr.datasets.jetlat(args.data) if args.name == "jetlat" else getattr(tr.systems, args.name)()
    return Prepared(data, None, [])


def _columns(p: Partition) -> list[str]:
    assert p.projection is not None
    columns = p.projection.columns
    if len(columns.dims) != 1 or columns.size > _LISTED:
        return []
    return [f"Columns: {', '.join(np.array(columns.names())[p.projection.kept])}"]
