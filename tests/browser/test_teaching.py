"""Scrubbing, clicking and drawing."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.app import go_by_menu, metric, settle, upload, visit
from tests.browser.charts import charts, marks, until
from tests.browser.hands import drag


def click_chart(page, across, down):
    box = charts(page).first.bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
    settle(page)


@pytest.mark.parametrize(
    ("path", "first", "last"),
    [
        ("kmeans", "Start with 4 centres", "No point changes cluster"),
        ("mean_shift", "windows, each with the bandwidth", "Windows that met become one mode"),
        ("agglomerative", "every point as its own cluster", "Clusters: 3"),
        ("dbscan", "A point is core if", "No core point is left"),
    ],
)
def test_a_film_scrubs_and_plays_without_the_server(page, server, path, first, last):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, server, f"/{path}?tab=steps")
    film, before = charts(page).last, len(sent)
    scrubber = film.locator("input[type=range]")

    def colours():
        return [mark["fill"] for mark in marks(page)]

    expect(film).to_contain_text(first)
    at_first, end = colours(), int(scrubber.get_attribute("max"))
    scrubber.fill(str(end))
    expect(film).to_contain_text(last)
    until(lambda: colours() != at_first)
    film.get_by_role("button", name="Back").press("Enter")
    expect(scrubber).to_have_value(str(end - 1))
    film.get_by_role("button", name="Play").press("Space")
    expect(scrubber).to_have_value(str(end))
    film.get_by_role("button", name="Play").press("Space")
    scrubber.fill("0")
    assert film.get_by_role("button", name="Pause").count() == 0
    film.get_by_role("button", name="Next").press("Enter")
    expect(scrubber).to_have_value("1")
    assert len(sent) == before


def test_clicking_a_point_shows_its_arithmetic(page, server):
    visit(page, server, "/kmeans")
    dot = marks(page)[0]
    page.mouse.click(dot["x"], dot["y"])
    expect(page.get_by_text("Its mean distance to the rest of its own cluster")).to_be_visible()
    expect(page.get_by_text("Euclidean distance")).to_be_visible()
    expect(page).to_have_url(re.compile("point="))
    row = re.search(r"point=(\d+)", page.url)[1]
    expect(page.get_by_role("heading", name=f"Row {row}")).to_be_visible()


def test_clicking_empty_space_adds_a_probe_there(page, server):
    visit(page, server, "/svm")
    click_chart(page, 0.9, 0.1)
    click_chart(page, 0.55, 0.45)
    (x1, y1), (x2, y2) = (map(float, found) for found in re.findall(r"probe=([-\d.]+)(?:,|%2C)([-\d.]+)", page.url))
    assert (x1 > 10, y1 > 8, 4 < x2 < 6, 4 < y2 < 6) == (True,) * 4
    expect(page.get_by_role("heading", name="The arithmetic of probe 2")).to_be_visible()


def test_the_model_follows_the_drawing_to_other_pages(page, server):
    visit(page, server, "/svm?data=drawing")
    click_chart(page, 0.3, 0.3)
    until(lambda: len(marks(page)) == 1)
    page.get_by_role("radio", name="Spray").click()
    settle(page)
    click_chart(page, 0.3, 0.3)
    page.get_by_role("radio", name="B", exact=True).click()
    settle(page)
    click_chart(page, 0.7, 0.6)
    expect(metric(page, "Test accuracy")).to_have_text("1.000")
    click_chart(page, 0.8, 0.2)
    expect(page.get_by_text("18 rows for training and 7 for testing")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("12 rows for training and 5 for testing")).to_be_visible()
    go_by_menu(page, "Clustering", "K-means")
    until(lambda: len(marks(page)) == 17 + 4)
    page.get_by_role("button", name="Table and samples").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert len(download.value.path().read_text(encoding="utf-8-sig").splitlines()) == 18


def test_a_lesson_opens_from_the_home_page_and_leads_to_the_next(page, server):
    visit(page, server, "/")
    page.get_by_role("link", name="Accuracy can lie").click()
    expect(page.get_by_text("is never predicted")).to_be_visible()
    page.get_by_role("link", name="Next lesson").click()
    expect(page.get_by_role("heading", name="The arithmetic of probe 3")).to_be_visible()


def test_a_points_tooltip_is_text(page, server, tmp_path):
    (file := tmp_path / "tags.csv").write_text("<b>a</b>,b\n" + "".join(f"{i % 7 + 0.5},{i * i}\n" for i in range(20)))
    visit(page, server, "/kmeans")
    upload(page, file)
    dot = marks(page)[19]
    page.mouse.move(dot["x"], dot["y"])
    expect(page.locator("#vg-tooltip-element")).to_contain_text("<b>a</b> = 5.5 · b = 361")


def test_every_click_adds_a_point_and_eps_stays_as_it_was(page, server):
    visit(page, server, "/dbscan?data=drawing&min_samples=2")
    box, radii = charts(page).first.bounding_box(), set()
    for count in range(1, 13):
        page.mouse.click(box["x"] + 100 + 30 * count, box["y"] + 60 + 45 * (count % 4))
        if count in (8, 12):
            settle(page)
            assert len({mark["row"] for mark in marks(page)} - {None}) == count
            radii.add(page.get_by_label("Radius (eps), exact value").input_value())
    assert len(radii) == 1


def test_a_stroke_sprays_on_the_comparison_too(page, server):
    visit(page, server, "/compare?data=drawing&tool=spray")
    box = charts(page).first.bounding_box()
    drag(page, (box["x"] + 100, box["y"] + 80), (box["x"] + 400, box["y"] + 200))
    expect(charts(page)).to_have_count(5)  # The four clusterers, and the suggestion.
    before, box = len(marks(page)), charts(page).last.bounding_box()
    assert before > 12
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    until(lambda: len(marks(page)) == before + 8)
