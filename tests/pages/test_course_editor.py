"""Writing a course: from screens to a zip that gives those screens, and back."""

import io
import tomllib
import zipfile

import pytest

from lib import lessons, run
from lib.analysis.addresses import address, shortened
from lib.analysis.own_data import JOINED, TEST_ROWS, TITLES
from lib.data import courses, drawing_links
from lib.data.files import File
from lib.errors import UserError
from lib.export.rich_text import as_html
from lib.i18n import in_language
from lib.work import actions as do
from lib.work import course_zip, draft, stored
from lib.work.change import begin
from lib.work.state import Work
from tests.courses import STORED, STORED_2, zipped
from tests.data.test_drawing_links import sprayed
from tests.pages.driver import by_menu, downloaded, move, open_page, press, scores, upload, words, work, write
from tests.work.doing import after, at, go, put


def stored_file(folder, name, called=""):
    return File.of(called or name, (folder / "files" / name).read_bytes())


FRUIT, LEAF, TASTING, NAMES = (
    stored_file(STORED, one) for one in ("fruit.csv", "leaf.png", "tasting.csv", "varieties.csv")
)
PICKED, LATE, TREES = (stored_file(STORED_2, one) for one in ("picked.csv", "late.csv", "trees.csv"))
NAMESAKE = stored_file(STORED_2, "picked.csv", "fruit.csv")
FILES = {file.digest: file for file in (FRUIT, LEAF, TASTING, NAMES, PICKED, LATE, TREES, NAMESAKE)}
KEEP = do.KeepScreen()


def use(role, file):
    return do.UseFile(role, file.digest)


def typed(work, at=-1, **texts):
    topic = draft.every(work)[at].topic
    return after(work, do.Write({f"{topic}/{key.replace('_', '/')}": text for key, text in texts.items()}))


def manifest(data):
    return tomllib.loads(zipfile.ZipFile(io.BytesIO(data)).read("course.toml").decode())


@pytest.fixture
def serve(tmp_path, monkeypatch):
    def served(data):
        (tmp_path / "course.zip").write_bytes(data)
        monkeypatch.setenv(courses.VARIABLE, str(tmp_path / "course.zip"))
        return list(courses.served().lessons.values())

    return served


def test_the_page_makes_a_course_that_gives_the_screen_and_opens_again(serve):
    app = move(open_page("svm", ("Our fruit.csv", FRUIT.data)), target="fruit", C=0.05, missing="sugar=0")
    seen = scores(app)
    app.session_state["fold-more"] = True
    app.run().session_state["fold-more"] = True
    press(by_menu(press(app, "Make a lesson from this screen"), "course"), "1. SVM classification")
    write(app, "Title of the lesson", 'Say "pear" \\ now')
    assert "Lesson 1: Question 1 is empty" in words(press(press(app, "Add a question"), "Download course"))
    data = downloaded(write(app, "Question 1", "Why *so*?"), "Download course")
    assert not draft.every(work(press(app, "Remove")))
    assert manifest(downloaded(press(app, "Undo"), "Download course")) == manifest(data)

    other = upload(open_page("course"), ("course.zip", data), where="main")
    assert manifest(downloaded(other, "Download course")) == manifest(data)
    assert "is not a zip" in words(upload(other, ("course.zip", b"PK"), where="main"))
    assert scores(press(other, "Open")) == seen

    [lesson] = serve(data)
    assert (lesson.id, lesson.title, lesson.ask[0].text) == ("say-pear-now", 'Say "pear" \\ now', "Why *so*?")
    assert scores(open_page(lesson.path, **lesson.params)) == seen


def test_the_zip_holds_every_file_that_a_lesson_needs_and_no_other(serve):
    made = at(
        "table",
        *(use("table", FRUIT), put(missing="sugar=0", kind="category:crate"), KEEP),
        *(use("table", NAMESAKE), use(JOINED, TREES), put(join="tree", missing=None, kind=None), KEEP),
        *(go("svm"), use("table", PICKED), use(TEST_ROWS, LATE), use("new rows", LEAF), put(split="file"), KEEP),
        *(go("quantization"), use("image", LEAF), put(n_colors=3), KEEP),
        *(go("recommender"), use("ratings", TASTING), use(TITLES, NAMES), put(user="T1"), KEEP),
    )
    data = course_zip.write(made, FILES)
    fruit, joined, tested, leaf, tasting = (run(lesson.link) for lesson in serve(data))
    assert (fruit.model.table.frame["sugar"].isna().sum(), fruit.model.table.kinds["crate"]) == (3, "category")
    assert list(joined.rows["age"][:3]) == [4, 9, 12]
    assert " 12 test rows" in " ".join(one.text for one in tested.findings)
    assert leaf.model.picture.pixels.shape[:2] == (24, 36)
    assert set(tasting.rows["item"]) == {"Comice"}
    assert len(zipfile.ZipFile(io.BytesIO(data)).namelist()) == 1 + len(FILES)
    unused = at("svm", use("table", PICKED), use(TEST_ROWS, LATE), use(JOINED, TREES), KEEP)
    assert draft.needed(unused) == {PICKED.digest}


def test_a_drawing_too_large_for_an_address_reaches_the_student(serve):
    drawn = drawing_links.spell(sprayed(150))
    [lesson] = serve(course_zip.write(at("table?data=drawing", put(drawn=drawn), KEEP), {}))
    assert drawn not in address(lesson.path, lesson.params)
    assert begin(lesson.path, shortened(lesson.params)).params["drawn"] == [drawn]


def test_titles_give_different_ids_that_do_not_depend_on_the_order():
    made = at("table")
    for title in ("第一课", "第二课", "SVM 入门", "SVM 进阶", "Margin", "Margin"):
        made = typed(after(made, KEEP), title=title)
    ids = list(manifest(course_zip.write(made, {}))["lessons"])
    assert (len(set(ids)), ids[4:]) == (6, ["margin-2", "margin-3"])  # A built-in lesson has the first.
    moved = after(made, do.Write(draft.moving(draft.every(made), 1, -1)))
    assert list(manifest(course_zip.write(moved, {}))["lessons"]) == [ids[1], ids[0], *ids[2:]]


@pytest.mark.parametrize(
    ("entries", "said"),
    [
        ({"ask_1_kind": "choice", "ask_1_choices": "a\n a"}, "two or more choices"),
        ({"ask_1_kind": "choice", "ask_1_choices": "a\nb", "ask_1_right": "c"}, "have changed"),
        ({"ask_1_kind": "number", "ask_1_number": "half"}, "needs a number"),
        ({"ask_1_kind": "number", "ask_1_number": "1,250"}, "could mean 1.25 or 1250"),
        ({"ask_1_kind": "number", "ask_1_number": "1", "ask_1_tolerance": "5%"}, "could mean 0.05 or 5"),
        ({"ask_1_kind": "number", "ask_1_number": "1", "ask_1_tolerance": "-1"}, "needs a number"),
        ({"controls": ["cost"]}, "Lesson 1: The page has no control “cost”"),
    ],
)
def test_a_course_with_a_mistake_is_not_written(entries, said):
    with pytest.raises(UserError, match=said):
        course_zip.write(typed(at("table", KEEP), ask_1_text="Why?", **entries), {})


@pytest.mark.parametrize(("number", "tolerance"), [("0,85", "0,01"), ("０。８５", "1e-2"), (" 0.85 ", ".01")])
def test_the_right_number_is_read_as_a_students_answer_is(number, tolerance):
    entries = {"ask_1_kind": "number", "ask_1_number": number, "ask_1_tolerance": tolerance}
    [lesson] = manifest(course_zip.write(typed(at("table", KEEP), ask_1_text="Why?", **entries), {}))[
        "lessons"
    ].values()
    assert lesson["ask"] == [{"text": "Why?", "number": 0.85, "tolerance": 0.01}]


def test_a_file_of_the_served_course_is_not_handed_out(monkeypatch):
    monkeypatch.setenv(courses.VARIABLE, str(STORED))
    refused = at("svm?data=fruit", KEEP)
    assert (refused.written, "belongs to the course that is served" in refused.refusal) == ({}, True)


def test_the_work_file_and_undo_keep_a_lessons_files():
    made = typed(at("svm", use("table", PICKED), KEEP, use("table", FRUIT)), title="One", controls=["C"])
    opened, files = stored.from_file(File.of("work.fitscope", stored.to_file(made, FILES)))
    assert (opened.written, {file.name for file in files}) == (made.written, {"picked.csv", "fruit.csv"})
    removed = after(opened, do.Erase(draft.every(made)[0].topic))
    assert (removed.written, stored.needed_by_undo(removed)) == ({}, [{PICKED.digest}])
    again = after(made, go("kmeans?n_clusters=5"), do.KeepScreen(draft.every(made)[0].topic))
    assert [(one.title, one.screen.path, "controls" in one.written) for one in draft.every(again)] == [
        ("One", "kmeans", False)
    ]


@pytest.mark.parametrize("folder", [STORED, STORED_2])
def test_a_stored_course_comes_through_the_editor_as_it_was(folder, tmp_path, monkeypatch):
    def seen(source):
        monkeypatch.setenv(courses.VARIABLE, str(source))
        course = lessons.lecturers()
        found = [course.title, as_html(course.description, course.is_markdown).strip()]
        found += [{id: (one.label, one.credit) for id, one in course.data.items()}]
        for one in course.lessons.values():
            texts = [as_html(text, one.is_markdown).strip() for text in (one.question, one.attempt, one.notice)]
            found += [one.id, one.title, texts, one.controls, one.ask, run(address(one.path, one.params)).scores]
        return found

    entries, files = course_zip.read(File.of("old.zip", zipped(folder, tmp_path / "old.zip").read_bytes()))
    assert stored.is_valid(entries, "written")
    (tmp_path / "new.zip").write_bytes(course_zip.write(Work(written=entries), {one.digest: one for one in files}))
    assert in_language("zh", seen, tmp_path / "new.zip") == in_language("zh", seen, folder)


def test_a_lesson_keeps_the_steps_in_its_link():
    made = at("svm", use("table", FRUIT), put(target="fruit", derive="b = length + 1"), KEEP)
    written = manifest(course_zip.write(made, FILES))
    [lesson], [data] = written["lessons"].values(), written["data"].values()
    assert "derive=b+%3D+length+%2B+1" in lesson["link"]
    assert "derive" not in str(data)
