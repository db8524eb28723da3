"""The commands and their options."""

import argparse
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


def build_parser() -> argparse.ArgumentParser:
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
        "analyse", aliases=["analyze"], help="analyse NetCDF, GRIB, Zarr, .npy or text"
    )
    analyse.add_argument("files", nargs="+", metavar="FILE", help="successive periods, or ensemble members")
    add = analyse.add_argument_group("reading").add_argument
    add(
        "--variable",
        action="append",
        metavar="NAME[,NAME]",
        help="the variable, if the file has several fields; or several, to analyse together",
    )
    add("--columns", nargs="+", help="names, or positions from 1 (default: all but dates, indices and text)")
    add("--time", nargs="+", metavar="COLUMN", help="the columns, variable or dimension of time, or none")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, if the text is ambiguous")
    add("--date-order", choices=["dmy", "mdy"], help="the order of day and month, if the text is ambiguous")
    add("--join", choices=["time", "members"], help="how to join the files, if that is ambiguous")
    add = analyse.add_argument_group("preparing, in this order").add_argument
    add("--level", type=float, metavar="HPA", help="the pressure level")
    add("--sector", type=float, nargs=4, metavar=("WEST", "EAST", "SOUTH", "NORTH"), help="in degrees")
    add("--lowpass", type=float, metavar="DAYS", help="remove periods shorter than this")
    add("--season", help="initials such as DJF, or month numbers such as 12,1,2")
    add(
        "--anomalies",
        action=argparse.BooleanOptionalAction,
        help="remove the seasonal cycle (default: for fields)",
    )
    add("--detrend", action="store_true", help="remove the seasonal cycle and a linear trend")
    add("--regress-out", metavar="FILE", help="remove what the index in this file explains")
    add(
        "--embed",
        type=int,
        nargs="*",
        metavar="N",
        help="LAGS and STEP: analyse LAGS copies of the data (default: 3), STEP rows apart (default: 1)",
    )
    add("--eofs", type=int, metavar="K", help="keep K principal components")
    add(
        "--normalize",
        action=argparse.BooleanOptionalAction,
        help="scale each column or component to unit variance (default: yes, but not for k-means)",
    )
    add = analyse.add_argument_group("the method").add_argument
    add("--kmeans", type=int, metavar="K", help="make K regimes by k-means, instead of testing for peaks")
    add("--no-views", dest="views", action="store_false", default=None, help="search only the full space")
    add("--density", choices=["kde", "bins", "dtm", "speed"], help="the ranking (default: kde)")
    add("--thresholds", type=float, nargs="+", metavar="P", help="default: 10 20 ... 100")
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
        add("--alpha", type=float, help="the chance of any false alarm (default: 0.05)")
        add("--seed", type=int, default=0, help="default: 0")
        add("--workers", type=int, metavar="N", help="how many cores to use (default: all)")
        add("--max-memory", metavar="SIZE", help="such as 4GB (default: what the system allows)")
        add("--progress", action=argparse.BooleanOptionalAction, help="show a bar (default: in a terminal)")
    return parser
