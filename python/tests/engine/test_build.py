"""What setup.py makes of the C compiler that Go names."""

import runpy
from pathlib import Path
from unittest import mock

import pytest
import setuptools


@pytest.mark.parametrize(
    ("named", "program"),
    [
        ("gcc\n", "gcc"),
        ("/opt/bin/python -m ziglang cc\n", "/opt/bin/python"),
        ("C:\\msys64\\ucrt64\\bin\\gcc.exe\n", r"C:\msys64\ucrt64\bin\gcc.exe"),
        ('"C:\\Program Files\\LLVM\\clang.exe" -m64\n', r"C:\Program Files\LLVM\clang.exe"),
    ],
)
def test_the_compiler_is_sought_where_go_says(named, program):
    with mock.patch("setuptools.setup"):
        command = runpy.run_path(str(Path(__file__).parents[3] / "setup.py"))["BuildGo"]
    with (
        mock.patch("subprocess.check_output", return_value=named),
        mock.patch("shutil.which", side_effect=lambda name: name == "go") as which,
        pytest.raises(setuptools.errors.PlatformError, match="C compiler"),
    ):
        command(setuptools.Distribution()).build_extension(None)
    which.assert_called_with(program)
