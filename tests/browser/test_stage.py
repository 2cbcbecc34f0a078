"""The picture follows the hand, and is always the exact result."""

import gzip
import re
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from playwright.sync_api import expect

from lib.analysis.catalogue import PAGES
from tests.browser import hands
from tests.browser.app import PHONE, choose, metric, serve, settle, visit
from tests.browser.charts import charts, items, marks, until
from tests.browser.network import network_to

DRAWN = "places => places.map(({chart}) => [chart.figure.data, chart.figure.signals])"


def on_stage(page):
    """Every word of the stage, and the data of its charts."""
    return page.locator(".stage").all_inner_texts(), charts(page).evaluate_all(DRAWN)


def link(page):
    return parse_qs(urlsplit(page.url).query)


def place(mark):
    return mark["x"], mark["y"]


def handle(page, name, chart=0):
    return next(place(mark) for mark in items(charts(page).nth(chart)) if mark["handle"] == name)


@pytest.mark.parametrize(("path", "label", "name"), [("svm", "gamma", "gamma"), ("dbscan", "Radius (eps)", "eps")])
def test_the_frame_at_a_stop_equals_a_fresh_load_of_its_link(page, server, path, label, name):
    visit(page, server, f"/{path}")
    before, history = on_stage(page), page.evaluate("history.length")
    places = hands.grab(page, label)
    page.mouse.move(*places[-12], steps=3)
    hands.until_playing(page)
    held, value = on_stage(page), hands.slider(page, label).get_attribute("aria-valuetext")
    assert held != before and not link(page)
    page.mouse.up()
    settle(page)
    assert link(page) == {name: [value]}
    assert page.evaluate("history.length") == history + 1

    # Spelled another way, so that the server does not take the frame from its cache.
    visit(page, server, f"/{path}?{name}={value}&seed=0")
    assert on_stage(page) == held


def let_go_at(page, label, stop):
    places = hands.grab(page, label)
    page.mouse.move(*places[stop], steps=2)
    hands.until_playing(page)
    page.mouse.up()
    settle(page)


def test_a_release_runs_no_page_and_all_that_follows_has_its_value(page, server):
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda message: received.append(message)))
    visit(page, server, "/svm")
    first = on_stage(page)
    received.clear()
    let_go_at(page, "C", 9)
    let_go_at(page, "C", 5)
    assert not any(b"stage-head" in message for message in received)
    low_c = on_stage(page)
    let_go_at(page, "gamma", -20)
    both, address = on_stage(page), page.url
    assert first != low_c != both and set(link(page)) == {"C", "gamma"}

    page.emulate_media(color_scheme="dark")
    settle(page)
    assert on_stage(page) == both
    expect(page.get_by_label("C, exact value")).to_have_value(link(page)["C"][0])
    page.go_back()
    until(lambda: on_stage(page) == low_c)
    expect(page.get_by_label("gamma, exact value")).to_have_value("scale")

    let_go_at(page, "gamma", -20)
    page.get_by_role("button", name="Pin").click()
    expect(page.get_by_role("link", name="Pinned")).to_be_visible()
    let_go_at(page, "C", 30)
    expect(page.get_by_role("button", name="Pin")).to_be_visible()
    page.goto(address + "&seed=0")
    settle(page)
    assert on_stage(page) == both


def test_frames_come_ahead_and_a_slider_then_needs_no_server(page):
    with serve() as own, network_to(own) as network:
        visit(page, network, "/kmeans")
        with network.held():
            places, shown = hands.grab(page, "Clusters (k)"), []
            for place in places:
                page.mouse.move(*place)
                hands.until_playing(page)
                shown.append(metric(page, "Clusters").inner_text())
            page.mouse.up()
            assert shown == PAGES["kmeans"].analysis.parameters["n_clusters"].stops()
            expect(page).to_have_url(re.compile(f"n_clusters={shown[-1]}$"))
        page.reload()
        expect(metric(page, "Clusters")).to_have_text(shown[-1])


MOVE_A_PANEL = """async () => {
    const main = performance.getEntriesByType("resource").find(file => file.name.endsWith("/main.js")).name;
    const player = await import(new URL("player.js", main));
    const [before, after] = [0, 1].map(() => document.body.appendChild(document.createElement("div")));
    const serve = (parentElement, html) => player.screen({
        parentElement,
        data: {name: "moved", heard: 0, panel: {html, figures: [], images: []}, parts: {}, host: {words: {}}},
    });
    serve(after, "A panel in its new place");
    serve(before, "A panel in its old place")();
}"""


def test_a_panel_that_moves_is_shown_though_its_old_place_is_served_last(page, server):
    visit(page, server, "/linear")
    page.evaluate(MOVE_A_PANEL)
    expect(page.get_by_text("A panel in its new place")).to_be_attached(timeout=10_000)
    expect(page.get_by_text("A panel in its old place")).to_have_count(0)


def test_a_zoom_does_not_outlive_its_data(page, server):
    def zoom():
        return charts(page).first.evaluate("({chart}) => chart.view.signal('view')[0]")

    visit(page, server, "/kmeans")
    page.get_by_role("button", name="Zoom in").first.click()
    let_go_at(page, "Clusters (k)", 2)
    assert zoom() > 1
    choose(page, "Data", "Moons")
    until(lambda: zoom() == 1)


def test_an_arrow_key_at_once_after_the_focus_is_heard(page, server):
    visit(page, server, "/dbscan")
    hands.slider(page, "min_samples").focus()
    for _press in range(3):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("min_samples=8"))
    settle(page)


def test_a_picture_is_marked_while_its_value_is_not_the_sliders(page, server):
    with network_to(server) as network:
        visit(page, network, "/kmeans")
        network.delay = 0.4
        hands.slider(page, "Clusters (k)").focus()
        page.keyboard.down("ArrowRight")
        assert page.locator(".stage[aria-busy=true]").count() == 2
        assert metric(page, "Clusters").inner_text() == "4"
        hands.until_playing(page)
        assert metric(page, "Clusters").inner_text() == "5"
        assert page.locator(".stage[aria-busy=true]").count() == 0
        page.keyboard.up("ArrowRight")
        expect(page).to_have_url(re.compile("n_clusters=5"))


def test_a_dragged_point_refits_before_it_is_let_go_and_can_be_put_back(page, server):
    visit(page, server, "/kmeans")
    inertia, (x, y) = metric(page, "Inertia").inner_text(), place(marks(page)[0])
    box = charts(page).first.bounding_box()
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)
    expect(metric(page, "Inertia")).not_to_have_text(inertia)
    assert not link(page)
    assert charts(page).first.bounding_box() == box
    page.mouse.up()
    settle(page)
    assert len(link(page)["moved"]) == 2
    page.get_by_role("button", name="Put them back").click()
    expect(metric(page, "Inertia")).to_have_text(inertia)


def test_probes_starts_and_the_cut_can_be_dragged(page, server):
    visit(page, server, "/svm?confidence=true&probe=5,5&probe=5,9")
    hands.drag(page, handle(page, "probe:0"), handle(page, "probe:1"))
    assert [float(value) for value in link(page)["probe"][0].split(",")] == pytest.approx([5, 9], abs=0.1)

    visit(page, server, "/kmeans?tab=steps")
    x, y = handle(page, "start:2")
    hands.drag(page, (x, y), (x + 40, y))
    assert (link(page)["init"], len(link(page)["start"])) == (["placed"], 4)
    assert handle(page, "start:2") == pytest.approx((x + 40, y), abs=25)

    visit(page, server, "/agglomerative")
    x, y = handle(page, "cut", chart=1)
    hands.drag(page, (x - 60, y), (x - 60, y - 40))
    expect(metric(page, "Clusters")).to_have_text("2")


def test_a_point_and_its_silhouette_bar_light_each_other(page, server):
    def lit(chart):
        return charts(page).nth(chart).evaluate("({chart}) => chart.view.data('lit').length && chart.lit")

    visit(page, server, "/kmeans")
    dot = max((mark for mark in marks(page) if mark["row"]), key=lambda mark: mark["x"])
    page.mouse.move(*place(dot))
    until(lambda: lit(1) == dot["row"])
    box = charts(page).nth(1).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 30)
    until(lambda: lit(0) not in (0, None, dot["row"]) and lit(0) == lit(1))


def test_it_all_works_by_touch(phone, server):
    def width_of_the_points():
        across = [mark["x"] for mark in marks(phone)]
        return max(across) - min(across)

    finger = hands.Finger(phone)
    visit(phone, server, "/")
    box = charts(phone).first.bounding_box()
    phone.touchscreen.tap(box["x"] + 100, box["y"] + 40)
    expect(phone.locator("h1")).to_have_text("SVM classification")

    visit(phone, server, "/kmeans")
    places, box = hands.on_track(hands.slider(phone, "Clusters (k)")), charts(phone).first.bounding_box()
    assert box["y"] + box["height"] < places[0][1] < PHONE["height"]
    finger.slide([places[3]], [places[1]])
    expect(metric(phone, "Clusters")).to_have_text("2")
    assert not link(phone)
    finger.lift()
    settle(phone)
    assert link(phone) == {"n_clusters": ["2"]}

    x, y = place(marks(phone)[0])
    finger.slide([(x, y)], [(x - 30, y - 30)])
    finger.lift()
    settle(phone)
    assert "moved" in link(phone)
    phone.touchscreen.tap(*place(marks(phone)[1]))
    expect(phone).to_have_url(re.compile("point="))

    visit(phone, server, "/svm")
    box, before = charts(phone).first.bounding_box(), width_of_the_points()
    x, y = box["x"] + box["width"] - 70, box["y"] + 25
    phone.touchscreen.tap(x, y)
    expect(phone).to_have_url(re.compile("probe="))

    visit(phone, server, "/svm")
    finger.slide([(x - 15, y), (x + 15, y)], [(x - 45, y), (x + 45, y)])
    finger.lift()
    until(lambda: width_of_the_points() > 2 * before)
    left = marks(phone)[0]["x"]
    finger.slide([(x, y)], [(x + 50, y)])
    finger.lift()
    until(lambda: marks(phone)[0]["x"] == pytest.approx(left + 50, abs=2))

    visit(phone, server, "/kmeans?tab=steps&init=placed&n_clusters=2")
    for row in (0, 1):
        phone.touchscreen.tap(*place(marks(phone)[row]))
        settle(phone)
    expect(phone.get_by_text("Start with 2 centres.")).to_be_visible()


def test_a_second_page_fetches_none_of_the_stages_scripts_again(page, server):
    for _visit in range(2):
        visit(page, server, "/kmeans")
    fetched = page.evaluate("performance.getEntriesByType('resource').map(file => [file.name, file.transferSize])")
    assert {size for address, size in fetched if "/component/" in address} == {0}


def test_the_command_sends_scripts_compressed_and_only_to_its_own_host(server):
    with requests.Session() as web:
        web.trust_env = False
        script = re.search(r'src="\.(/static/js/index[^"]+)"', web.get(server.url).text)[1]
        packed, plain = (
            web.get(server.url + script, headers={"Accept-Encoding": way}, stream=True).raw.read()
            for way in ("gzip", "identity")
        )
        assert gzip.decompress(packed) == plain
        assert len(packed) < len(plain) / 2
        handshake = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        handshake["Sec-WebSocket-Key"] = "A" * 22 + "=="
        for host, status in [("localhost", 101), ("other.example", 403)]:
            with web.get(f"{server.url}/_stcore/stream", headers=handshake | {"Host": host}, stream=True) as answer:
                assert answer.status_code == status
