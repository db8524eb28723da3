"""Python, the header and the library agree on the C interface."""

import ast
import ctypes
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import toporegimes as tr
from toporegimes._engine import abi, rankings, settings
from toporegimes._engine.job import DataError, Runner

CAPI = Path(__file__).parents[3] / "capi"
HEADER = (CAPI / "toporegimes.h").read_text()
CODE = re.sub(r"/\*.*?\*/", "", HEADER, flags=re.DOTALL)
STRUCTS = {kind.__name__: kind for kind in abi._Sized.__subclasses__()}
TYPES = STRUCTS | {
    "int64_t": ctypes.c_int64,
    "tr_job": ctypes.c_int64,
    "uint64_t": ctypes.c_uint64,
    "double": ctypes.c_double,
    "tr_matrix": abi.Matrix,
    "tr_vector": abi.Array,
    "tr_indices": abi.Array,
}


def test_the_structs_agree():
    declared = {
        name: [
            (field, TYPES[kind])
            for kind, fields in re.findall(r"(\w+) ([^;]+);", body)
            for field in fields.split(", ")
        ]
        for body, name in re.findall(r"typedef struct {\s*int64_t size;([^}]*)} (\w+);", CODE)
    }
    assert declared == {name: kind._fields_ for name, kind in STRUCTS.items()}


def test_the_signatures_agree():
    def as_ctypes(const, kind, pointer, name):
        if const and kind == "char":
            return ctypes.c_char_p
        if name in ("buffer", "message"):
            return ctypes.c_void_p
        return ctypes.POINTER(TYPES[kind]) if pointer else TYPES[kind]

    declared = {
        name: tuple(as_ctypes(*one) for one in re.findall(r"(const )?(\w+) (\*?)(\w+)", arguments))
        for name, arguments in re.findall(r"^(?:int64_t|tr_job) (\w+)\((.*)\);", CODE, re.MULTILINE)
    }
    assert declared == abi.SIGNATURES


def test_the_numbers_agree():
    declared = {name: int(value) for name, value in re.findall(r"\bTR_(\w+) (?:= )?(-?\d+)", CODE)}
    ours = {name: getattr(abi, name) for name in ("OK", "RUNNING", "INVALID", "MEMORY")}
    ours |= {name.upper(): i for names in (settings.NULLS, rankings.NAMES) for i, name in enumerate(names)}
    assert (ours | {"GIVEN": rankings.GIVEN, "ABI_VERSION": abi.VERSION}).items() <= declared.items()


def test_the_names_of_results_agree():
    declared = re.findall(r'#define TR_(\w+) "(\w+)" +/\* \((\w)\)', HEADER)
    kinds = {name: kind for _, name, kind in declared}
    assert [constant.lower() for constant, _, _ in declared] == list(kinds)
    go = "".join(path.read_text() for path in CAPI.glob("*.go"))
    assert {constant for constant, _, _ in declared} <= set(re.findall(r"C\.TR_(\w+)", go))

    readers = {"floats": "d", "columns": "d", "integers": "i", "lists": "i", "text": "t"}
    read = {
        (argument.value, readers[call.func.attr])
        for path in Path(abi.__file__).parent.glob("*.py")
        for call in ast.walk(ast.parse(path.read_text()))
        if isinstance(call, ast.Call) and getattr(call.func, "attr", None) in readers
        for argument in call.args
        if isinstance(argument, ast.Constant) and isinstance(argument.value, str)
    }
    assert ("h1_birth", "d") in read
    assert read <= kinds.items()


def test_bounds_come_from_go():
    assert all(settings.limit(name) > 0 for name in re.findall(r'#define TR_BOUND_\w+ "(\w+)"', CODE))
    assert len(tr.persistence(np.eye(3), top=settings.limit("top")).components) == 3
    with pytest.raises(ValueError, match="top"):
        tr.persistence(np.eye(3), top=settings.limit("top") + 1)
    with pytest.raises(KeyError):
        settings.limit("nothing")


def test_a_result_that_is_not_there_is_an_error():
    with Runner().run("persistence", abi.matrix(np.eye(3)), abi.Options()) as job:
        for read in (
            lambda: job.floats("h1.0"),
            lambda: job.floats("h0_birth", 1),
            lambda: job.floats("h0_sizes"),
        ):
            with pytest.raises(RuntimeError, match="no result"):
                read()
    with pytest.raises(RuntimeError, match="no result"):  # it is closed
        job.floats("h0_birth")


def test_an_error_carries_its_place():
    with pytest.raises(DataError) as caught:
        tr.persistence([[0, 0], [0, 1], [np.inf, 0]])
    error = caught.value
    assert (error.row, error.column) == (2, 0)
    assert error.template.format(row=2, column=0) == str(error)


def test_a_parameter_that_is_no_number_is_a_type_error():
    with pytest.raises(TypeError, match="lorenz63 must be numbers"):
        tr.systems.lorenz63(10, sigma="ten")


@pytest.mark.parametrize(
    ("name", "says"), [("example", "the wings live"), ("contract", "the contract holds")]
)
def test_the_c_programs(name, says):
    link = [f"-L{abi.PATH.parent}", f"-Wl,-rpath,{abi.PATH.parent}", "-ltoporegimes"]
    source = CAPI / f"testdata/{name}.c"
    subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", f"-I{CAPI}", source, "-o", name, *link], check=True)
    assert subprocess.check_output([f"./{name}"], text=True).startswith(says)
