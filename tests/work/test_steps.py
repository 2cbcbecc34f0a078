"""Where the steps that shape a table go, and when they end."""

import pytest

from lib.analysis import own_data
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.analysis.own_data import JOINED
from lib.data.files import File
from lib.work import actions as do
from lib.work import pins, stored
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


BY_ROW = {"omit": "4", "moved": "2:1:0.5", "row": "7"}


def by_row(work):
    return set(BY_ROW) & set(work.params)


@pytest.mark.parametrize(
    ("data", "lasts"), [("", False), ("moons", False), ("stadium", False), ("iris", True), ("make_blobs", True)]
)
def test_row_numbers_end_with_the_seed_only_if_it_makes_the_rows(data, lasts):
    work = at(f"svm?data={data}" if data else "svm", put(**BY_ROW), do.Type("seed", "3"))
    assert by_row(work) == (set(BY_ROW) if lasts else set())


def test_omitted_rows_take_their_samples_making_to_another_page():
    work = at("kmeans?data=moons&omit=4&moved=1:1:0", go("svm"), put(seed=3, n_samples=50), put(omit="4"), go("kmeans"))
    assert shows(work, "kmeans?data=moons&seed=3&n_samples=50&omit=4")


@pytest.mark.parametrize(
    ("per", "action"),
    [
        *((None, put(**{name: "2"})) for name in ("sheet", "skip", "separator", "per")),
        *(("id", put(**{name: "2"})) for name in ("per", "until", "join", "where", "missing")),
        (None, upload(NEWER_SHOP)),
        ("id", do.UseFile(JOINED, NEWER_SHOP.digest)),
    ],
)
def test_nothing_that_counts_rows_outlives_them_on_any_page(per, action):
    read = ("svm", upload(SHOP), do.UseFile(JOINED, OTHER.digest), put(per=per, join="id"), put(**BY_ROW))
    assert by_row(at(*read, go("table"), go("svm"))) == set(BY_ROW)
    assert not by_row(at(*read, action))
    assert not by_row(at(*read, go("table"), action, go("svm")))


@pytest.mark.parametrize("action", [put(join="id"), put(where="a>1"), do.UseFile(JOINED, OTHER.digest)])
def test_a_files_own_row_numbers_outlast_a_join_or_a_filter(action):
    joined = ("svm", upload(SHOP), do.UseFile(JOINED, NEWER_SHOP.digest, {"join": "rows"}))
    assert by_row(at(*joined, put(**BY_ROW), put(seed=3), action)) == {"omit", "row"}


PEOPLE = File.of("people.csv", b"name,age,pay\nAda,36,5\nBo,41,7\nCy,29,4\n")
FIRST, SECOND = (File.of("labels.csv", b"name,team\nCy,%b\nAda,red\nBo,red\n" % team) for team in (b"blue", b"green"))
FILES = {file.digest: file for file in (PEOPLE, FIRST, SECOND)}
JOINING = ("table", upload(PEOPLE), do.UseFile(JOINED, FIRST.digest, {"join": "name"}))


def teams(screen, files=FILES):
    form = Form(screen.params)
    data = own_data.read("table", form, {role: files[digest] for role, digest in screen.files.items()})
    return result_of("table", form, data).rows["team"].tolist()


@pytest.mark.parametrize("action", [do.UseFile(JOINED, SECOND.digest), do.UseFile(JOINED, None), upload(OTHER)])
def test_undo_brings_the_second_file_back(action):
    assert at(*JOINING, action).files.get(JOINED) != FIRST.digest
    assert teams(at(*JOINING, action, do.Undo()).screen) == ["red", "red", "blue"]


def test_a_pin_and_the_work_file_keep_their_second_files():
    saved = stored.to_file(at(*JOINING, go("kmeans"), do.PinScreen(), do.UseFile(JOINED, SECOND.digest)), FILES)
    work, uploads = stored.from_file(File.of("work.fitscope", saved))
    files, [pin] = {file.digest: file for file in uploads}, pins.every(work)
    assert teams(work.screen, files) == ["red", "red", "green"]
    assert teams(change(work, do.Open(pin.screen)).screen, files) == ["red", "red", "blue"]
