"""Running a command's test, and reporting it."""

import argparse
import json
import sys
from pathlib import Path

import numpy as np

import toporegimes as tr

from . import outputs
from .arguments import DEMOS
from .preparing import prepare


def run(args: argparse.Namespace) -> None:
    demo = args.command == "demo"
    folder = args.out or Path(f"toporegimes-{args.name if demo else Path(args.files[0]).stem}")
    outputs.check(folder, overwrite=not demo and args.overwrite, demo=demo)
    if demo:
        data = tr.datasets.jetlat(args.data) if args.name == "jetlat" else getattr(tr.systems, args.name)()
        options = DEMOS[args.name]
    else:
        data = prepare(args)
        options = {"eofs": args.eofs, "density": args.density, "thresholds": args.thresholds}
    shared = ("null", "surrogates", "alpha", "seed", "workers", "max_memory", "progress")
    r = tr.find_regimes(data, **options, **{name: getattr(args, name) for name in shared})
    print(json.dumps(r.to_dict(), indent=2) if args.json else r, flush=True)
    columns = r.bifiltration.projection.columns
    if not demo and len(columns.dims) == 1 and columns.size <= 30:
        print(
            "Columns:", ", ".join(np.array(columns.names())[r.bifiltration.projection.kept]), file=sys.stderr
        )
    if not demo and "anomalies" in data.attrs:
        print(f"Analysed anomalies from {data.attrs['anomalies']}", file=sys.stderr)
    title = args.name if demo else ", ".join(Path(file).name for file in args.files)
    written = outputs.write(r, folder, data, title, demo=demo)
    print(f"Wrote {', '.join(written)} in {folder}", file=sys.stderr)
