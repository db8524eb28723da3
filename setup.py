"""Builds the Go library into the package. The metadata is in pyproject.toml."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_ext import build_ext
from setuptools.errors import PlatformError

ROOT = Path(__file__).parent


class BuildGo(build_ext):
    def get_ext_filename(self, fullname: str) -> str:
        return str(Path(*fullname.split("."))) + ".so"

    def build_extension(self, ext: Extension) -> None:
        if not shutil.which("go"):
            raise PlatformError("Building toporegimes needs Go 1.26 or later: see https://go.dev/doc/install")
        compiler = subprocess.check_output(["go", "env", "CC"], text=True, cwd=ROOT)
        # Go allows quotes round the program but no escapes, so a Windows path keeps its backslashes.
        if not shutil.which(shlex.split(compiler, posix=False)[0].strip("'\"")):
            raise PlatformError("Building toporegimes needs a C compiler: install gcc or clang, or set CC")
        library = Path(self.get_ext_fullpath(ext.name)).resolve()
        subprocess.run(
            ["go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-o", library, "./capi"],
            check=True,
            cwd=ROOT,
            env=os.environ | {"CGO_ENABLED": "1"},
        )
        library.with_suffix(".h").unlink()  # the documented header replaces the generated one
        shutil.copy(ROOT / "capi" / "toporegimes.h", library.parent)


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    ext_modules=[Extension("toporegimes.libtoporegimes", sources=[])],
    cmdclass={"build_ext": BuildGo, "bdist_wheel": WheelForAnyPython},
)
