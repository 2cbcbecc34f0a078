"""What carries over to another page, target or file, and what does not outlive its data."""

import pytest

from lib.data.files import File
from lib.work import actions as do
from lib.work.change import change
from lib.work.state import Screen
from tests.work.doing import NEWER_SHOP, OTHER, SHOP, after, at, go, put, shows, upload

ON_SHOP = "data=upload&file=shop.csv"


def test_the_menu_brings_back_a_pages_settings_on_the_data_in_use():
    work = at("kmeans?n_clusters=3&features=x", go("svm"), upload(SHOP), put(sheet="2024"), go("kmeans"))
    assert shows(work, f"kmeans?n_clusters=3&{ON_SHOP}&sheet=2024")


def test_a_sample_stays_with_its_page_and_the_language_with_the_visitor():
    assert shows(at("svm?data=iris&lang=zh", go("kmeans")), "kmeans?lang=zh")


def test_predict_a_class_keeps_the_target():
    work = at("svm", upload(SHOP), put(target="size", C=3), go("table"), go(f"svm?{ON_SHOP}"))
    assert shows(work, f"svm?{ON_SHOP}&target=size&C=3")


def test_the_menus_search_takes_the_task_and_the_target_of_a_regression():
    work = at("svr", upload(SHOP), put(target="price"), go("grid_search"))
    assert shows(work, f"grid_search?{ON_SHOP}&task=regression&target=price")
    assert shows(
        after(work, go("svm"), put(target="sold"), go("grid_search")),
        f"grid_search?{ON_SHOP}&task=classification&target=sold",
    )


def test_the_search_gets_the_costs_and_the_sliders_latest_value():
    work = at("svm", upload(SHOP), put(cost_miss=9, C=5))
    searching = after(work, go(f"grid_search?{ON_SHOP}&search=auto&C=1"))
    assert shows(searching, f"grid_search?{ON_SHOP}&search=auto&C=5&cost_miss=9")
    assert shows(after(work, go("grid_search")), f"grid_search?{ON_SHOP}&cost_miss=9")


@pytest.mark.parametrize("way", [[put(target="size")], [go("grid_search"), put(target="size"), go("svm")]])
def test_costs_do_not_reach_another_target(way):
    work = at("svm", upload(SHOP), put(cost_miss=9, positive="yes", threshold=0.2), *way)
    assert shows(work, f"svm?{ON_SHOP}&target=size")


def test_corrected_kinds_outlast_what_leaves_the_columns_names_alone():
    work = at(
        "table", upload(SHOP), put(kind=["category:a"]), put(decimal="comma"), put(dates="dmy"), put(encoding="cp1252")
    )
    assert work.params["kind"] == ["category:a"]
    assert "kind" not in after(work, put(header="false")).params
    assert "kind" not in after(work, put(kind=["category:Größe"]), put(encoding="cp1250")).params


def test_an_upload_that_is_chosen_again_is_read_as_before():
    work = at("table", upload(SHOP), put(sheet="2024"), put(data="iris"))
    assert shows(work, "table?data=iris")
    assert shows(after(work, put(data="upload")), f"table?{ON_SHOP}&sheet=2024")


def test_a_summary_drops_what_was_set_for_the_log():
    assert shows(
        at("kmeans", upload(SHOP), put(features=["a"], n_clusters=2), put(per="id")),
        f"kmeans?{ON_SHOP}&n_clusters=2&per=id",
    )


def test_back_to_learn_gives_the_visitors_screen_back():
    step = do.Open(Screen("svm", {"data": ["moons"], "idea": ["1"]}))
    work = at("svm", upload(SHOP), put(C=3), step, put(C=100), go("svm?tab=learn"))
    assert shows(work, f"svm?{ON_SHOP}&C=3&tab=learn")


def test_an_upload_leaves_the_lesson_open():
    assert shows(at("svm?data=moons&lesson=margin", upload(SHOP)), f"svm?{ON_SHOP}&lesson=margin")


def test_a_newer_file_of_the_same_name_keeps_the_columns_but_not_the_units():
    work = at("dbscan", upload(SHOP), put(features=["a"], eps=0.5))
    assert after(work, upload(SHOP)) == work
    assert shows(after(work, upload(NEWER_SHOP)), f"dbscan?{ON_SHOP}&features=a")
    assert shows(after(work, upload(OTHER)), "dbscan?data=upload&file=other.csv")


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        ("订单1231.csv", "订单0101.csv", "&per=id&features=a"),
        ("shop 2026-12-31.csv", "shop 2027-1-1.csv", "&per=id&features=a"),
        ("shop 2026.csv", "staff 2026.csv", ""),
        ("task1.csv", "task2.csv", ""),
    ],
)
def test_the_next_days_export_keeps_the_columns_though_its_name_has_another_date(first, second, kept):
    work = at("dbscan", upload(File.of(first, b"1")), put(per="id"), put(features=["a"], eps=0.5))
    assert shows(after(work, upload(File.of(second, b"2"))), f"dbscan?data=upload&file={second}{kept}")


def test_titles_and_ratings_do_not_attach_to_another_file_of_the_same_name():
    first, second = File.of("ratings.csv", b"1"), File.of("ratings.csv", b"2")
    work = at("recommender?visitor=true", upload(first, "ratings"), upload(OTHER, "titles"), do.Rate("Up", 5))
    later = after(work, upload(second, "ratings"))
    assert (later.files, later.params.get("rated")) == ({"ratings": second.digest}, None)
    assert after(later, upload(first, "ratings")).params["rated"] == ["5:Up"]


@pytest.mark.parametrize("other", [upload(OTHER, "image"), upload(NEWER_SHOP, "image"), put(data="flower")])
def test_a_pinned_colour_does_not_reach_the_next_photo(other):
    assert "pin" not in at("quantization", upload(SHOP, "image"), put(pin="ff0000"), other).params


def test_back_brings_the_upload_that_the_screen_had():
    first = at("kmeans", upload(SHOP))
    assert after(first, upload(NEWER_SHOP), do.Open(first.screen)).screen == first.screen


def test_an_action_on_a_screen_that_has_gone_does_no_harm():
    work = at("svm?data=iris")
    assert change(work, put(C=5), on=("svr", "iris")) == work
    assert change(work, put(target="class"), on=("svm", "moons")) == work
    assert change(work, put(C=5), on=("svm", "moons")).params["C"] == ["5"]


def test_a_mistyped_value_changes_nothing_and_says_why():
    work = at("svm?C=5", do.Type("C", "1,5"))
    assert shows(work, "svm?C=5") and work.refusal.startswith("C takes a number")
    assert after(work, do.Type("C", "")).refusal == ""


@pytest.mark.parametrize("path", ["linear", "neighbours", "trees"])
def test_pages_for_either_task_share_the_target_the_split_and_the_costs(path):
    shared = "target=sold&split=time&cost_miss=9"
    work = at("svm", upload(SHOP), put(target="sold", split="time", cost_miss=9, C=5), go(path))
    assert shows(work, f"{path}?{ON_SHOP}&task=classification&{shared}")
    assert shows(after(work, put(cost_miss=3), go("svm")), f"svm?{ON_SHOP}&C=5&{shared.replace('9', '3')}")
    on_price = after(work, put(target="price", task="regression"), go("svr"))
    assert shows(on_price, f"svr?{ON_SHOP}&target=price&split=time")


def test_a_task_that_follows_the_target_does_so_on_the_next_page_and_not_for_the_next_file():
    work = at("linear", upload(SHOP), put(target="sold", cost_miss=9))
    assert shows(after(work, go("trees")), f"trees?{ON_SHOP}&target=sold&cost_miss=9")
    assert shows(after(work, go("svm")), f"svm?{ON_SHOP}&target=sold&cost_miss=9")
    assert shows(after(work, go("svr")), f"svr?{ON_SHOP}")
    assert "task" not in after(work, put(task="classification"), upload(OTHER)).params
    assert at("linear?task=regression", upload(OTHER)).params["task"] == ["regression"]


def test_a_task_does_not_outlive_a_file_that_was_replaced_on_another_page():
    work = at("linear", upload(SHOP), put(target="sold", task="classification"), go("table"))
    assert shows(after(work, upload(OTHER), go("linear")), "linear?data=upload&file=other.csv")
