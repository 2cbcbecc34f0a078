import io
from xml.etree import ElementTree

from PIL import Image
from playwright.sync_api import expect

from tests.browser import app, charts, hands


def test_a_saved_chart_is_readable_and_a_live_report_plays_with_no_server(page, server, tmp_path):
    page.emulate_media(color_scheme="dark")
    app.visit(page, server, "/kmeans?n_clusters=5")
    in_the_app = app.metric(page, "Silhouette").inner_text()
    texts = "".join(ElementTree.fromstring(saved(page, "SVG")).itertext())
    assert "K-means" in texts
    assert all(key in texts for key in page.locator(".fitscope-legend").first.locator("span").all_text_contents())
    picture = Image.open(io.BytesIO(saved(page, "PNG"))).convert("L")
    darkest, lightest = picture.crop((0, picture.height - 100, picture.width, picture.height)).getextrema()
    assert darkest < 100 and lightest == 255  # The axis, in dark ink on white.

    page.get_by_label("Clusters (k), exact value").fill("2")
    page.keyboard.press("Enter")
    expect(app.metric(page, "Clusters")).to_have_text("2")
    app.settle(page)
    page.get_by_role("button", name="Pin").click()
    page.get_by_role("link", name="Pinned").click()
    expect(page.locator("h1")).to_have_text("Report")
    expect(page).to_have_url(server.url + "/report")
    page.reload()
    expect(page.get_by_role("button", name="Download report")).to_be_visible()
    app.settle(page)
    page.locator("summary").click()
    expect(page.get_by_text("Live: the slider")).to_be_visible()
    page.get_by_label("Live: the slider").first.press("Space")
    expect(page.get_by_label("Live: the slider").first).to_be_checked()
    app.settle(page)
    (file := tmp_path / "report.html").write_bytes(app.downloaded(page, "Download report"))
    assert 500_000 < file.stat().st_size < 2_000_000

    page.goto("about:blank")
    page.context.set_offline(True)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(file.as_uri())
    charts.until(lambda: charts.marks(page))
    assert app.metric(page, "Silhouette").inner_text() != in_the_app
    colours = len({mark["fill"] for mark in charts.marks(page)})
    at = int(hands.slider(page, "Clusters (k)").input_value())
    page.mouse.move(*hands.grab(page, "Clusters (k)")[at + 3])
    expect(app.metric(page, "Silhouette")).to_have_text(in_the_app)
    charts.until(lambda: len({mark["fill"] for mark in charts.marks(page)}) == colours + 3)
    page.mouse.up()
    page.wait_for_function("() => document.body.dataset.stage == 'settled'")
    expect(app.metric(page, "Silhouette")).to_have_text(in_the_app)
    box = page.get_by_label("Clusters (k), exact value")
    before = box.input_value()
    box.fill("3,5")  # It is no number, though it begins with one.
    box.press("Enter")
    expect(box).to_have_value(before)
    assert [url for url in fetched if not url.startswith(("data:", "blob:"))] == [file.as_uri()]


def saved(page, kind):
    with page.expect_download() as download:
        page.get_by_role("button", name=kind).first.click()
    return download.value.path().read_bytes()
