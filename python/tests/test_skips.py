"""Where CI has the shared data, a skipped test fails the run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("ci", "shared", "outcome"),
    [("true", True, "1 failed, 1 error"), ("true", False, "2 skipped"), ("", True, "2 skipped")],
)
def test_a_skip_fails_only_in_ci_with_the_shared_data(ci, shared, outcome):
    for folder in ["project"] + ["shared"] * shared:
        Path(folder).mkdir()
    shutil.copy(Path(__file__).parents[2] / "conftest.py", "project")
    Path("project/test_one.py").write_text("import pytest\ndef test_one(): pytest.skip()")
    Path("project/test_module.py").write_text("import pytest\npytest.importorskip('absent')")
    command = [sys.executable, "-m", "pytest", "-p", "no:warnings", "--continue-on-collection-errors"]
    done = subprocess.run(command, cwd="project", env=os.environ | {"CI": ci}, capture_output=True, text=True)
    assert outcome in done.stdout
    assert done.returncode == ("failed" in outcome)
