"""The command line: `toporegimes demo` and `toporegimes analyse`."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import toporegimes as tr

DEMOS: dict[str, dict[str, Any]] = {
    "lorenz63": {},
    "lorenz96": {"eofs": 4},
    "charney_devore": {"eofs": 3, "density": "bins"},
    "gaussian": {},
    "jetlat": {},
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"toporegimes: {message} (see {self.prog} --help)\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="toporegimes", description="Does this data have regimes, which, and how sure is that?"
    )
    parser.add_argument("--version", action="version", version=tr.__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    demo = commands.add_parser("demo", help="analyse one of the paper's data sets")
    demo.add_argument(
        "name", nargs="?", default="lorenz63", choices=DEMOS, type=lambda s: s.lower().replace("-", "_")
    )
    demo.add_argument("--data", metavar="DIR", help="the folder of the JetLat files (default: download them)")

    analyse = commands.add_parser(
        "analyse", aliases=["analyze"], help="analyse NetCDF, .npy or delimited text"
    )
    analyse.add_argument("files", nargs="+", metavar="FILE", help="successive periods, or ensemble members")
    add = analyse.add_argument_group("reading").add_argument
    add("--variable", help="the NetCDF variable")
    add("--columns", nargs="+", help="names, or positions from 1 (default: all but dates, indices and text)")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, if the text is ambiguous")
    add("--date-order", choices=["dmy", "mdy"], help="the order of day and month, if the text is ambiguous")
    add = analyse.add_argument_group("preparing").add_argument
    add("--level", type=float, metavar="HPA", help="the pressure level")
    add("--sector", type=float, nargs=4, metavar=("WEST", "EAST", "SOUTH", "NORTH"), help="in degrees")
    add("--season", help="initials such as DJF, or month numbers such as 12,1,2")
    add(
        "--anomalies",
        action=argparse.BooleanOptionalAction,
        help="remove the seasonal cycle (default: for fields)",
    )
    add("--detrend", action="store_true", help="remove the seasonal cycle and a linear trend")
    add("--eofs", type=int, metavar="K", help="keep K principal components")
    add(
        "--density", default="kde", choices=["kde", "bins", "dtm", "speed"], help="the ranking (default: kde)"
    )
    add(
        "--thresholds",
        type=float,
        nargs="+",
        default=range(10, 101, 10),
        metavar="P",
        help="default: 10 20 ... 100",
    )
    add = analyse.add_argument_group("results").add_argument
    add("--overwrite", action="store_true", help="replace earlier results in the folder")

    for command in (demo, analyse):
        command.add_argument(
            "--out", type=Path, metavar="DIR", help="where to write (default: toporegimes-NAME)"
        )
        command.add_argument("--json", action="store_true", help="print the verdict as JSON")
        add = command.add_argument_group("the test").add_argument
        add("--null", default="phase", choices=["phase", "ar1", "gaussian", "paper"], help="default: phase")
        add("--surrogates", type=int, metavar="N", help="default: 99")
        add("--alpha", type=float, default=0.05, help="the chance of any false alarm (default: 0.05)")
        add("--seed", type=int, default=0, help="default: 0")
        add("--workers", type=int, metavar="N", help="how many cores to use (default: all)")
        add("--max-memory", metavar="SIZE", help="such as 4GB (default: what the system allows)")
        add("--progress", action=argparse.BooleanOptionalAction, help="show a bar (default: in a terminal)")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(arguments)
    try:
        _run(args)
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


def _run(args: argparse.Namespace) -> None:
    from . import _outputs

    demo = args.command == "demo"
    folder = args.out or Path(f"toporegimes-{args.name if demo else Path(args.files[0]).stem}")
    _outputs.check(folder, overwrite=not demo and args.overwrite, demo=demo)
    if demo:
        data = tr.datasets.jetlat(args.data) if args.name == "jetlat" else getattr(tr.systems, args.name)()
        options = DEMOS[args.name]
    else:
        data = _prepare(args)
        options = {"eofs": args.eofs, "density": args.density, "thresholds": args.thresholds}
    shared = ("null", "surrogates", "alpha", "seed", "workers", "max_memory", "progress")
    r = tr.find_regimes(data, **options, **{name: getattr(args, name) for name in shared})
    print(json.dumps(r.to_dict(), indent=2) if args.json else r, flush=True)
    columns = r.bifiltration.projection.columns
    if not demo and len(columns.dims) == 1 and columns.size <= 30:
        print("Columns:", ", ".join(columns.names()), file=sys.stderr)
    if not demo and "anomalies" in data.attrs:
        print(f"Analysed anomalies from {data.attrs['anomalies']}", file=sys.stderr)
    title = args.name if demo else ", ".join(Path(file).name for file in args.files)
    written = _outputs.write(r, folder, data, title, demo=demo)
    print(f"Wrote {', '.join(written)} in {folder}", file=sys.stderr)


def _prepare(args: argparse.Namespace) -> Any:
    from ._samples import samples

    columns = args.columns and [name for group in args.columns for name in group.split(",") if name]
    dayfirst = args.date_order and args.date_order == "dmy"
    data = tr.read(
        *args.files, variable=args.variable, columns=columns, decimal=args.decimal, dayfirst=dayfirst
    )
    if args.level is not None:
        data = tr.climate.level(data, args.level)
    if args.sector:
        data = tr.climate.sector(data, lon=tuple(args.sector[:2]), lat=tuple(args.sector[2:]))
    dims = samples(data).columns.dims
    if len(dims) > 2:
        raise ValueError(f"the field has the dimensions {', '.join(dims)}; choose a --level")
    if len(dims) == 2 and args.eofs is None and args.density != "dtm":
        raise ValueError("a gridded field needs --eofs K (try 4), or --density dtm")
    if args.season:
        numbered = args.season[0].isdigit()
        data = tr.climate.season(data, [int(m) for m in args.season.split(",")] if numbered else args.season)
    if args.detrend or (len(dims) == 2 if args.anomalies is None else args.anomalies):
        data = tr.climate.anomalies(data, detrend=args.detrend)
    return data
