"""The lecturer's and the student's walkthroughs: a course is made, presented, answered twice and collected."""

from dataclasses import replace

from playwright.sync_api import expect

from lib.data import courses
from lib.i18n import in_language
from tests.browser import app
from tests.browser.reader import LANGUAGE, Reader
from tests.homework import sheets
from tests.walkthroughs import FOLDER

EXAMPLE = in_language(LANGUAGE, courses.read, FOLDER / "orchards")
LESSON = EXAMPLE.lessons["pears"]
CHOICE, NUMBER = LESSON.ask
NAME = {"en": "Student A", "zh": "学生甲"}[LANGUAGE]


def write_the_course(lecturer, folder):
    lecturer.go("Predict", "SVM classification")
    lecturer.upload("Or upload a table", FOLDER / "orchards" / "fruit.csv")
    lecturer.press("Linear", "radio")
    lecturer.click_text("More")
    lecturer.press("Make a lesson from this screen")
    lecturer.press("Your course: {count} {count:lesson|lessons}", "link", count=1)
    expect(lecturer.page.locator("h1")).to_have_text(lecturer.says("Write a course"))
    lecturer.type("Title of the course", EXAMPLE.title)
    lecturer.press(f"1. {lecturer.says('SVM classification')}")
    lecturer.type("Title of the lesson", LESSON.title)
    lecturer.type("What to try", LESSON.attempt)
    lecturer.choose("Controls to show", "C")
    lecturer.click_text("Lessons")  # which closes the list

    lecturer.press("Add a question")
    lecturer.type("Question {number}", CHOICE.text, number=1)
    lecturer.press("A choice", "radio")
    lecturer.type("Choices, one on each line", "\n".join(CHOICE.choices))
    lecturer.choose("Right answer", CHOICE.choices[1])
    lecturer.picture("editor", lecturer.find("textbox", "Question {number}", number=1))
    lecturer.press("Add a question")
    lecturer.type("Question {number}", NUMBER.text, number=2)
    lecturer.press("A number", "radio")
    lecturer.type("Right number", NUMBER.number)
    lecturer.type("Tolerance: how far off is still right", NUMBER.tolerance)
    return lecturer.download("Download course", folder)


def present(lecturer):
    lecturer.press(f"1. {LESSON.title}", "link")
    lecturer.press("Present")
    expect(lecturer.find("button", "Stop presenting")).to_be_in_viewport()
    lecturer.picture("presenting")
    lecturer.page.keyboard.press("Escape")
    expect(lecturer.find("button", "Present")).to_be_visible()


def answer_by_keyboard(student):
    page = student.page
    student.press(f"1. {LESSON.title}", "link")
    student.set("C", 0.1)
    expect(app.metric(page, student.label("Test accuracy"))).to_have_text(f"{NUMBER.number:.3f}")
    student.find("button", "Answer").press("Enter")
    student.find("radio", CHOICE.choices[0]).press("ArrowDown")
    expect(student.find("radio", CHOICE.choices[1])).to_be_checked()
    student.type(NUMBER.text, "80,0 %")
    page.keyboard.press("Tab")
    expect(student.find("button", "Save with this screen")).to_be_focused()
    page.keyboard.press("Enter")
    student.sees("Saved in your report.")
    student.picture("lesson")


def hand_in(student, name, folder):
    student.press("Open the report", "link")
    student.type("Your name", name)
    return student.download("Download report", folder)


def answer_one_question_by_touch(student):
    student.find("button", "Answer").tap()
    student.page.get_by_text(CHOICE.choices[0], exact=True).tap()
    app.settle(student.page)
    student.find("button", "Save with this screen").tap()
    app.settle(student.page)


def collect(lecturer, reports, course):
    lecturer.go("Teach", "Collect reports")
    lecturer.upload("Reports", *reports)
    lecturer.sees("Reports collected: {count:,}.", count=2)
    lecturer.upload("Your course, for the right answers", course)
    lecturer.sees("Right, of {count}", count=2)
    lecturer.picture("marks")
    return sheets(lecturer.download("Download Excel", course.parent).read_bytes())[lecturer.says("Marks")]


def test_a_course_is_made_presented_answered_by_two_students_and_collected(readers_page, phone, server, tmp_path):
    lecturer, student = Reader("lecturer", readers_page), Reader("student", readers_page)
    lecturer.visit(server)
    course = write_the_course(lecturer, tmp_path)
    (made,) = courses.read(course).lessons.values()
    assert replace(made, id=LESSON.id, link=LESSON.link) == LESSON
    assert made.params == LESSON.params | {"lesson": [made.id]}

    with app.serve(FITSCOPE_COURSE=str(course), FITSCOPE_AHEAD_SECONDS="0") as classroom:
        lecturer.visit(classroom)
        present(lecturer)

        student.go("Home")
        answer_by_keyboard(student)
        first = hand_in(student, NAME, tmp_path)
        with student.reading(first):
            student.picture("report")

        classmate = Reader("student", phone, "zh")
        classmate.visit(classroom)
        classmate.press(f"1. {LESSON.title}", "link")
        answer_one_question_by_touch(classmate)
        second = hand_in(classmate, "学生乙", tmp_path)
        classmate.sees("Not answered yet:")
        assert (first.name, second.name) == (f"{EXAMPLE.title} - {NAME}.html", f"{EXAMPLE.title} - 学生乙.html")

        rows = collect(lecturer, [first, second], course)
    rows.sort(key=lambda row: row[lecturer.says("Student")] != NAME)

    def cells(column, label=""):
        return [row[lecturer.says(column, label=label)] for row in rows]

    right, wrong = lecturer.says("right"), lecturer.says("wrong")
    assert (cells("Student"), cells("{label} mark", "1.1")) == ([NAME, "学生乙"], [right, wrong])
    assert (cells("{label} answer", "1.2"), cells("{label} mark", "1.2")) == (["80,0 %", None], [right, None])
    scores, link = cells("{label} scores", "1.1")[0], cells("{label} link", "1.1")[0]
    assert lecturer.says("Test accuracy") in scores and f"{NUMBER.number:.3f}" in scores
    assert link.startswith(classroom.url)
    for reader in (lecturer, student):
        reader.assert_the_text_was_followed()
