import io

import openpyxl

from tests.pages.driver import checked, downloaded, move, open_page, param, words, write
from tests.pages.files import as_file


def test_finding_naming_and_taking_away():
    spots = [0.5] * 8 + [50.5] * 7 + [60.5] * 5
    file = as_file(town=[f"Town {n}" for n in range(20)], a=[s + n / 50 for n, s in enumerate(spots)], sales=spots)
    app = open_page("kmeans", file, n_clusters=3, tab="segments")
    write(app, "Name of cluster 1", "Quiet")
    book = openpyxl.load_workbook(io.BytesIO(downloaded(move(app, n_clusters=2), "Download Excel")))
    assert list(book["Profile"].values)[:2] == [("Cluster", "1", "2 Quiet", "All rows"), ("Rows", 12, 8, 20)]

    checked(next(box for box in app.selectbox if box.label == "Find a row").set_value(3).run())
    assert (param(app, "point"), param(app, "tab")) == ("4", "picture")
    assert "Town 3, cluster 2 Quiet" in words(app)
