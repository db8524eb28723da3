"""Compare the Go benchmarks with those of another commit, and fail on a real slowdown.

    python bench/guard.py COMMIT BENCHSTAT

The two builds take turns, so that a busy machine slows both. A slowdown is real if
benchstat finds it significant and it exceeds 10 %.
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGES, ROUNDS, TOLERANCE = ("ph", "density"), 8, 10


def main(commit, benchstat):
    root = Path(__file__).parents[1]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        archive = subprocess.check_output(["git", "archive", commit], cwd=root)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        sides = {"before": folder, "after": root}
        for side, source in sides.items():
            subprocess.run(
                ["go", "test", "-c", "-o", f"{folder}/{side}-/", *(f"./{p}" for p in PACKAGES)],
                cwd=source,
                check=True,
            )
        for _ in range(ROUNDS):
            for package in PACKAGES:
                for side in sides:
                    with (folder / side).open("a") as log:
                        flags = ["-test.run=^$", "-test.bench=.", "-test.benchtime=3x"]
                        subprocess.run([folder / f"{side}-/{package}.test", *flags], stdout=log, check=True)
        subprocess.run([benchstat, *sides], cwd=folder, check=True)
        table = subprocess.run(
            [benchstat, "-format=csv", *sides], cwd=folder, capture_output=True, text=True, check=True
        )
    rows = [row for row in csv.reader(table.stdout.splitlines()) if len(row) > 6 and row[6].startswith("p=")]
    slower = [f"{row[0]} {row[5]}" for row in rows if row[5] != "~" and float(row[5].rstrip("%")) > TOLERANCE]
    if not rows:
        return "no benchmark is in both commits"
    return f"slower than {commit}: {', '.join(slower)}" if slower else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
