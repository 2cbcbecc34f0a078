"""Who will buy again? From an uploaded log to an answer for each of today's customers."""

import io

import pandas as pd
from playwright.sync_api import expect

from lib import load_model, read_table, run
from tests.browser.app import downloaded, metric, settle, upload, visit
from tests.pages.files import purchases


def test_who_will_buy_again(page, server, tmp_path):
    file = tmp_path / "purchases.csv"
    purchases(3000, 400).to_csv(file, index=False)
    visit(page, server, "/table")
    upload(page, file)
    page.get_by_text("Predict who will buy again").click()
    expect(page.get_by_label("Days to look ahead", exact=True)).to_have_value("90")
    expect(page.locator("h1")).to_have_text("SVM classification")
    settle(page)
    expected = run("/svm?per=customer_id&horizon=90", read_table(file.read_bytes(), file.name))
    expect(metric(page, expected.headline[0].label)).to_have_text(expected.headline[0].text)

    page.get_by_role("tab", name="Predict").click()
    settle(page)
    model = downloaded(page, "Save model")
    upload(page, file, nth=1)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").last.click()
    today = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert today["predicted bought again"].tolist() == load_model(model).apply(file)["predicted"].tolist()
    assert (len(today), today["count"].sum()) == (400, 3000)
