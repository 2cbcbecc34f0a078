"""Making a course as a lecturer does, through the editor."""

from playwright.sync_api import expect

from tests.browser.app import downloaded, settle, upload, visit


def type_in(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).last.fill(str(text))
    settle(page)


def press(page, label, role="button"):
    page.get_by_role(role, name=label).last.click()
    settle(page)


def add_question(page, number, text, choices=(), right="", expected=None, tolerance=0):
    press(page, "Add a question")
    type_in(page, f"Question {number}", text)
    if choices:
        press(page, "A choice", "radio")
        type_in(page, "Choices, one on each line", "\n".join(choices))
        page.get_by_role("combobox", name="Right answer").last.click()
        page.get_by_role("combobox", name="Right answer").last.fill(right)
        press(page, right, "option")
    elif expected is not None:
        press(page, "A number", "radio")
        type_in(page, "Right number", expected)
        type_in(page, "Tolerance: how far off is still right", tolerance)


def make_course(page, server, to, title, lessons):
    """Saves the course's zip as `to`, and returns that.

    A lesson is a dict with a `link` and a `title`, and perhaps a `file` to upload there, an `attempt`, and `ask`.
    Each question of that is a dict of the keywords of `add_question`.
    """
    for count, lesson in enumerate(lessons, 1):
        visit(page, server, lesson["link"])
        if "file" in lesson:
            upload(page, lesson["file"])
        if count == 1:
            page.get_by_text("More", exact=True).click()
        press(page, "Make a lesson from this screen")
        press(page, f"Your course: {count} lesson", "link")
        expect(page.locator("h1")).to_have_text("Write a course")
        press(page, f"{count}. ")
        type_in(page, "Title of the lesson", lesson["title"])
        type_in(page, "What to try", lesson.get("attempt", ""))
        for number, question in enumerate(lesson.get("ask", []), 1):
            add_question(page, number, **question)
    type_in(page, "Title of the course", title)
    to.write_bytes(downloaded(page, "Download course"))
    return to
