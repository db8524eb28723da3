import functools
import http.server
import shutil
import threading

import pytest

from toporegimes import datasets


@pytest.fixture
def served(shared, monkeypatch, tmp_path):
    """A loopback server with each file in its published place."""
    for place in datasets._FILES:
        (tmp_path / "site" / place).parent.mkdir(parents=True, exist_ok=True)
        source = datasets._find(
            place, shared / "data", "qbo_radiosonde.nc" if "radiosonde" in place else place
        )
        shutil.copy(source, tmp_path / "site" / place)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(datasets, "_SOURCE", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.delenv("TOPOREGIMES_DATA")
        monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / name)
        yield
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "shape", "span"),
    [
        ("jetlat", (9810, 3), ["1901-12-01", "2010-02-28"]),
        ("era20c_pcs", (10009, 10), ["1900-01-05", "2010-12-27"]),
        ("ec_earth_pcs", (2, 5203, 4), ["1957-01-01", "2014-02-28"]),
        ("qbo", (828, 7), ["1956-01-01", "2024-12-01"]),
    ],
)
def test_a_download_is_what_the_folder_holds(served, shared, name, shape, span):
    data = getattr(datasets, name)()
    assert data.identical(getattr(datasets, name)(shared / "data"))
    assert (data.shape, [str(day)[:10] for day in data.time.values[[0, -1]]]) == (shape, span)
    assert data.notnull().all()


def test_a_changed_or_absent_file_is_refused(served, monkeypatch, tmp_path):
    monkeypatch.setitem(datasets._FILES, next(iter(datasets._FILES)), "0" * 64)
    with pytest.raises(ValueError, match="SHA256"):
        datasets.jetlat()
    with pytest.raises(FileNotFoundError, match=r"era_pcs\.nc"):
        datasets.era20c_pcs(tmp_path)


def test_the_environment_names_a_folder_and_a_path_overrides_it(served, shared, monkeypatch, tmp_path):
    monkeypatch.setenv("TOPOREGIMES_DATA", str(tmp_path / "empty"))
    with pytest.raises(FileNotFoundError, match=r"empty.era_pcs\.nc"):
        datasets.era20c_pcs()
    given = datasets.era20c_pcs(shared / "data")
    monkeypatch.setenv("TOPOREGIMES_DATA", str(shared / "data"))
    assert datasets.era20c_pcs().identical(given)
    assert not (tmp_path / "toporegimes").exists()  # the cache
