"""What only a real server and browser show: cold links, uploads, and stopping work."""

import re
import time

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.app import PROJECTOR, go_by_menu, metric, serve, settle, upload, visit
from tests.browser.charts import axis_titles, charts, is_painted, items, marks, until
from tests.browser.hands import slider
from tests.pages.files import NAMES, awkward
from tests.pages.test_links import PATHS
from tests.shared import shared

STUCK = "/svm?kernel=poly&degree=6&gamma=10&C=1000&noise=2"


@pytest.fixture
def table(tmp_path):
    name, data = awkward()
    (tmp_path / name).write_bytes(data)
    return tmp_path / name


def test_a_deep_link_is_the_first_request_to_a_fresh_server(page):
    with serve() as fresh:
        visit(page, fresh, "/kmeans?data=make_blobs&n_clusters=3")
        expect(metric(page, "Silhouette")).to_have_text("0.588")
        until(lambda: len(marks(page)) == 503)
        expect(page.get_by_test_id("stHeader").get_by_text("Your table").last).to_be_visible()
        expect(page.get_by_test_id("stSidebarNav")).to_have_count(0)

        # The main slider's frames have come unasked, so it plays with the server gone.
        fresh.stop()
        slider(page, "Clusters (k)").evaluate("range => { range.value = 1; range.oninput(); }")
        expect(metric(page, "Silhouette")).to_have_text("0.705")


@pytest.mark.parametrize("path", PATHS)
def test_every_page_draws_on_the_first_screen_and_asks_no_other_host(page, server, path):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    visit(page, server, "/" + path.replace("home", ""))
    picture = page.locator("[data-figure], [data-wiper]").first
    until(lambda: is_painted(picture))
    expect(page.get_by_test_id("stException")).to_have_count(0)
    assert all(url.startswith((server.url, "data:", "blob:")) for url in asked)
    if path not in ("home", "table"):
        sentence, box = page.locator(".stage.head > p").first.bounding_box(), picture.bounding_box()
        assert sentence["y"] < box["y"] < box["y"] + box["height"] <= PROJECTOR["height"]
        assert 3 <= page.locator("[data-score]").count() <= 4


def test_a_copied_link_restores_the_screen(page, server, browser):
    visit(page, server, "/svm?seed=3")
    page.get_by_role("radio", name="Poly").click()
    settle(page)
    page.get_by_label("C, exact value").fill("0.037")
    page.keyboard.press("Enter")
    settle(page)
    other = browser.new_page(viewport=PROJECTOR, locale="en-US")
    other.goto(page.url)
    settle(other)
    expect(other.get_by_label("C, exact value")).to_have_value("0.037")
    assert other.get_by_test_id("stMain").inner_text() == page.get_by_test_id("stMain").inner_text()
    other.close()


def test_the_courses_file_gives_the_courses_score(page, server):
    file = shared("course/multiple2.txt")
    visit(page, server, "/svm?kernel=rbf&C=600&gamma=0.01&scale=none&stratify=false&seed=5")
    upload(page, file)
    expect(metric(page, "Test accuracy")).to_have_text("0.933")


def test_an_upload_follows_the_visitor_and_each_page_keeps_its_settings(page, server, table):
    visit(page, server, "/kmeans?n_clusters=2&tab=picture")
    upload(page, table)
    until(lambda: sum(mark["row"] is not None for mark in marks(page)) == 120)
    go_by_menu(page, "Predict", "SVM classification")
    expect(page.get_by_test_id("stMain")).to_contain_text("$a$ [no](x)")
    page.get_by_role("tab", name="Picture").click()
    until(lambda: NAMES[0] in axis_titles(page))
    expect(page.get_by_test_id("stMain")).to_contain_text("**bold**")
    go_by_menu(page, "Clustering", "K-means")
    expect(metric(page, "Clusters")).to_have_text("2")


def test_the_language_follows_the_browser_and_switching_keeps_everything(browser, page, server, table):
    chinese = browser.new_page(viewport=PROJECTOR, locale="zh-CN")
    visit(chinese, server, "/kmeans?n_clusters=3")
    upload(chinese, table)
    before = metric(chinese, "轮廓系数").inner_text()
    assert "lang=zh" in chinese.url
    visit(page, server, "/kmeans")
    expect(page.locator("h1")).to_have_text("K-means")
    chinese.get_by_role("radio", name="English").click()
    expect(metric(chinese, "Silhouette")).to_have_text(before)
    expect(chinese).to_have_url(re.compile("lang=en"))
    chinese.close()


@pytest.mark.parametrize("way", ["another setting", "Cancel", "closing the tab"])
def test_stuck_work_ends(page, server, way):
    page.goto(server.url + STUCK)
    expect(page.get_by_text("SVMs are slow on unscaled features")).to_be_visible()
    workers = server.family()[1:]
    for worker in workers:
        worker.cpu_percent()  # The next reading is of the time since this one.
    time.sleep(0.4)
    stuck = max(workers, key=lambda worker: worker.cpu_percent())
    if way == "another setting":
        page.get_by_role("radio", name="RBF").click()
        expect(metric(page, "Test accuracy")).to_be_visible()
    elif way == "Cancel":
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("button", name="Run again")).to_be_visible()
    else:
        page.close()
    # Far less than the time budget, which would end the work in any case.
    for _ in range(150):
        if not stuck.is_running():
            break
        time.sleep(0.1)
    assert not stuck.is_running()


@pytest.mark.parametrize("names", [("constructor", "a:b\\"), ("__proto__", "'it' \"is\" [a].b \\x")])
def test_names_that_are_syntax_somewhere_are_drawn_as_typed(page, server, tmp_path, names):
    x = np.random.default_rng(0).normal(size=(2, 40)).round(2)
    frame = pd.DataFrame({names[0]: x[0], names[1]: x[1], "toString": np.where(x[0] > 0, *names)})
    frame.to_csv(file := tmp_path / "names.csv", index=False)
    visit(page, server, "/kmeans?tab=steps")
    upload(page, file)
    for section, title in [(None, None), ("Predict", "SVM classification"), ("Predict", "SVM regression")]:
        if section:
            go_by_menu(page, section, title)
        if title == "SVM regression":  # Either column could be its target, so the page asks.
            page.get_by_role("button", name=names[1], exact=True).click()
            expect(metric(page, "Test R²")).to_be_visible()
            settle(page)
        until(lambda: all(items(chart) and is_painted(chart) for chart in charts(page).all()))
        assert all(name in axis_titles(page) for name in names), (title, axis_titles(page))


def test_controls_show_their_values_on_arriving_from_a_page_with_the_same_ones(page, server):
    visit(page, server, "/kmeans?n_clusters=3")
    go_by_menu(page, "Clustering", "Agglomerative clustering")
    expect(page.get_by_role("radio", name="English")).to_be_checked()
    expect(slider(page, "Clusters (k)")).to_have_attribute("aria-valuetext", "3")
    expect(page.get_by_label("Clusters (k), exact value")).to_have_value("3")


def test_the_last_result_stays_when_the_scripts_arrive_after_several(page, server):
    held = []
    page.route("**/player.js", lambda route: held.append(route))
    page.goto(server.url + "/svm")
    for kernel in ["Linear", "Poly"] * 4 + ["RBF"]:
        page.get_by_role("radio", name=kernel).click()
        expect(page.locator(".st-key-slider-svm-degree")).to_have_count(int(kernel == "Poly"))
    held[0].continue_()
    settle(page)
    assert page.url.endswith("/svm?kernel=rbf")
    shown = page.get_by_test_id("stMain").inner_text()
    page.unroute("**/player.js")
    visit(page, server, "/svm")
    assert shown == page.get_by_test_id("stMain").inner_text()


def test_charts_are_drawn_though_the_connection_broke_while_their_script_came(page, server):
    page.route("**/vega.js", lambda route: route.abort(), times=1)
    visit(page, server, "/kmeans")
    until(lambda: marks(page))
    assert is_painted(charts(page).first)
