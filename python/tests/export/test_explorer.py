"""The explorer in a real browser. Pages are opened once and shared, since that is the slow part."""

import contextlib
import itertools
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from clouds import blobs, winters
from fields import heights
from PIL import Image
from playwright.sync_api import sync_playwright

import toporegimes as tr
from toporegimes._export.palette import colour

pytestmark = [
    pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH"),
    pytest.mark.filterwarnings("ignore:the maps have no coastlines"),
]
TAGS = "</script><b>bold</b><img src=x>"
PLAIN = "T > 0 & wet"
LONG = "zonal wind at 850 hPa, averaged over the North Atlantic sector from 60W to 0 (metres per second)"
CAMERA = "cloud.plot._fullLayout.scene._scene.getCamera().eye"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@contextlib.contextmanager
def opened(browser, path, width=1200):
    """A page that is drawn, and that must raise no error and fetch nothing."""
    requests, errors, address = [], [], Path(path).resolve().as_uri()
    page = browser.new_page(viewport={"width": width, "height": 900}, has_touch=True)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", errors.append)
    page.goto(address)
    settle(page)
    yield page
    page.close()
    assert not errors
    assert {url for url in requests if not url.startswith(("data:", "blob:"))} == {address}


def settle(page):
    page.wait_for_selector("body[data-ready]", timeout=60_000)


def slide(page, place):
    page.fill("#threshold", str(place))
    settle(page)


def choose(page, *labels):
    for axis, label in zip("xyz", labels, strict=True):
        page.select_option(f"#{axis}-axis", label=label)
    settle(page)


def dots(page):
    return page.evaluate("cloud.plot.data.map((t) => [t.name, t.marker.color, t.text, t.x])")


@pytest.fixture(scope="module")
def frame():
    rng, days = np.random.default_rng(0), winters(20)
    corners = 9 * np.array(list(itertools.product([0, 1], repeat=3)))
    x = np.pad(corners[rng.integers(8, size=len(days))], [(0, 0), (0, 1)]) + rng.normal(size=(len(days), 4))
    return pd.DataFrame(x + np.array([280, 0, 0, 50]), days, [PLAIN, TAGS, LONG, "fourth"])


@pytest.fixture(scope="module")
def r(frame):
    found = tr.find_regimes(frame, surrogates=19, thresholds=[5, 30, 70, 100])
    assert found.count == 8
    return found


@pytest.fixture(scope="module")
def page(browser, r, tmp_path_factory):
    path = tmp_path_factory.mktemp("explorer") / "eight.html"
    r.to_html(path, title=TAGS)
    with opened(browser, path) as page:
        assert all(len(days) > 30 for _, _, days, _ in dots(page))  # it opens where every regime shows
        yield page


def test_a_regime_has_its_name_and_colour_at_every_threshold(page, r):
    choose(page, PLAIN, TAGS, "none")
    for place, s in enumerate(r.bifiltration):
        slide(page, place)
        labels = r.labels.iloc[s.rows]
        drawn = dots(page)
        assert len(drawn) == 8
        for k, (name, shade, days, _) in enumerate(drawn):
            assert (name[:8], shade) == (f"regime {k}", colour(k))
            assert set(days) == set(labels.index[labels == k].strftime("%Y-%m-%d"))
        assert f"{len(s.rows)} days" in page.inner_text("figure:has(#cloud)")


def test_any_column_can_be_chosen_and_is_in_its_own_units(page, frame):
    choose(page, "fourth", PLAIN, "none")
    _, _, days, x = max(dots(page), key=lambda trace: len(trace[2]))
    assert x == pytest.approx(frame.loc[days, "fourth"].values, abs=1e-3)


def test_the_timeline_says_when_and_is_linked_to_the_cloud(page, r):
    choose(page, PLAIN, TAGS, "none")
    cells = np.array(page.evaluate("timeline.plot.data[0].z"), float)
    assert cells.shape == (20, 91) and np.array_equal(cells[~np.isnan(cells)], r.labels)
    area = page.locator("#timeline .nsewdrag")
    box = area.bounding_box()
    area.click(position={"x": box["width"] * 45.5 / 91, "y": box["height"] * 2.5 / 20}, force=True)
    page.wait_for_selector("#picked:has-text('1973-01-15')")
    settle(page)
    assert dots(page)[-1][2] == ["1973-01-15"]
    page.evaluate("state.picked = null")


def test_a_regime_can_be_picked_out_in_every_panel(page):
    page.click("button.regime:has-text('regime 2')")
    settle(page)
    drawn = page.evaluate("JSON.stringify([cloud, timeline].map((figure) => figure.plot.data))")
    assert [
        k for k in range(8) if f'"{colour(k)}"]' in drawn or f'"color":"{colour(k)}","symbol"' in drawn
    ] == [2]
    page.click("button.regime:has-text('regime 2')")


def test_names_stay_text_and_whole(page):
    assert page.inner_text("h1") == TAGS and page.locator("img, b").count() == 0
    for name in (PLAIN, TAGS, LONG):
        choose(page, name, "fourth", "none")
        title = page.locator("#cloud .xtitle")
        assert title.text_content().replace(" ", "") == name.replace(" ", "")
        assert title.bounding_box()["width"] < page.locator("#cloud").bounding_box()["width"]
    choose(page, PLAIN, TAGS, LONG)
    assert page.evaluate("cloud.plot.layout.scene.xaxis.title.text") == PLAIN  # WebGL draws it as it is
    assert f"y: {TAGS}. z: {LONG}." in page.inner_text("figure:has(#cloud) .note")


def wheel(page, x, y):
    page.mouse.move(x, y)
    for _ in range(3):
        page.mouse.wheel(0, -100)


def drag_out(page, x, y):
    page.mouse.move(x, y)
    page.mouse.down()
    for shift in (40, 80, 300):
        page.mouse.move(x - shift, y + shift / 10)
    page.mouse.up()


def touch(page, x, y):
    device = page.context.new_cdp_session(page)
    for kind, shift in (("touchStart", 0), ("touchMove", 40), ("touchMove", 80)):
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + shift, "y": y}]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def middle(page):
    page.locator("#cloud").scroll_into_view_if_needed()
    box = page.locator("#cloud").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("gesture", [drag_out, touch, wheel])
def test_the_slider_keeps_the_camera(page, gesture):
    choose(page, PLAIN, TAGS, LONG)
    slide(page, 0)
    page.wait_for_timeout(600)  # plotly holds the camera for half a second after it draws
    before = page.evaluate(CAMERA)
    gesture(page, *middle(page))
    page.wait_for_function(f"Math.abs({CAMERA}.x - {before['x']}) > 0.01", timeout=10_000)
    moved = None
    while moved != (moved := page.evaluate(CAMERA)):  # it glides
        page.wait_for_timeout(150)
    slide(page, 1)
    assert page.evaluate(CAMERA) == pytest.approx(moved, abs=0.002)


def test_the_slider_keeps_a_flat_zoom(page):
    choose(page, PLAIN, TAGS, "none")
    whole, (x, y) = page.evaluate("cloud.plot.layout.xaxis.range"), middle(page)
    drag_out(page, x + 100, y)
    page.wait_for_function(f"cloud.plot.layout.xaxis.range[1] < {whole[1]}")
    zoomed = page.evaluate("cloud.plot.layout.xaxis.range")
    slide(page, 3)
    assert page.evaluate("cloud.plot.layout.xaxis.range") == zoomed


def test_saved_figures_are_large_and_have_names_of_their_own(page):
    names = set()
    for panel in ("timeline", "lifespans"):
        with page.expect_download() as download:
            page.click(f"figure:has(#{panel}) button:has-text('PNG')")
        names.add(download.value.suggested_filename)
        assert Image.open(download.value.path()).width == 2400
    assert len(names) == 2 and all(name.startswith("eight-") for name in names)


def test_nothing_overflows_a_narrow_window(page):
    page.set_viewport_size({"width": 400, "height": 800})
    page.wait_for_function("figures.every((figure) => figure.plot.layout.width === figure.root.clientWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    assert page.locator("td").last.is_visible()
    page.set_viewport_size({"width": 1200, "height": 900})


def test_one_column_is_flat_and_agrees_with_its_slider_after_back(browser):
    tr.find_regimes(blobs(400, [[0], [8]])[0], surrogates=19).to_html("one.html")
    with opened(browser, "one.html") as page:
        assert page.evaluate("cloud.plot.layout.yaxis.title.text") == "density"
        slide(page, 0)
        page.goto("about:blank")
        page.go_back()
        settle(page)
        assert sum(len(trace[2]) for trace in dots(page)) == 40 * (int(page.input_value("#threshold")) + 1)


def test_a_loop_has_its_phase_and_period(browser):
    angle = 2 * np.pi * np.arange(600) / 23.7
    ring = np.c_[np.cos(angle), np.sin(angle)] + np.random.default_rng(0).normal(0, 0.1, (600, 2))
    tr.find_regimes(ring, surrogates=19).to_html("ring.html")
    with opened(browser, "ring.html") as page:
        assert page.inner_text("td[data-column=period]") == "23.7 time steps"
        assert page.locator("#phases .point").count() > 600
        assert page.evaluate("cloud.plot.data.at(-1).name") == "loop 0"


def test_given_labels_have_a_page_with_maps(browser):
    field = heights()
    tr.partition(tr.kmeans(field, 3, eofs=2, surrogates=0).labels, names=["a", TAGS, "c"]).to_html(
        "p.html", field=field
    )
    with opened(browser, "p.html") as page:
        assert TAGS in page.inner_text("#composites-0") and page.locator("img, b").count() == 0
        assert page.locator("#composites-0-0 .js-fill").count() > 3
