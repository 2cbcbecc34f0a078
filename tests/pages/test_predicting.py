import datetime

import numpy as np
import pandas as pd

from tests.ml.supervised.test_quality import loans
from tests.pages.driver import chart_data, checked, open_page, scores, upload, words


def as_file(frame, name):
    return name, frame.to_csv(index=False).encode()


def test_a_second_upload_is_the_test_set():
    app = open_page("svm", as_file(loans(200), "loans.csv"), split="file", tab="report")
    assert "Upload the test file" in words(app)
    app = upload(app, as_file(loans(70, seed=1), "later.csv"), nth=1)
    assert "Tested on the rows of the test file." in words(app)
    assert chart_data(app, "cells")["text"].astype(int).sum() == 70


def test_a_typed_date_beyond_the_data_is_marked():
    frame = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=60), "sales": np.arange(60) % 7 * 10.5})
    app = open_page("svr", as_file(frame, "shop.csv"), tab="predict")
    assert "Test R²" in scores(app) and "Outside the range" not in words(app)
    app = checked(app.date_input[0].set_value(datetime.date(2030, 1, 1)).run())
    assert "Outside the range of the training rows: “date” (2024-01-01 to 2024-02-14)" in words(app)
    assert chart_data(app, "marks")["x"].round().tolist() == [2030]
