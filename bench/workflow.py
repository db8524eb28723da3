"""Time the path from fields to composites at the usual size and at ten times it.

    python bench/workflow.py

It prints the second table of docs/performance.md.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
import xarray as xr
from speed import measure

import toporegimes as tr


def field(winters):
    """Daily winter maps with three regimes."""
    lats, lons = 25, 49
    days = xr.date_range("1700-12-01", periods=365 * winters, calendar="noleap")
    days, rng = days[np.isin(days.month, [12, 1, 2])], np.random.default_rng(0)
    y, x = np.meshgrid(np.linspace(0, np.pi, lats), np.linspace(0, np.pi, lons), indexing="ij")
    modes = np.array([np.sin(2 * y) * np.sin(x), np.sin(y) * np.sin(2 * x), np.sin(y) * np.sin(x)])
    angle = 2 * np.pi / 3 * (np.cumsum(rng.choice(3, len(days), p=[0.9, 0.05, 0.05])) % 3)
    pcs = rng.normal(size=(len(days), 3)) + 3.5 * np.column_stack([np.cos(angle), np.sin(angle), 0 * angle])
    values = np.tensordot(pcs, modes, 1) + 0.3 * rng.normal(size=(len(days), lats, lons))
    coords = {"time": days, "lat": np.linspace(20, 80, lats), "lon": np.linspace(-80, 40, lons)}
    return xr.DataArray(values.astype(np.float32), coords, name="u")


def command(*arguments):
    subprocess.run([sys.executable, "-m", "toporegimes", *arguments], check=True, capture_output=True)


def steps(winters):
    z = field(winters)
    z.to_netcdf("z.nc")
    found, r = tr.climate.eofs(z, 3), tr.find_regimes(z, eofs=3, surrogates=19)
    r.to_netcdf("r.nc")
    found.pcs.to_pandas().reset_index(drop=True).to_csv("pcs.csv")
    analyse = ["analyse", "z.nc", "--eofs", "3", "--surrogates", "19", "--overwrite"]
    return {
        "`read`, NetCDF": lambda: tr.read("z.nc").load(),
        "`read`, text": partial(tr.read, "pcs.csv"),
        "`sector`": partial(tr.climate.sector, z, lat=(30, 70), lon=(300, 20)),
        "`season`": partial(tr.climate.season, z, "JF"),
        "`anomalies`": partial(tr.climate.anomalies, z, detrend=True),
        "`eofs`": partial(tr.climate.eofs, z, 3),
        "`EOFs.project`": partial(found.project, z),
        "`jet_latitude`": partial(tr.climate.jet_latitude, z),
        "`find_regimes`, 19 surrogates": partial(tr.find_regimes, z, eofs=3, surrogates=19),
        "`predict`": partial(r.predict, z),
        "`composite`": partial(r.composite, z),
        "`occurrence`": partial(r.occurrence, "winter"),
        "`residence_times`": r.residence_times,
        "`transitions`": r.transitions,
        "`stability`, 20 draws": partial(r.stability, draws=20),
        "`compare`": partial(tr.compare, r, r),
        "`betti`": partial(r.bifiltration.betti, 1),
        "`cluster_tree`": r.bifiltration.cluster_tree,
        "`to_netcdf`": partial(r.to_netcdf, "again.nc"),
        "`open`": partial(tr.open, "r.nc"),
        "`to_html`": partial(r.to_html, "r.html"),
        "`toporegimes analyse`, 19 surrogates": partial(command, *analyse),
    }


def table():
    usual, tenfold = (
        {name: measure(call)[0] for name, call in steps(winters).items()} for winters in (40, 400)
    )
    print("| step | 3,600 days | 36,000 days |\n|---|---|---|")
    for name in usual:
        print(f"| {name} | {1000 * usual[name]:,.1f} ms | {1000 * tenfold[name]:,.1f} ms |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        table()
