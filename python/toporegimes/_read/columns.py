"""Finding the columns that a user names."""

from collections.abc import Sequence


def column_places(names: list[str], wanted: Sequence[str | int]) -> list[int]:
    places, folded = [], [name.strip().casefold() for name in names]
    for column in map(str, [wanted] if isinstance(wanted, str) else wanted):
        if column in names or column.strip().casefold() in folded:
            places.append(names.index(column) if column in names else folded.index(column.strip().casefold()))
        elif column.isdigit() and 1 <= int(column) <= len(names):
            places.append(int(column) - 1)
        else:
            raise ValueError(
                f"there is no column {column!r}; give positions from 1, or names from {names[:30]}"
            )
    return places
