"""Units as files spell them, and the few that are converted into each other."""

import re

GRAVITY = 9.80665  # m s-2, as the WMO defines geopotential height

_SPELLINGS = {
    "m": "meter meters metre metres gpm",
    "dam": "gpdm gpdam decametres decameters",
    "s": "sec second seconds",
    "day": "d days",
    "pa": "pascal pascals",
    "hpa": "mb mbar millibar millibars hectopascal hectopascals",
    "k": "kelvin degk deg_k",
    "degc": "celsius deg_c degree_c degrees_c degree_celsius degrees_celsius °c",
    "%": "percent",
}
_SYMBOLS = {spelling: symbol for symbol, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_HECTOPASCALS = {"pa": 0.01, "n m-2": 0.01, "hpa": 1, "kpa": 10, "dbar": 100, "bar": 1000, "atm": 1013.25}
_METRES = {"m": 1, "dam": 10, "km": 1000, "m2 s-2": 1 / GRAVITY, "j kg-1": 1 / GRAVITY}


def _powers(units: str) -> frozenset[tuple[str, int]]:
    """The same for every spelling, such as "m/s", "m s**-1" and "metres per second"."""
    text = re.sub(r"\*\*|\^|[()]", "", units.lower().translate(str.maketrans("²³¹⁻", "231-")))
    terms = re.findall(r"(/?)\s*([^\s\d./*-]+|[\d.]+(?:e-?\d+)?)(-?\d*)", text.replace(" per ", "/"))
    return frozenset(
        (_SYMBOLS.get(name, name), int(power.rstrip("-") or 1) * (-1 if over else 1))
        for over, name, power in terms
    )


def _size(units: str, scale: dict[str, float]) -> float | None:
    return next((size for name, size in scale.items() if _powers(name) == _powers(units)), None)


def hectopascals(units: str) -> float | None:
    """How many hPa one of these is, or None if it is no pressure."""
    return _size(units, _HECTOPASCALS)


def same_units(one: str, other: str) -> bool:
    return _powers(one) == _powers(other)


def conversion(source: str, target: str) -> float | None:
    """The factor between two pressures, two heights or geopotentials, or two spellings of one unit.

    Examples
    --------
    >>> conversion("gpm", "m**2 s**-2"), conversion("hPa", "Pascals"), conversion("K", "m/s")
    (9.80665, 100.0, None)
    """
    if same_units(source, target):
        return 1.0
    for scale in (_HECTOPASCALS, _METRES):
        if (have := _size(source, scale)) and (want := _size(target, scale)):
            return have / want
    return None
