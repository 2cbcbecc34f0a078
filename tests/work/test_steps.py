"""Where the steps that shape a table go, and when they end."""

from lib.analysis.own_data import JOINED
from lib.work import actions as do
from lib.work.change import change
from tests.work.doing import NEWER_SHOP, OTHER, SHOP, at, go, put, shows, upload

ON_SHOP = "data=upload&file=shop.csv"


def test_steps_follow_an_upload_and_a_shaped_sample():
    assert shows(at("table", upload(SHOP), put(where="a>1"), go("kmeans")), f"kmeans?{ON_SHOP}&where=a>1")
    assert shows(at("table?data=iris", put(where="a>1"), go("kmeans")), "kmeans?data=iris&where=a>1")


def test_a_step_that_is_removed_is_gone_on_every_page():
    work = at("svm?data=iris&C=3&omit=4", go("table"), put(omit=None), go("svm"))
    assert shows(work, "svm?data=iris&C=3")


def test_a_newer_file_keeps_the_formulas_but_not_the_row_numbers():
    shaped = ("table", upload(SHOP), put(where="a>1", omit="4"))
    assert shows(at(*shaped, upload(NEWER_SHOP)), f"table?{ON_SHOP}&where=a>1")
    assert set(at(*shaped, upload(OTHER)).params) == {"data", "file"}


def test_leaving_out_a_point_keeps_moved_points_in_place_and_can_be_undone():
    before = at("svm?moved=2:1:0.5&moved=9:1:0.7&omit=1")
    after = change(before, do.Gesture({"x": 0, "y": 0, "handle": "omit:3:5", "gestures": {"omit": True}}))
    assert after.params == {"moved": ["2:1:0.5", "8:1:0.7"], "omit": ["1 5"]}
    assert change(after, do.Undo()).params == before.params


def test_the_second_file_belongs_to_the_upload():
    work = at("table", upload(SHOP), do.UseFile(JOINED, OTHER.digest), go("svm"))
    assert work.screen.files[JOINED] == OTHER.digest
    assert JOINED not in change(work, upload(NEWER_SHOP)).files


def test_row_numbers_end_when_the_rows_are_counted_anew():
    assert "omit" not in at("table", upload(SHOP), put(omit="4"), put(skip=1)).params
    assert "omit" not in at("svm?omit=4", do.Type("n_samples", "50")).params
