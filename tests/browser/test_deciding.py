import numpy as np
import pandas as pd

from tests.browser import hands
from tests.browser.app import metric, settle, upload, visit


def test_dragging_the_threshold_moves_the_cost_and_the_charts_on_a_large_table(page, server, tmp_path):
    rng = np.random.default_rng(0)
    debt, income = rng.normal(size=(2, 3200))
    late = np.where(debt + rng.normal(0, 0.5, 3200) > 1, "yes", "no")
    pd.DataFrame({"debt": debt, "income": income, "defaulted": late}).to_csv(tmp_path / "loans.csv", index=False)
    visit(page, server, "/svm?data=upload&file=loans.csv&tab=report&cost_miss=5")
    upload(page, tmp_path / "loans.csv")

    def shown():
        point = page.locator("[data-figure]").nth(1).evaluate("({chart}) => chart.view.data('point')[0].y")
        return (
            metric(page, "Cost on the test rows").inner_text(),
            page.locator("[data-figure]").first.text_content(),
            point,
        )

    before = shown()
    page.mouse.move(*hands.grab(page, "Threshold")[-3], steps=3)
    hands.until_playing(page)
    held = shown()
    assert all(old != new for old, new in zip(before, held, strict=True))
    assert "threshold" not in page.url
    page.mouse.up()
    settle(page)
    assert "threshold=0.94" in page.url and shown() == held
