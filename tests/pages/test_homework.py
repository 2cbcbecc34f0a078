import io
import json
import zipfile

import pytest

from lib import lessons
from lib.data import courses
from tests.courses import STORED_2, zipped
from tests.homework import page, sheets
from tests.pages import driver
from tests.pages.driver import by_menu, checked, downloaded, open_page, press, words

HOW_MANY = "How many rows are there to learn from?"
REPORT = page("Student A", [("margin-width", 2, HOW_MANY, "40", "/kmeans?data=picked&n_clusters=2")])


@pytest.fixture(autouse=True)
def served(monkeypatch):
    monkeypatch.setenv(courses.VARIABLE, str(STORED_2))


def upload(app, nth, *files):
    given = [(name, data, "application/octet-stream") for name, data in files]
    return checked(app.main.file_uploader[nth].set_value(given[0] if nth else given).run())


def test_a_student_is_told_what_is_missing_and_never_gets_the_key():
    lesson = lessons.find({"lesson": ["margin-width"]})
    app = open_page(lesson.path, **lesson.params)
    (choices,) = app.main.radio
    checked(choices.set_value(1).run())
    assert "“forty” is not a number" in words(driver.write(app, HOW_MANY, "forty"))
    press(driver.write(app, HOW_MANY, "39,9"), "Save with this screen")
    assert driver.move(app, lang="zh").main.radio[0].value == 1
    sent = [str(element.proto) for element in app.main if hasattr(element, "proto")]
    driver.write(driver.move(app, lang="en"), "Why does *C* matter?", "It is a price")

    text = words(by_menu(app, "report"))
    assert "Changed, but not saved: Why does C matter?" in " ".join(text.split())
    assert "Not answered yet: Which do you prefer? Why?" in " ".join(text.split())
    assert "Type your name first" in words(press(app, "Download report")) and not driver.mounts(app, "download")
    press(driver.write(app, "Your name", "学生甲"), "Download report")
    assert driver.mounts(app, "download")[0]["name"] == "Orchards 102 - 学生甲.html"
    report = downloaded(app, "Download report")
    manifest = zipfile.ZipFile(io.BytesIO(downloaded(app, "Save work"))).read("work.json")
    for given in ("".join(sent), report.decode(), json.dumps(json.loads(manifest))):
        assert "39,9" in given and "0.375" not in given and "tolerance" not in given


def test_an_empty_report_sends_a_student_to_the_questions_and_not_to_the_pin():
    text = words(open_page("report"))
    assert "“Save with this screen”" in text and "Press “Pin”" not in text


def test_the_app_marks_only_by_a_course_that_is_uploaded(tmp_path):
    app = upload(open_page("collect"), 0, ("a.html", REPORT), ("b.html", b"<html>"))
    assert "Reports collected: 1. Files not collected: 1." in words(app) and "Right, of" not in words(app)
    (row,) = sheets(downloaded(app, "Download Excel"))["Marks"]
    assert "Clusters: 2" in row["1.3 scores"] and not [name for name in row if " mark" in name or "Right" in name]

    guessed = (STORED_2 / "course.toml").read_bytes().replace(b"number = 40", b"number = 7")
    (row,) = sheets(downloaded(upload(app, 1, ("course.toml", guessed)), "Download Excel"))["Marks"]
    assert row["1.3 mark"] == "wrong" and "Clusters: 2" in row["1.3 scores"] and row["Remarks"] is None
    assert "is not a zip" in words(upload(app, 1, ("course.zip", b"x")))
    assert "Reports collected" not in words(press(app, "Remove the files"))


def test_an_uploaded_zip_brings_its_own_data(tmp_path, monkeypatch):
    monkeypatch.delenv(courses.VARIABLE)
    app = upload(open_page("collect"), 0, ("a.html", REPORT))
    assert "ask no questions" in words(app)
    upload(app, 1, ("orchards.zip", zipped(STORED_2, tmp_path / "orchards.zip").read_bytes()))
    (row,) = sheets(downloaded(app, "Download Excel"))["Marks"]
    assert row["1.3 mark"] == "right" and "Clusters: 2" in row["1.3 scores"]
