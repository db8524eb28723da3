"""From a command's options to the library's keywords, refusing those that cannot go together."""

import argparse
from typing import Any

from .._engine import calls
from .._engine.settings import Test
from .arguments import DEMOS

_EITHER = ("eofs", "normalize", "null", "surrogates", "seed", "workers", "progress")
_NOT_FOR_KMEANS = {
    "density": "--density",
    "thresholds": "--thresholds",
    "views": "--no-views",
    "alpha": "--alpha",
    "max_memory": "--max-memory",
}


def keywords(args: argparse.Namespace) -> dict[str, Any]:
    """For `kmeans` or `find_regimes`. An option that was not given keeps the library's default."""
    given = {k: v for k, v in vars(args).items() if k in (*_EITHER, *_NOT_FOR_KMEANS) and v is not None}
    if args.command == "demo":
        return DEMOS[args.name] | given
    _check_preparation(args)
    if args.kmeans is not None:
        _check_kmeans(args, given)
    elif args.null != "paper":  # find_regimes checks this too, but only once the data is prepared
        calls.check_test(Test(args.null, given.get("surrogates", 99), given.get("alpha", 0.05), seed=0))
    return given


def _check_preparation(args: argparse.Namespace) -> None:
    if args.detrend and args.anomalies is False:
        raise ValueError("--detrend removes the seasonal cycle too, so leave out either it or --no-anomalies")
    if args.eofs is not None and args.eofs < 1:
        raise ValueError(f"--eofs is {args.eofs}, but must be at least 1")
    if args.embed is None:
        return
    if len(args.embed) > 2 or any(n < least for n, least in zip(args.embed, (2, 1), strict=False)):
        raise ValueError("--embed takes LAGS, at least 2, and then STEP, at least 1, as in --embed 3 7")
    if args.null == "paper":
        raise ValueError("--null paper does not embed its surrogates, so choose another --null for --embed")


def _check_kmeans(args: argparse.Namespace, given: dict[str, Any]) -> None:
    if args.kmeans < 2:
        raise ValueError(f"--kmeans is {args.kmeans}, but must be at least 2")
    unused = [option for name, option in _NOT_FOR_KMEANS.items() if name in given]
    if unused := unused + ["--null paper"] * (args.null == "paper"):
        raise ValueError(f"--kmeans has no use for {' or '.join(unused)}; leave out one or the other")
