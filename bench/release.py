"""An earlier commit of toporegimes, as a rival."""

import subprocess
from pathlib import Path

FIRST = "c9b38ae"  # release 0.1


def build(commit, folder):
    """Build a commit in a folder, and return the environment in which it is toporegimes."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    library = "python/toporegimes/libtoporegimes.so"
    subprocess.run(["go", "build", "-buildmode=c-shared", "-o", library, "./capi"], cwd=folder, check=True)
    return environment(folder)


def environment(folder):
    return {"PYTHONPATH": str(Path(folder) / "python")}
