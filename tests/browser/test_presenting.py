"""Lessons being written, on a projector, and on a phone."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from lib import lessons
from lib.analysis.addresses import address
from lib.data import courses
from tests.browser.app import downloaded, settle, visit
from tests.browser.charts import charts
from tests.browser.course_making import make_course
from tests.browser.hands import Finger, on_track, slider

WIDTH, HEIGHT = 1280, 720
LABEL_SIZES = """element => {
    const sizes = mark => mark.items.flatMap(item => item.items?.flatMap(sizes) ?? (item.text ? item.fontSize : []));
    return sizes(element.chart.view.scenegraph().root);
}"""


def link(id, **more):
    lesson = lessons.built_in().lessons[id]
    return address(lesson.path, lesson.params | more)


def param(page, name):
    return parse_qs(urlsplit(page.url).query).get(name, [None])[0]


def picture(page):
    return charts(page).first.locator("canvas, svg").first.bounding_box()


def share_of_the_screen(page):
    box = picture(page)
    across, down = min(box["width"], WIDTH - box["x"]), min(box["height"], HEIGHT - box["y"])
    return across * down / (WIDTH * HEIGHT)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def test_a_talk_goes_through_the_lessons_by_a_clicker_and_ends_with_escape(page, server):
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    first, second, third = list(lessons.built_in().lessons.values())[:3]
    visit(page, server, link(first.id))
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_role("button", name="Stop presenting")).to_be_in_viewport()
    settle(page)
    assert share_of_the_screen(page) >= 2 / 3
    assert min(charts(page).first.evaluate(LABEL_SIZES)) >= 18
    sentence = page.get_by_text(first.attempt)
    assert sentence.evaluate("element => parseFloat(getComputedStyle(element).fontSize)") >= 20
    for part in (sentence, slider(page, "C"), page.locator("[data-score]").last):
        expect(part).to_be_in_viewport(ratio=1)

    slider(page, "C").focus()
    press(page, "PageUp")
    assert (param(page, "lesson"), param(page, "C")) == (first.id, first.params["C"][0])
    press(page, "PageDown", "PageDown")
    assert param(page, "lesson") == third.id
    page.get_by_role("link", name="Previous").click()
    expect(page.get_by_text(second.attempt)).to_be_visible()
    page.get_by_role("button", name="What to notice").click()
    expect(page.get_by_text(second.notice)).to_be_visible()
    press(page, "Escape")
    assert param(page, "present") == "true"
    press(page, "Escape")
    assert (param(page, "lesson"), param(page, "present")) == (second.id, None)
    assert max(charts(page).first.evaluate(LABEL_SIZES)) == 13
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)


@pytest.mark.parametrize(("id", "lang"), [("silhouettes", "zh"), ("forests", "en")])
def test_a_picture_with_a_view_beside_it_takes_two_thirds_too(page, server, id, lang):
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    visit(page, server, link(id, present=["true"], lang=[lang]))
    assert share_of_the_screen(page) >= 2 / 3


def test_on_a_phone_a_lesson_shows_its_chart_and_a_finger_can_scroll_the_controls(phone, server):
    visit(phone, server, link("confidence"))
    bar, chart = phone.locator(".st-key-main-controls"), picture(phone)
    assert bar.bounding_box()["y"] - chart["y"] >= 0.8 * chart["height"]
    expect(phone.locator("[data-score]").first).to_be_in_viewport()

    control, finger = slider(phone, "C"), Finger(phone)
    before, (x, y) = control.input_value(), on_track(control)[2]
    finger.slide([(x, y)], [(x + 3, y - 50)])
    finger.lift()
    settle(phone)
    assert bar.evaluate("element => element.scrollTop") > 0
    assert (control.input_value(), param(phone, "C")) == (before, None)

    control.scroll_into_view_if_needed()
    places = on_track(control)
    finger.slide([places[int(before)]], [places[2]])
    finger.lift()
    settle(phone)
    assert (control.input_value(), param(phone, "C")) == ("2", control.get_attribute("aria-valuetext"))

    mark = bar.locator(".help").first
    mark.tap()
    expect(bar.get_by_text(mark.get_attribute("title"))).to_be_visible()


def test_a_course_that_is_being_written_outlasts_a_reload(page, server, tmp_path):
    lesson = {
        "link": "/table",
        "title": "One",
        "attempt": "Halve $x^2$.",
        "ask": [{"text": "How many?", "expected": 3}],
    }
    first = make_course(page, server, tmp_path / "first.zip", "Mine", [lesson])
    page.reload()
    settle(page)
    expect(page.locator(".rich math msup")).to_be_visible()
    (tmp_path / "second.zip").write_bytes(downloaded(page, "Download course"))
    assert courses.read(tmp_path / "second.zip").lessons == courses.read(first).lessons
    assert courses.read(first).lessons["one"].ask == (courses.Question("How many?", number=3),)


def test_on_a_phone_the_uploader_is_in_sight_and_the_menu_is_whole(phone, server):
    visit(phone, server, "/table?lang=zh")
    expect(phone.get_by_test_id("stFileUploaderDropzone")).to_be_in_viewport()
    visit(phone, server, "/svm?lang=zh")
    phone.get_by_test_id("stExpandSidebarButton").click()
    expect(phone.get_by_test_id("stSidebarNav")).to_contain_text("报告")
    expect(phone.get_by_test_id("stSidebarNav")).not_to_contain_text("View")
    expect(phone.get_by_test_id("stFileUploaderDropzone")).to_be_in_viewport()
    expect(phone.get_by_test_id("stSidebarNav")).to_be_in_viewport()
