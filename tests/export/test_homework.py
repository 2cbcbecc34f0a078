import io
import random
import subprocess
import sys
import time
import zipfile
from functools import partial

import pytest

from lib import run
from lib.analysis.computing import Compute
from lib.cli import collect
from lib.data import courses
from lib.data.courses import Question
from lib.data.files import File
from lib.errors import UserError
from lib.export.homework import carried, marks, pile, questions
from lib.export.homework.questions import Asked
from lib.export.report import document
from lib.export.report.exhibit import Answer, Exhibit
from lib.i18n import in_language
from tests.courses import STORED_2
from tests.homework import page, sheets
from tests.shared import ROOT

LINK = "/svm?data=picked&target=fruit&features=length&features=width&kernel=linear&split=file&C=10"
WHY, WHICH, HOW_MANY = "Why does *C* matter?", "What does a small $C$ do?", "How many rows are there to learn from?"


@pytest.fixture(autouse=True)
def served(monkeypatch):
    monkeypatch.setenv(courses.VARIABLE, str(STORED_2))


def why(text="Because", link=LINK):
    return "margin-width", 0, WHY, text, link


def which(text):
    return "margin-width", 1, WHICH, text, LINK


def how_many(text):
    return "margin-width", 2, HOW_MANY, text, LINK


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def sheet_of(files, compute=None):
    reports = [report for name, data in files.items() for report in pile.uploaded(File.of(name, data))]
    collected = marks.collect(reports, questions.served())
    return sheets(marks.workbook(collected, collected.scores(courses.served(), compute or Compute())))


@pytest.mark.parametrize(
    ("key", "tolerance", "right", "wrong"),
    [
        (0.85, 0.01, ["0.85", "0,85", ",84", "0.86", "85%", "85,5 %", "８５％", "0。85", " 8.5E-1 "], ["85", "0.861"]),
        (85, 0, ["85", "85%", "85,0", "+85"], ["0.85", "-85", "8,5"]),
        (1250, 0, ["1250", "1,250", "1 250", "1,250.0", "1.250,0"], ["1.250", "12,50"]),
        (-1.25, 0, ["-1,250", "−1.25"], ["1.25"]),
        (0, 0, ["0", "0,0", "-0"], ["0.001"]),
    ],
)
def test_a_typed_number_is_read_as_people_mean_it(key, tolerance, right, wrong):
    asked = Asked("a", "1.1", [Question("?", number=key, tolerance=tolerance)])
    assert [text for text in [*right, *wrong] if asked.is_right(text)] == right
    assert {asked.is_right(text) for text in wrong} == {False}
    assert {asked.is_right(text) for text in ["", "nan", "inf", "1e999", "0 or 85", "0.85, 85", "1.2.3"]} == {None}


def test_any_number_at_the_end_of_its_tolerance_is_right_and_one_step_further_is_wrong():
    chance = random.Random(0)
    for _ in range(40):
        key, tolerance, side = chance.randint(-9999, 9999), chance.randint(0, 50), chance.choice([-1, 1])
        asked = Asked("a", "1.1", [Question("?", number=key / 100, tolerance=tolerance / 100)])
        typed = [
            f"{(key + side * by) / 100:.2f}".replace(".", chance.choice(".,")) for by in (tolerance, tolerance + 1)
        ]
        assert list(map(asked.is_right, typed)) == [True, False]


def test_a_report_in_chinese_is_marked_in_english_with_the_scores_of_its_link():
    def report():
        answers = [Answer("margin-width", 1, WHICH, "它加宽间隔"), Answer("margin-width", 2, HOW_MANY, "41")]
        exhibit = Exhibit.of(run(LINK), answers=answers, tabs=[])
        return document.write(document.Cover(author=' 学生"甲> '), [exhibit]), carried.file_name("学生/甲?")

    text, name = in_language("zh", report)
    assert name == "果园进阶 - 学生 甲.html" and "0.375" not in text and "<script" not in text
    (row,) = sheet_of({name: text.encode()})["Marks"]
    assert (row["Student"], row["Answered, of 5"], row["Right, of 2"], row["Remarks"]) == ('学生"甲>', 2, 1, None)
    assert (row["1.2 answer"], row["1.2 mark"], row["1.3 mark"]) == ("It widens the margin", "right", "wrong")
    assert row["1.2 link"] == LINK and row["1.1 answer"] is None and "2.1 mark" not in row
    assert all(f"{score.label}: {score.text}" in row["1.2 scores"] for score in run(LINK).headline)


def test_answers_stay_text():
    texts = ["=1+1", "2024-01-02", "007", "{=A1}", "https://example.org", "a\nb", "<r><t>x</t></r>", "<r>&</r>"]
    rows = sheet_of({f"{at}.html": page(f"={at}", [why(text, "/table")]) for at, text in enumerate(texts)})["Marks"]
    assert [row["1.1 answer"] for row in rows] == texts


def test_each_screen_is_computed_once_and_a_bad_link_is_noted():
    class Counting(Compute):
        def each(self, calls, meanwhile=None):
            self.count = len(calls)
            return super().each(calls)

    links = {
        "/kmeans?data=moons&n_clusters=2": None,
        "/kmeans?n_clusters=2&tab=steps&data=moons&lang=zh": None,
        "/svm?data=secret": "“secret”, which the course does not have",
        "/svm?data=upload&file=mine.csv": "a file that the student uploaded",
        "/nowhere": "cannot be computed",
    }
    files = {f"{at}.html": page(str(at), [why(link=link)], scores="1.000") for at, link in enumerate(links)}
    rows = sheet_of(files, compute := Counting())["Marks"]
    assert compute.count == 4
    for row, remark in zip(rows, links.values(), strict=True):
        assert row["1.1 answer"] == "Because"
        assert remark in row["Remarks"] and not row["1.1 scores"] if remark else "Clusters: 2" in row["1.1 scores"]


def test_an_answer_whose_link_is_given_up_keeps_its_mark():
    class GivingUp(Compute):
        def each(self, calls, meanwhile=None):
            return [UserError("Not finished")] * len(calls)

    (row,) = sheet_of({"a.html": page("A", [how_many("40")])}, GivingUp())["Marks"]
    assert (row["1.3 mark"], row["1.3 scores"]) == ("right", None) and "too much time" in row["Remarks"]


def test_a_call_that_takes_too_long_is_ended_and_the_rest_go_on(monkeypatch):
    monkeypatch.setattr(collect, "LINK_SECONDS", 1)
    late, done = collect.SideBySide().each([partial(time.sleep, 60), partial(abs, -2)])
    assert isinstance(late, UserError) and done == 2


def test_files_that_are_no_report_of_this_course_are_named_and_the_rest_go_on():
    good = page("Student A", [why()])
    found = sheet_of(
        {
            "a (1).html": good,
            "a.html": good,
            "cut.html": good[:200],
            "end.html": page("Student B", [why()])[:-10],
            "other.html": page("Student C", [("margin-width", 0, "What is a tort?", "No", LINK)], course="Law"),
            "newer.html": page("Student D", [why()], version=2),
            "half.html": page("\ud800", [why()]),
            "host.html": page("Student E", [why(link="//example.org/svm")]),
            "print.pdf": b"%PDF",
            "broken.zip": zipped({"a.html": good})[:-30],
        }
    )
    reasons = {row["File"]: row["Reason"] for row in found["Not collected"]}
    expected = {
        "a (1).html": "copy of “a.html”",
        "other.html": "“Law”",
        "newer.html": "newer",
        "print.pdf": "no answers",
    }
    expected |= dict.fromkeys(["cut.html", "half.html", "host.html", "broken.zip"], "damaged")
    assert reasons.keys() == expected.keys() and all(expected[file] in reasons[file] for file in reasons)
    first, second = found["Marks"]
    assert first["Remarks"] is None and "cut short" in second["Remarks"]


def test_two_students_of_one_name_keep_their_rows_though_their_answers_are_the_same():
    answers = [which("It widens the margin")]
    files = {"1.html": page("Student A", answers), "2.html": page("student  a", answers, saved="2027-01-05")}
    first, second = sheet_of(files)["Marks"]
    assert "same name is on 2.html" in first["Remarks"] and "same name is on 1.html" in second["Remarks"]


def test_a_question_that_has_moved_is_marked_and_one_that_has_changed_is_not():
    moved = ("margin-width", 0, HOW_MANY, "40", LINK)
    changed = ("margin-width", 1, "What does a large C do?", "It widens the margin", LINK)
    (row,) = sheet_of({"a.html": page("A", [moved, changed, how_many("7")])})["Marks"]
    assert (row["1.3 answer"], row["1.3 mark"], row["1.2 mark"], row["Right, of 2"]) == ("40", "right", None, 1)
    assert "another wording of it: “What does a large C do?”" in row["Remarks"] and "with “7”" in row["Remarks"]


def test_too_many_files_are_refused(monkeypatch):
    monkeypatch.setattr(pile, "MOST_FILES", 2)
    with pytest.raises(UserError, match="At most 2 files"):
        pile.uploaded(File.of("all.zip", zipped(dict.fromkeys("abc", b""))))


def test_the_command_collects_a_platforms_folders_and_zips(tmp_path):
    (tmp_path / "Student A_17_assignsubmission_file").mkdir()
    (tmp_path / "Student A_17_assignsubmission_file" / "a.html").write_bytes(page("A", [how_many("40,2")]))
    inner = zipped({"c.htm": page("C", [how_many("many")]), "__MACOSX/._c.htm": b"x"})
    (tmp_path / "late.ZIP").write_bytes(zipped({"b/": b"", "b/乙.html": page("B", [how_many("4")]), "c.zip": inner}))
    (tmp_path / "notes\x1b.txt").write_text("x")
    for name in (".DS_Store", "marks.xlsx"):
        (tmp_path / name).write_text("x")
    command = [sys.executable, "-m", "lib.launch", "collect", tmp_path, "-o", tmp_path / "marks.xlsx"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "Reports collected: 3. Files not collected: 1." in done.stdout and "notes .txt: Not" in done.stdout
    rows = sheets((tmp_path / "marks.xlsx").read_bytes())["Marks"]
    assert [(row["Student"], row["1.3 mark"]) for row in rows] == [("A", "right"), ("B", "wrong"), ("C", None)]
    assert rows[1]["File"] == "late.ZIP/b/乙.html" and "accuracy" in rows[0]["1.3 scores"]
