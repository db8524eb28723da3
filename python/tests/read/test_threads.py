"""netCDF-C kills the interpreter if two threads enter it, so this runs in a fresh one."""

import subprocess
import sys

SCRIPT = """
import pickle, shutil
from concurrent.futures import ThreadPoolExecutor
import numpy as np, xarray as xr, toporegimes as tr

small = tr.systems.gaussian(200)
small.to_netcdf("small.nc")
xr.DataArray(np.ones((2100, 64, 64)), dims=("time", "y", "x"), name="z").to_netcdf("large.nc")
b = tr.bifiltration(small, thresholds=50)
theirs = xr.open_dataarray("small.nc", chunks={"time": 10})

def work(i):
    b.to_netcdf(f"{i}.nc")
    assert str(tr.open(f"{i}.nc")) == str(b)
    assert tr.read(shutil.copy("small.nc", f"small{i}.nc")).equals(small)
    assert theirs.equals(small)
    lazy = tr.read("large.nc")
    assert lazy.chunks and pickle.loads(pickle.dumps(lazy))[i].sum() == 64 * 64

with ThreadPoolExecutor(4) as pool:
    list(pool.map(work, range(16)))
"""


def test_saving_opening_and_lazy_reading_from_four_threads():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr[-3000:]
