"""The package installs from a checkout, a git URL, and a wheel built from its sdist."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", "site"]


@pytest.fixture
def checkout():
    names = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in (name for name in names.splitlines() if (ROOT / name).exists()):
        Path("checkout", name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, Path("checkout", name))
    return Path("checkout").resolve()


@pytest.mark.parametrize("route", ["folder", "git", "wheel"])
def test_install(route, checkout):
    source = checkout
    if route == "git":
        for command in (
            ["init", "-q"],
            ["add", "."],
            ["-c", "user.name=t", "-c", "user.email=t@t", "commit", "-qm", "t"],
        ):
            subprocess.run(["git", *command], cwd=checkout, check=True)
        source = f"git+{checkout.as_uri()}"
    elif route == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", "dist", checkout], check=True)
        (source,) = Path("dist").glob("*-py3-none-*.whl")
    subprocess.run([*PIP, source], check=True)
    code = "import toporegimes as t; print(t.__file__, t.find_regimes(t.systems.gaussian(99), surrogates=19)._repr_html_())"
    out = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": "site"}, text=True
    )
    assert out.startswith(str(Path("site").resolve()))
    assert "19 Gaussian" in out
