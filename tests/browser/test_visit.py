"""Nothing is lost or out of date: downloads, Back, reload, sleep and a restart."""

import io
import re
import sys
import time
from functools import partial

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.app import PROJECTOR, downloaded, free_port, go_by_menu, metric, serve, settle, upload, visit
from tests.browser.charts import until
from tests.browser.network import network_to

SHEET = "/kmeans?tab=segments&n_clusters=2&data=upload&file=years.xlsx&sheet=2024&kind=identifier:stock"


def name_cluster(page, server, workbook):
    visit(page, server, SHEET)
    upload(page, workbook)
    page.get_by_label("Name of cluster 1").fill("Loyal")
    expect(page.get_by_role("cell", name="1 Loyal").first).to_be_visible()


def assert_nothing_is_lost(page):
    rows = pd.read_csv(io.BytesIO(downloaded(page, "Download CSV")))
    assert (len(rows), rows["cluster name"].value_counts().to_dict()) == (40, {"Loyal": 30})
    expect(page.locator(".stage.body").get_by_text("Left out: stock (identifier)")).to_be_visible()
    expect(page.get_by_text("Sheet: 2024")).to_be_visible()


@pytest.mark.parametrize("delay", [0, 0.15], ids=["quick", "300 ms there and back"])
def test_a_download_has_the_edit_that_was_made_just_before(page, server, tmp_path, delay):
    # Large and sorted, so that a corrected name changes only the middle of the file, and not its length.
    values = np.repeat([0, 10, 20], [14_000, 1_000, 15_000]) + np.linspace(0, 1, 30_000).round(5)
    pd.DataFrame({"a": values, "b": values / 3}).to_csv(file := tmp_path / "sorted.csv", index=False)
    with network_to(server) as network:
        visit(page, network, "/kmeans?tab=segments&n_clusters=3")
        upload(page, file)
        network.delay = delay
        for name in ("Loyla", "Loyal"):
            page.get_by_label("Name of cluster 3").fill(name)
            assert downloaded(page, "Download CSV").count(f",{name},".encode()) == 1000

        network.delay = 0
        visit(page, network, "/quantization")
        network.delay = delay
        page.get_by_label("Number of colours, exact value").fill("8")
        assert len(Image.open(io.BytesIO(downloaded(page, "Download PNG"))).getpalette()) == 3 * 8
        expect(metric(page, "Colours")).to_have_text("8")


def test_an_upload_over_a_slow_network_is_in_use_once_the_page_has_settled(page, server, workbook):
    with network_to(server) as network:
        visit(page, network, "/table")
        network.delay = 0.15
        upload(page, workbook)
        assert "data=upload" in page.url


def test_a_download_has_no_address_on_the_server(page, server):
    visit(page, server, "/table")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.url.startswith("blob:")


def test_back_gives_each_page_its_own_settings(page, server):
    def set_c(value):
        page.get_by_label("C, exact value").fill(value)
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile(f"C={value}"))

    visit(page, server, "/svr?data=blobs")
    set_c("100")
    go_by_menu(page, "Predict", "SVM classification")
    set_c("0.01")
    go_by_menu(page, "Predict", "SVM regression")
    expect(page.get_by_label("C, exact value")).to_have_value("100")
    for title, value in [("SVM classification", "0.01"), ("SVM classification", "1"), ("SVM regression", "100")]:
        page.go_back()
        expect(page.locator("h1")).to_have_text(title)
        expect(page.get_by_label("C, exact value")).to_have_value(value)
        assert ("blobs" in page.url) == (title == "SVM regression")


def test_a_reload_loses_nothing_and_the_link_gives_nothing_away(page, server, workbook, browser):
    name_cluster(page, server, workbook)
    page.reload()
    assert_nothing_is_lost(page)
    stranger = browser.new_page(viewport=PROJECTOR, locale="en-US")
    stranger.goto(page.url)
    expect(stranger.get_by_test_id("stAlert")).to_contain_text("This link needs the file “years.xlsx”")
    stranger.close()


def test_sleep_loses_nothing_and_a_restart_only_the_file(page, workbook):
    start = partial(serve, port=free_port(), FITSCOPE_AHEAD_SECONDS="0")
    with start(options=["--server.disconnectedSessionTTL=1"]) as first, network_to(first) as network:
        name_cluster(page, network, workbook)
        network.cut()
        time.sleep(2)  # Past the time for which Streamlit keeps a session.
        network.down = False
        page.wait_for_selector('[data-test-connection-state="CONNECTED"]')
        settle(page)
        assert_nothing_is_lost(page)

        first.stop()
        with start():
            expect(page.get_by_test_id("stAlert")).to_contain_text("The server no longer has “years.xlsx”")
            upload(page, workbook)
            assert_nothing_is_lost(page)


def test_an_upload_leaves_the_servers_memory_when_its_time_is_up(page, workbook, tmp_path):
    count = tmp_path / "count"
    command = [sys.executable, "-m", "tests.browser.counting", count, "run", "streamlit_app.py"]
    options = ["--server.address=127.0.0.1", "--server.disconnectedSessionTTL=1"]
    with serve(command=command, options=options, FITSCOPE_AWAY_MINUTES="0.02") as own:
        name_cluster(page, own, workbook)
        downloaded(page, "Download CSV")
        until(lambda: count.read_text() not in ("", "0"))
        page.close()
        until(lambda: count.read_text() == "0")


def test_the_menu_brings_back_a_pages_settings_even_before_the_scripts_have_come(page, server):
    visit(page, server, "/table?data=iris")
    held = []
    page.route("**/player.js", lambda route: held.append(route))
    page.goto(server.url + "/svm")
    expect(page.get_by_role("radio", name="RBF")).to_be_visible()
    page.get_by_role("link", name="Your table").last.click()
    expect(page).to_have_url(re.compile("/table"))
    held[0].continue_()
    expect(metric(page, "Number of rows")).to_have_text("150")
