from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.browser.app import PROJECTOR, metric, settle, upload, visit
from tests.ratings import AWKWARD_USERS, awkward_json


def chart(page, nth=0):
    return page.get_by_test_id("stVegaLiteChart").nth(nth)


def test_the_list_fits_a_projector_and_follows_the_slider(page, server):
    visit(page, server, "/recommender")
    expect(chart(page).locator(".mark-rect path")).to_have_count(10)
    box, before = chart(page).bounding_box(), chart(page).text_content()
    assert box["y"] + box["height"] <= PROJECTOR["height"]
    page.get_by_role("slider").press("ArrowLeft")
    expect(metric(page, "Neighbours")).to_have_text("80")
    expect(chart(page)).not_to_have_text(before)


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
    expect(chart(page, 2)).to_contain_text(AWKWARD_USERS[0])
    expect(chart(page, 2).locator(".mark-symbol path").first).to_be_visible()
    expect(chart(page, 1).locator(".mark-rect path")).to_have_count(len(AWKWARD_USERS) ** 2)
    for user in AWKWARD_USERS:
        expect(chart(page, 1)).to_contain_text(user)
