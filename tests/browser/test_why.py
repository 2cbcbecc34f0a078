from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.app import settle, visit
from tests.browser.charts import marks
from tests.browser.hands import Finger, drag, slider

LINE = "/svm?data=imbalanced&noise=0.2&n_samples=100&kernel=linear&why=line"


def handle(page, index):
    return next((mark["x"], mark["y"]) for mark in marks(page) if mark.get("handle") == f"line:{index}")


def line_in_link(page):
    places = parse_qs(urlsplit(page.url).query).get("line", [])
    return [tuple(map(float, place.split(","))) for place in places]


def test_a_line_follows_the_mouse_and_the_keys_and_is_kept(page, server):
    visit(page, server, LINE)
    scores = page.locator(".stage table")
    before, (x, y) = scores.inner_text(), handle(page, 0)
    drag(page, (x, y), (x + 40, y + 30))
    dragged = line_in_link(page)
    assert len(dragged) == 2 and scores.inner_text() != before

    grip = page.get_by_role("button", name="Second handle of your line")
    grip.focus()
    x = handle(page, 1)[0]
    for _press in range(3):
        page.keyboard.press("ArrowRight")
    settle(page)
    assert 6 < handle(page, 1)[0] - x < 12
    assert line_in_link(page)[0] == dragged[0] and line_in_link(page)[1][0] > dragged[1][0]
    expect(grip).to_be_focused()

    moved = scores.inner_text()
    page.reload()
    settle(page)
    assert scores.inner_text() == moved

    page.get_by_role("button", name="Lift", exact=True).press("Enter")
    slider(page, "Lift").wait_for()
    settle(page)
    seen = marks(page)
    slider(page, "Turn").press("ArrowRight")
    settle(page)
    assert "turn=40" in page.url and marks(page) != seen


def test_a_line_follows_a_finger(phone, server):
    visit(phone, server, LINE)
    phone.locator("[data-figure]").scroll_into_view_if_needed()
    x, y = handle(phone, 0)
    finger = Finger(phone)
    finger.slide([(x, y)], [(x + 30, y + 25)])
    finger.lift()
    settle(phone)
    assert len(line_in_link(phone)) == 2
    assert abs(handle(phone, 0)[0] - x - 30) < 4
