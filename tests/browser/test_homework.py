from playwright.sync_api import expect

from tests.browser import app
from tests.browser.course_making import make_course, press, type_in
from tests.homework import sheets

FRUIT = "length,width,fruit\n" + "".join(
    f"{at / 3:.2f},{at % 5},{'apple' if at < 20 else 'pear'}\n" for at in range(40)
)
ASK = [
    {"text": "Which side are the pears on?", "choices": ["West", "East"], "right": "East"},
    {"text": "What share is held back?", "expected": 0.25, "tolerance": 0.01},
]


def hand_in(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_a_course_is_made_served_answered_by_two_students_and_collected(page, phone, server, tmp_path):
    (table := tmp_path / "fruit.csv").write_text(FRUIT)
    lesson = {"link": "/svm?kernel=linear", "title": "One", "file": table, "ask": ASK}
    course = make_course(page, server, tmp_path / "course.zip", "Orchards", [lesson])

    with app.serve(FITSCOPE_COURSE=str(course), FITSCOPE_AHEAD_SECONDS="0") as classroom:
        app.visit(page, classroom, "/")
        press(page, "1. One", "link")
        page.get_by_role("button", name="Answer").press("Enter")
        page.get_by_role("radio", name="West").press("ArrowDown")
        expect(page.get_by_role("radio", name="East")).to_be_checked()
        type_in(page, ASK[1]["text"], "25,5 %")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Saved in your report.")).to_be_visible()
        accuracy, link = app.metric(page, "Test accuracy").inner_text(), page.url.removeprefix(classroom.url)
        press(page, "Open the report", "link")
        type_in(page, "Your name", "Student A")
        first = hand_in(page, "Download report", tmp_path)

        app.visit(phone, classroom, link + "&lang=zh")
        phone.get_by_role("button", name="作答").tap()
        phone.get_by_text("West", exact=True).tap()
        app.settle(phone)
        phone.get_by_role("button", name="连同当前画面保存").tap()
        app.settle(phone)
        phone.get_by_role("link", name="打开报告").tap()
        expect(phone.get_by_text("尚未作答")).to_be_visible()
        type_in(phone, "你的姓名", "学生乙")
        second = hand_in(phone, "下载报告", tmp_path)
        assert (first.name, second.name) == ("Orchards - Student A.html", "Orchards - 学生乙.html")

        app.go_by_menu(page, "Teach", "Collect reports")
        page.locator("input[type=file]").first.set_input_files([first, second])
        expect(page.get_by_text("Reports collected: 2.")).to_be_visible()
        app.upload(page, course, nth=1)
        expect(page.get_by_text("Right, of 2")).to_be_visible()
        rows = sheets(app.downloaded(page, "Download Excel"))["Marks"]

    marked = [(row["Student"], row["1.1 mark"], row["1.2 answer"], row["1.2 mark"]) for row in rows]
    assert marked == [("Student A", "right", "25,5 %", "right"), ("学生乙", "wrong", None, None)]
    assert f"Test accuracy: {accuracy}" in rows[0]["1.1 scores"] and rows[0]["1.1 link"].startswith(classroom.url)
