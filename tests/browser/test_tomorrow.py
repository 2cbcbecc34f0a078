"""The work is there tomorrow: in the browser, in a second tab, and in a work file on another server."""

import re

from playwright.sync_api import expect

from tests.browser.app import PROJECTOR, downloaded, go_by_menu, metric, settle, upload, visit
from tests.browser.network import network_to
from tests.browser.test_visit import assert_nothing_is_lost, name_cluster


def pin(page):
    page.get_by_role("button", name="Pin").click()
    expect(page.get_by_role("link", name="Pinned")).to_be_visible()
    settle(page)


def pins_in(page):
    return page.get_by_test_id("stMain").locator("summary")


def test_two_tabs_share_pins_and_notes_which_outlast_both_until_one_starts_afresh(page, server, workbook):
    name_cluster(page, server, workbook)
    other = page.context.new_page()
    visit(other, server, "/svm?C=7")
    pin(page)
    pin(other)
    assert "kmeans" in page.url and other.url.endswith("C=7")
    other.get_by_role("link", name="Pinned").click()
    expect(pins_in(other)).to_have_count(2)
    expect(other.get_by_text("years.xlsx").first).to_be_visible()
    other.get_by_label("Your notes").press_sequentially("Still typing")
    other.close()
    page.close()

    tomorrow = page.context.new_page()
    visit(tomorrow, server, "/")
    expect(tomorrow.get_by_text("Pins: 2.")).to_be_visible()
    tomorrow.get_by_role("link", name="Open the report").click()
    expect(tomorrow.get_by_label("Your notes")).to_have_value("Still typing")
    settle(tomorrow)
    tomorrow.get_by_role("button", name="Remove").first.dblclick(delay=200)
    settle(tomorrow)
    expect(pins_in(tomorrow)).to_have_count(1)
    tomorrow.get_by_role("button", name="Undo").click()
    expect(pins_in(tomorrow)).to_have_count(2)
    visit(tomorrow, server, "/")
    tomorrow.get_by_role("button", name="Start afresh").click()
    expect(tomorrow.get_by_text("Your earlier work")).to_have_count(0)
    assert not [key for key in tomorrow.evaluate("Object.keys(localStorage)") if "entry" in key]


def test_a_work_file_restores_all_on_another_server_and_asks_before_it_replaces(
    page, server, other_server, workbook, browser
):
    name_cluster(page, server, workbook)
    pin(page)
    (file := workbook.with_name("mine.fitscope")).write_bytes(downloaded(page, "Save work"))
    with browser.new_context(viewport=PROJECTOR, locale="en-US") as context:
        visit(there := context.new_page(), other_server, "/svm")
        pin(there)
        there.get_by_role("link", name="Home").last.click()
        there.get_by_role("button", name="Open saved work").click()
        upload(there, file)
        there.get_by_role("button", name="Replace my work").click()
        expect(there.get_by_role("link", name="Pinned")).to_be_visible()
        assert there.url.removeprefix(other_server.url) == page.url.removeprefix(server.url)
        assert_nothing_is_lost(there)
        there.get_by_role("button", name="Undo").click()
        there.get_by_role("link", name="Open the report").click()
        expect(pins_in(there)).to_have_text([re.compile("SVM classification")])


def test_a_browser_that_stores_nothing_says_so(page, server):
    page.add_init_script(
        """const set = Storage.prototype.setItem;
        Storage.prototype.setItem = function (key, value) {
            if (key.startsWith('fitscope')) throw new DOMException('', 'QuotaExceededError');
            set.call(this, key, value);
        };"""
    )
    visit(page, server, "/svm")
    pin(page)
    expect(page.get_by_test_id("stAlert")).to_contain_text("storage is full or switched off")


def test_a_short_cut_and_a_visit_to_apply_leave_an_uploads_link_whole(page, server, workbook):
    with network_to(server) as network:
        visit(
            page,
            network,
            "/kmeans?data=upload&file=years.xlsx&kind=identifier:stock&features=a&missing=-1&moved=1:1:3&tab=segments",
        )
        upload(page, workbook)
        address, inertia = page.url, metric(page, "Inertia").inner_text()
        network.cut()
        page.wait_for_timeout(1500)
        network.down = False
        page.wait_for_selector('[data-test-connection-state="CONNECTED"]')
        page.get_by_role("button", name="Open in “Apply a model”").click()
        expect(page.locator("h1")).to_have_text("Apply a model")
        settle(page)
        page.go_back()
        expect(metric(page, "Inertia")).to_have_text(inertia)
        go_by_menu(page, "Predict", "SVM regression")
        go_by_menu(page, "Clustering", "K-means")
        assert sorted(page.url.split("?")[1].split("&")) == sorted(address.split("?")[1].split("&"))
