"""Segment, name and save. Then, on a server that has seen none of it, apply the model and see who moved."""

import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.app import downloaded, settle, upload, visit


def test_named_segments_outlive_the_server(page, server, other_server, tmp_path):
    rng, regular = np.random.default_rng(0), np.arange(90) < 60
    may = pd.DataFrame({"customer": [f"C{at:03}" for at in range(90)]})
    for name in ("visits", "spend"):
        may[name] = (np.where(regular, 20, 60) + rng.normal(0, 3, 90)).round(1)
    june = may[2:].copy()
    june.loc[2:11, ["visits", "spend"]] += 40
    may.to_csv(tmp_path / "may.csv", index=False)
    june.to_csv(tmp_path / "june.csv", index=False)
    visit(page, server, "/kmeans?n_clusters=2&tab=segments")
    upload(page, tmp_path / "may.csv")
    page.get_by_label("Name of cluster 2").fill("Best")
    (tmp_path / "model.json").write_bytes(downloaded(page, "Save model"))

    visit(page, other_server, "/apply")
    upload(page, tmp_path / "model.json")
    expect(page.get_by_text("2 Best")).to_be_visible()
    upload(page, tmp_path / "june.csv", nth=1)
    page.get_by_text("Who moved").click()
    expect(page.locator("input[type=file]")).to_have_count(3)
    settle(page)
    upload(page, tmp_path / "may.csv", nth=2)
    expect(page.get_by_text("78 stayed, 10 moved, 0 are new and 2 are gone.")).to_be_visible()
    expect(page.get_by_role("cell", name="48", exact=True)).to_be_visible()
    moved = pd.read_csv(io.BytesIO(downloaded(page, "Download CSV"))).query("change == 'moved'")
    assert (moved["customer"].tolist(), set(moved["now"])) == (may["customer"][2:12].tolist(), {"2 Best"})
