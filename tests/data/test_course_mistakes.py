"""Each rule of the course's schema, broken once."""

import pytest

from lib.data import courses
from lib.data.files import File

LESSON = 'version = 2\n[lessons.one]\ntitle = "One"\nlink = "/svm"\n'
ASKED = LESSON + 'ask = ["Why?", {text = "Which?", %s}]'
SECOND = "[lessons.one] Question 2: "


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("version = 0", "course.toml: “version” must be one of these: 1, 2."),
        ("version = 2\ntitle = 5", "course.toml: “title” needs text in quotation marks."),
        ('version = 2\ntitle = ""', "course.toml: “title” is empty."),
        ('version = 2\ntitle.english = "A"', "course.toml: In “title”, “english” is not the code of a language"),
        ('version = 2\n[[lessons]]\ntitle = "A"', "course.toml: “lessons” needs a heading in square brackets"),
        ('version = 2\n[lessons.one]\ntitle = "A"', "[lessons.one] “link” is missing."),
        ('version = 1\n[data.a]\nfile = "a"\ntest = "b"', "[data.a] Test files, joined files and questions"),
        (ASKED.replace("2", "1") % "number = 3", SECOND + "Test files, joined files and questions"),
        (LESSON + 'ask = ["Why?", {txt = "Which?"}]', SECOND + "“text” is missing."),
        (ASKED % 'choices = ["a", "a"]', SECOND + "“choices” needs at least two answers, all different."),
        (ASKED % 'choices = ["a", "b"], right = "a"', SECOND + "“right” needs a whole number"),
        (ASKED % 'choices = ["a", "b"], right = 0', SECOND + "“right” must be at least 1."),
        (ASKED % "tolerance = 1", SECOND + "“tolerance” needs “number” too."),
        (ASKED % 'choices = ["a", "b"], number = 1', SECOND + "A question can have “choices” or “number”"),
    ],
)
def test_a_mistake_is_one_plain_sentence_with_its_place(text, said):
    with pytest.raises(courses.FaultyCourse) as raised:
        courses.read(File.of("course.toml", text.encode()))
    [mistake] = raised.value.mistakes
    assert mistake.startswith(said)


def test_a_right_answer_written_with_a_point_still_finds_its_choice():
    text = ASKED % 'choices = ["a", "b"], right = 2.0'
    asked = courses.read(File.of("course.toml", text.encode())).lessons["one"].ask[1]
    assert asked.choices[asked.right - 1] == "b"
