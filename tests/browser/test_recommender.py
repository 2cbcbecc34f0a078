from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.app import PROJECTOR, metric, settle, upload, visit
from tests.browser.charts import charts, items, until
from tests.ratings import AWKWARD_USERS, awkward_json


def drawn(chart, kind):
    return [item for item in items(chart) if item["type"] == kind]


def texts(chart, role="mark"):
    return [item["text"].replace("\u200b", "") for item in items(chart, role) if item["text"]]


def test_the_list_fits_a_projector_and_follows_the_slider(page, server):
    visit(page, server, "/recommender")
    chart = charts(page).first
    assert len(drawn(chart, "rect")) == 10
    box, before = chart.bounding_box(), texts(chart)
    assert box["y"] + box["height"] <= PROJECTOR["height"]
    page.get_by_role("slider", name="Neighbours").press("ArrowLeft")
    expect(metric(page, "Neighbours")).to_have_text("80")
    until(lambda: texts(chart) != before)


def test_stars_give_a_visitor_a_list_that_the_link_keeps(page, server):
    visit(page, server, "/recommender?visitor=true")
    expect(page.get_by_text("These are the most-liked items")).to_be_visible()
    page.get_by_placeholder("Find an item").fill("western")
    page.keyboard.press("Enter")
    settle(page)
    for row in range(2):
        page.get_by_test_id("stFeedback").nth(row).locator("button").last.click()
        settle(page)
    assert page.url.count("rated=5") == 2
    page.reload()
    expect(page.get_by_text("(western)” comes first")).to_be_visible()


def test_awkward_names_are_drawn_as_typed(page, server, tmp_path):
    (tmp_path / "awkward.json").write_bytes(awkward_json())
    link = {"data": "upload", "file": "awkward.json", "user": AWKWARD_USERS[0], "other": "constructor"}
    visit(page, server, f"/recommender?tab=neighbours&{urlencode(link)}")
    upload(page, tmp_path / "awkward.json")
    matrix, pair = charts(page).nth(0), charts(page).nth(1)
    until(lambda: charts(page).count() == 2 and drawn(matrix, "rect") and drawn(pair, "symbol"))
    assert f"x: {AWKWARD_USERS[0]}" in texts(pair, "axis-title") and drawn(pair, "symbol")
    assert len(drawn(matrix, "rect")) == len(AWKWARD_USERS) ** 2
    assert set(texts(matrix, "axis-label")) == set(AWKWARD_USERS)
