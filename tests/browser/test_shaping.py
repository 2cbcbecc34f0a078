"""An analyst's steps on an upload, with no other tool."""

import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.app import choose, downloaded, go_by_menu, metric, settle, upload, visit
from tests.browser.charts import marks


def add_column(page, formula):
    page.get_by_role("textbox", name="Name = formula").fill(formula)
    page.get_by_role("button", name="Add the column").click()
    expect(page.get_by_role("textbox", name="Name = formula")).to_have_value("")
    settle(page)


def test_filter_derive_join_and_leave_out(page, server, tmp_path):
    rng = np.random.default_rng(0)
    homes = pd.DataFrame({"id": [f"H{at}" for at in range(120)], "region": ["coast", "inland"] * 60})
    homes = homes.assign(rooms=rng.integers(200, 900, 120), households=rng.integers(50, 150, 120))
    homes.to_csv(tmp_path / "homes.csv", index=False)
    prices = homes[["id"]].assign(price=(homes["rooms"] / homes["households"] + rng.normal(size=120)).round(3))
    prices[::-1].to_csv(tmp_path / "prices.csv", index=False)
    visit(page, server, "/kmeans")
    upload(page, tmp_path / "homes.csv")
    page.get_by_role("link", name="Filter rows or add columns").click()
    choose(page, "Column", "region")
    settle(page)
    choose(page, "Value", "coast")
    page.get_by_role("button", name="Keep these rows").click()
    expect(metric(page, "Number of rows")).to_have_text("60")
    settle(page)

    page.get_by_role("radio", name="Join").click()
    expect(page.locator("input[type=file]")).to_have_count(2)
    settle(page)
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(tmp_path / "prices.csv")
    page.get_by_role("button", name="Join the files").click()
    expect(metric(page, "Number of columns")).to_have_text("5")
    settle(page)

    page.get_by_role("radio", name="New column").click()
    page.get_by_role("textbox", name="Name = formula").fill("size = rooms / household")
    expect(page.get_by_text("At character 16: There is no column “household”")).to_be_visible()
    add_column(page, "size = rooms / households")
    add_column(page, "dear = price > median(price)")
    shaped = pd.read_csv(io.BytesIO(downloaded(page, "Download CSV")))
    assert shaped["dear"].tolist() == (prices["price"] > prices["price"].median())[::2].tolist()

    go_by_menu(page, "Predict", "SVM classification")
    choose(page, "Target", "dear")
    expect(page.get_by_text("These columns reveal the answer, so the model does not use them: price.")).to_be_visible()
    settle(page)
    dot = marks(page)[-1]
    page.mouse.click(dot["x"], dot["y"])
    settle(page)
    page.get_by_role("button", name="Leave out this point").click()
    expect(page.get_by_text("59 of 120 rows are kept")).to_be_visible()
    assert "probe" not in page.url
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("60 of 120 rows are kept")).to_be_visible()


def test_the_offer_to_leave_out_a_point_keeps_clear_of_its_neighbours(page, server):
    visit(page, server, "/neighbours?data=moons")
    for pick in (min, max):
        dot = pick(marks(page), key=lambda mark: mark["y"])
        page.mouse.click(dot["x"], dot["y"])
        settle(page)
        box = page.get_by_role("button", name="Leave out this point").bounding_box()
        assert abs(box["y"] + box["height"] / 2 - dot["y"]) > 150
