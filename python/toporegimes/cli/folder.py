"""The folder of results: whether it may be written, and replacing what it holds."""

import os
import re
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from .._types import require

Writer = Callable[[Path], None]
# Every name that `outputs.writers` may give.
_RESULTS = ("result.nc", "labels.csv", "explorer.html")
_FIGURES = re.compile(
    r"(summary|regimes|composites|bifiltration|slices|phase(_series|_composites)?(_\d)?)\.png"
)


def check(folder: Path, *, overwrite: bool, demo: bool) -> None:
    """Refuse now, not after the work, if the results could not or must not be written."""
    if not demo:
        require("netCDF4", "netcdf")
    # A demo writes figures only, so it may replace those of another demo.
    earlier = [name for name in _ours(folder) if name in _RESULTS or not demo]
    if earlier and not overwrite:
        remedy = "choose another --out" + ("" if demo else ", or pass --overwrite")
        raise FileExistsError(f"{folder} already holds {earlier[0]}; {remedy}")
    parent = next(p for p in (folder, *folder.absolute().parents) if p.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise PermissionError(f"{parent} is not a folder that can be written; choose another --out")


def fill(folder: Path, writers: Mapping[str, Writer]) -> None:
    """Write everything aside and then move it in, so that a failure leaves earlier results whole."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as draft:
        for name, write in writers.items():
            write(Path(draft, name))
        for name in writers:
            Path(draft, name).replace(folder / name)
    for name in set(_ours(folder)).difference(writers):
        (folder / name).unlink()  # it describes the earlier result


def _ours(folder: Path) -> list[str]:
    names = sorted(path.name for path in folder.iterdir()) if folder.is_dir() else []
    return [name for name in _RESULTS if name in names] + [name for name in names if _FIGURES.fullmatch(name)]
