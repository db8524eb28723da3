import shutil
from pathlib import Path

import pandas as pd
import pytest
from clouds import blobs
from playwright.sync_api import sync_playwright

import toporegimes as tr

NAME = "</script><b>bold</b><img src=x>"


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_page_works_offline():
    frame = pd.DataFrame(blobs()[0], pd.date_range("2000-01-01", periods=900), [NAME, "b"])
    tr.find_regimes(frame, surrogates=19).to_html("page.html", title=NAME)
    requests, errors = [], []
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--enable-unsafe-swiftshader"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.goto(Path("page.html").resolve().as_uri())
        page.wait_for_selector("body[data-ready]")
        pictures = []
        for place, rows in ((0, 90), (7, 720)):
            page.fill("#threshold", str(place))
            assert page.evaluate("cloud.data.reduce((sum, trace) => sum + trace.x.length, 0)") == rows
            assert f"{rows} rows" in page.inner_text("#caption")
            pictures.append(page.locator("#cloud").screenshot())
        assert pictures[0] != pictures[1]
        assert page.evaluate("cloud.data[1].text[0]").startswith("200")
        assert page.inner_text("h1") == NAME
        assert page.locator("#composites .xtick").first.text_content() == NAME
        assert page.locator("img, b").count() == 0
    assert not errors
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [
        Path("page.html").resolve().as_uri()
    ]
