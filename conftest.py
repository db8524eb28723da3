import os
from pathlib import Path

import hypothesis
import matplotlib
import pytest

matplotlib.use("Agg")
_ALWAYS = {"deadline": None, "database": None, "suppress_health_check": list(hypothesis.HealthCheck)}
hypothesis.settings.register_profile("quick", max_examples=60, derandomize=True, **_ALWAYS)
hypothesis.settings.register_profile("long", max_examples=20_000, **_ALWAYS)
hypothesis.settings.load_profile("quick")

SHARED = Path(__file__).parent.parent / "shared"
os.environ["TOPOREGIMES_DATA"] = str(SHARED / "data")  # so that no test downloads anything


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the third-party data in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def jetlat(shared):
    import toporegimes

    return toporegimes.datasets.jetlat(shared / "data/jetlat")


@pytest.fixture(autouse=True)
def _real_data(request):
    """Examples that use the public records skip with the other tests that need them."""
    page = request.node.dtest.examples if isinstance(request.node, pytest.DoctestItem) else []
    if any("datasets." in example.source for example in page):
        request.getfixturevalue("shared")


@pytest.fixture(autouse=True)
def _scratch(tmp_path):
    """Tests and the examples in the docs write into a folder of their own."""
    import matplotlib.pyplot as plt

    before = Path.cwd()
    os.chdir(tmp_path)
    yield
    os.chdir(before)
    plt.close("all")


def _fail_if_skipped(report):
    """CI has everything that the tests need once it has the shared data, so a skip there hides a fault."""
    if (
        report.skipped
        and not hasattr(report, "wasxfail")
        and os.environ.get("CI") == "true"
        and SHARED.is_dir()
    ):
        report.outcome, report.longrepr = "failed", f"no test may be skipped in CI. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))
