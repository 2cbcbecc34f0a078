"""The analyst's walkthrough. Its next day is on a server and in a browser that have seen none of the first."""

import contextlib
import re

import pandas as pd
from playwright.sync_api import expect

from lib import load_model, read_table, run
from tests.browser.app import metric
from tests.browser.reader import Reader, device
from tests.walkthroughs import text_of

NAMES = ["Lapsed", "Regulars", "Best", "Occasional"]


def make_the_logs(folder):
    with contextlib.chdir(folder):
        exec(re.search(r"```python\n(.*?)```", text_of("analyst"), re.DOTALL)[1], {})
    return folder / "shop.csv", folder / "shop_next_day.csv"


def name_the_segments(analyst, log):
    analyst.press("Bring your table", "link")
    analyst.upload("Or upload a table", log)
    analyst.click_text("Make one row per “{column}”", column="customer_id")
    analyst.press("Find clusters in it", "link")
    expect(analyst.find("tab", "Segments")).to_have_attribute("aria-selected", "true")
    for cluster, name in enumerate(NAMES, 1):
        analyst.type("Name of cluster {cluster}", name, cluster=cluster)
    expect(analyst.page.get_by_role("heading", name="3 Best")).to_be_visible()
    model = analyst.download("Save model", log.parent)
    analyst.press("Pin")
    analyst.picture("segments")
    return model


def predict_who_buys_again(analyst, log):
    analyst.go("Your table")
    analyst.click_text("Predict who will buy again")
    expect(analyst.page.locator("h1")).to_have_text(analyst.says("SVM classification"))
    expect(analyst.page.get_by_label(analyst.label("Days to look ahead"), exact=True)).to_have_value("90")
    expected = run("/svm?per=customer_id&horizon=90", read_table(log.read_bytes(), log.name)).scores
    for label, score in [("Test accuracy", "accuracy"), ("Majority baseline", "baseline")]:
        expect(metric(analyst.page, analyst.label(label))).to_have_text(f"{expected[score]:.3f}")
    assert expected["accuracy"] > expected["baseline"]
    analyst.press("Pin")

    analyst.press("Predict", "tab")
    model = analyst.download("Save model", log.parent)
    analyst.upload("New rows", log)
    today = pd.read_csv(analyst.download("Download CSV", log.parent))
    predicted = analyst.says("predicted {name}", name=analyst.says("bought again"))
    assert today[predicted].tolist() == load_model(model).apply(log)["predicted"].tolist()
    assert (len(today), today[analyst.says("count")].sum()) == (400, len(pd.read_csv(log)))
    return model


def write_the_report(analyst, folder):
    analyst.go("Report")
    analyst.type("Title", "Our customers")
    analyst.type("Your notes", "- Look after the **Best** first.\n- Write to those who are unlikely to buy again.")
    report, work = analyst.download("Download report", folder), analyst.download("Save work", folder)
    with analyst.reading(report):
        expect(analyst.page.locator(".notes li strong")).to_have_text("Best")
        expect(analyst.page.locator(".findings").first).to_contain_text("3 Best")
        analyst.picture("report")
    return work


def see_who_moved(analyst, model, log, next_log):
    analyst.go("Apply a model")
    analyst.upload("Model", model)
    expect(analyst.page.get_by_text("3 Best")).to_be_visible()
    analyst.upload("New rows", next_log)
    analyst.press("Who moved", "radio")
    analyst.upload("Last period's file", log)
    moves = pd.read_csv(analyst.download("Download CSV", log.parent), index_col="customer_id")
    moved = moves[moves[analyst.says("change")] == analyst.says("moved")]

    before, now = (load_model(model).apply(file).set_index("customer_id")["cluster"] for file in (log, next_log))
    assert moved.index.tolist() == now.index[now != before[now.index]].tolist()
    assert moved[analyst.says("now")].tolist() == ["3 Best"]
    counts = "{stayed:,} stayed, {moved:,} moved, {new:,} {new:is|are} new and {gone:,} {gone:is|are} gone."
    expect(analyst.page.get_by_text(analyst.says(counts, stayed=399, moved=1, new=0, gone=0))).to_be_visible()
    expect(analyst.page.get_by_role("cell", name=str((before == 1).sum()), exact=True).first).to_be_visible()
    analyst.picture("moves")


def open_the_work(analyst, work):
    analyst.press("Pin")
    analyst.go("Home")
    analyst.press("Open saved work")
    analyst.upload("Work file", work)
    analyst.press("Replace my work")
    expect(analyst.find("textbox", "Title")).to_have_value("Our customers")


def test_a_log_becomes_segments_a_model_a_report_and_the_next_days_update(
    readers_page, server, other_server, browser, tmp_path
):
    analyst, (log, next_log) = Reader("analyst", readers_page), make_the_logs(tmp_path)
    analyst.visit(server)
    segments = name_the_segments(analyst, log)
    link = analyst.page.url.removeprefix(server.url)
    buyers = predict_who_buys_again(analyst, log)
    assert segments.name in text_of("analyst") and buyers != segments
    work = write_the_report(analyst, tmp_path)

    with browser.new_context(**device()) as context:
        analyst.sit_at(page := context.new_page())
        analyst.visit(other_server)
        see_who_moved(analyst, segments, log, next_log)
        open_the_work(analyst, work)
        analyst.assert_the_text_was_followed()

        page.get_by_role("button", name=analyst.says("Open"), exact=True).first.click()
        expect(analyst.find("link", "Pinned")).to_be_visible()
        assert page.url.removeprefix(other_server.url) == link
        rows = pd.read_csv(analyst.download("Download CSV", tmp_path))
        assert (len(rows), set(rows[analyst.says("cluster name")])) == (400, set(NAMES))
        for _undone in ("opening the pin", "replacing the work"):
            analyst.press("Undo")
        analyst.go("Report")
        expect(page.get_by_test_id("stMain").locator("summary")).to_have_text(
            [re.compile(analyst.says("Apply a model"))]
        )
