"""The Go runtime must never hang or kill its host. Most of these run in a fresh interpreter."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import toporegimes as tr

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these read /proc and fork")

PRELUDE = """
import os, re, signal, sys, threading, time
import numpy as np
import toporegimes as tr

def status(key):
    return int(re.search(key + r":\\s*(\\d+)", open("/proc/self/status").read())[1])

def noise(n, d=3):
    return np.random.default_rng(0).normal(size=(n, d))

def call(n=500):
    return tr.bifiltration(noise(n))[80].loops[0].lifespan
"""


def run(script):
    body = textwrap.indent(textwrap.dedent(script), "    ")
    Path("script.py").write_text(f"{PRELUDE}\nif __name__ == '__main__':\n{body}")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def test_importing_loads_nothing_heavy():
    run("""
        tr.persistence, tr.find_regimes
        assert "libtoporegimes" not in open("/proc/self/maps").read()
        tr.persistence(noise(50))
        assert not {"matplotlib", "dask", "xarray", "pandas"} & set(sys.modules)
    """)


def test_calls_work_in_child_processes():
    run("""
        import joblib, multiprocessing
        want = call()
        for method in ("fork", "forkserver", "spawn"):
            with multiprocessing.get_context(method).Pool(2) as pool:
                assert pool.map(call, [500] * 4) == [want] * 4
        assert joblib.Parallel(2)(joblib.delayed(call)() for _ in range(4)) == [want] * 4
        if os.fork() == 0:  # and in the child of a child, while its parent is at work
            threading.Thread(target=call, args=(30_000,)).start()
            time.sleep(0.05)
            os._exit(int(call() != want) if os.fork() == 0 else os.waitstatus_to_exitcode(os.wait()[1]))
        assert os.wait()[1] == 0
    """)


def test_a_forked_worker_runs_with_its_temporary_folder_on_nfs():
    Path("nfs").mkdir()
    run("""
        import tempfile
        want, tempfile.tempdir = call(), "nfs"
        if os.fork() == 0:
            def rename(path, *, dir_fd=None):  # what NFS does to a file that is deleted while in use
                hidden = os.path.join(os.path.dirname(path), ".nfs0001")
                os.rename(path, hidden, src_dir_fd=dir_fd, dst_dir_fd=dir_fd)
            os.unlink = rename
            os._exit(int(call() != want))
        assert os.wait()[1] == 0
        assert set(os.listdir("nfs")) <= {".nfs0001"}  # which NFS removes as the worker ends
    """)


def test_eight_threads_at_once():
    clouds = np.random.default_rng(0).normal(size=(16, 1500, 3))
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(tr.bifiltration, clouds))
    assert all(
        np.array_equal(b[90].h1, tr.bifiltration(x)[90].h1) for b, x in zip(together, clouds, strict=True)
    )


def test_ctrl_c_stops_a_million_points_and_the_next_call_works():
    run("""
        x, want = noise(10**6), call()
        for delay in (0.2, 1.0, 3.0):
            threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)).start()
            try:
                tr.bifiltration(x)
                sys.exit("it ran to the end")
            except KeyboardInterrupt:
                used = time.process_time()
                time.sleep(0.3)
                assert time.process_time() - used < 0.15, "work is still running"
            assert call() == want
    """)


def test_too_little_memory_is_an_error_with_an_estimate():
    with pytest.raises(MemoryError, match=r"needs at least 1\d\d MB .* only 10 MB .*max_memory"):
        tr.bifiltration(np.random.default_rng(0).normal(size=(100_000, 3)), max_memory="10MB")


@pytest.mark.parametrize("room", [500, 1750, 1950, 2200])
def test_the_process_survives_ulimit_v(room):
    assert "ulimit -v" in run(f"""
        import resource
        x = noise(3_000_000)
        resource.setrlimit(resource.RLIMIT_AS, (status("VmSize") * 1024 + {room} * 10**6, -1))
        try:
            tr.persistence(x)
        except MemoryError as error:
            print(error)
    """)


def test_a_panic_in_go_becomes_an_exception():
    assert "internal error" in run("""
        from toporegimes._engine import abi, job
        try:
            with job.Runner().run("persistence", abi.Matrix(8, 100, 3), abi.Options()):  # a wild pointer
                pass
        except RuntimeError as error:
            print(error)
        assert call() > 0
    """)


def test_nothing_leaks_and_memory_returns():
    run("""
        def calls(count):
            for _ in range(count):
                call(200)
            return status("VmRSS"), status("Threads")
        before, after = calls(500), calls(1000)
        assert after[0] - before[0] < 20_000 and after[1] - before[1] <= 2, (before, after)
        tr.persistence(noise(400_000))
        assert status("VmHWM") - after[0] > 200_000 and status("VmRSS") - after[0] < 80_000, status("VmRSS")
    """)


def test_a_loop_in_wide_data_stays_within_its_budget():
    run("""
        angle = np.random.default_rng(0).uniform(0, 2 * np.pi, (800, 1))
        wave = np.cos(angle + np.linspace(0, 2 * np.pi, 200)) + 0.3 * noise(800, 200)
        call()
        before = status("VmRSS")
        assert tr.persistence(wave, max_memory="100MB").loops[0].lifespan > 5
        assert status("VmHWM") - before < 150_000
    """)
