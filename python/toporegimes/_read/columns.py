"""Finding the columns that a user names."""

from collections.abc import Sequence


def column_places(names: Sequence[str], wanted: Sequence[str | int] | str | int) -> list[int]:
    """Places from 0, of columns given by name or by position from 1."""
    return [_place(names, column) for column in ([wanted] if isinstance(wanted, str | int) else wanted)]


def _place(names: Sequence[str], column: str | int) -> int:
    text = str(column).strip()
    position = [int(text) - 1] if text.isdecimal() and 1 <= int(text) <= len(names) else []
    exact = [k for k, name in enumerate(names) if name == column]
    alike = [k for k, name in enumerate(names) if name.strip().casefold() == text.casefold()]
    places = (exact or alike or position) if isinstance(column, str) else (position or alike)
    if not places:
        raise ValueError(f"there is no column {text!r}; give positions from 1, or names from {names[:30]}")
    if len(places) > 1:
        positions = " and ".join(str(k + 1) for k in places)
        raise ValueError(
            f"{text!r} is ambiguous, since columns {positions} have that name; give its position"
        )
    return places[0]
