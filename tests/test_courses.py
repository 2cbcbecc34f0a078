"""A lecturer's course: its format, its files as samples, and `fitscope check`."""

import shutil
import stat
import zipfile

import pytest
from click.testing import CliRunner

from lib import launch, lessons, read_table, run
from lib.cli import serve
from lib.data import courses
from lib.data.model import Kind
from lib.errors import UserError
from lib.export import course_check
from lib.i18n import in_language
from tests.courses import STORED, STORED_2, copy_of_stored, rewrite, zipped

folder = pytest.fixture(copy_of_stored, autouse=True, name="folder")


def check(folder):
    done = CliRunner().invoke(launch.main, ["check", str(folder)], catch_exceptions=False)
    return done.exit_code, done.output


def test_the_stored_course_of_version_1_has_no_mistake():
    assert check(STORED) == (0, "0 mistakes in 3 files and 3 lessons.\n")


def test_the_built_in_lessons_are_a_course():
    assert list(course_check.before_serving(lessons.built_in())) == []


def test_a_link_gives_the_scores_of_the_same_file_as_an_upload():
    link = "/svm?target=fruit&features=length&features=width&kernel=linear&C=10"
    upload = read_table((STORED / "files" / "fruit.csv").read_bytes(), "fruit.csv")
    assert run(f"{link}&data=fruit").scores == run(link, upload).scores != run("/svm").scores


def test_files_are_read_as_the_course_says_whatever_a_link_says():
    for link in ("/table?data=fruit", "/table?data=FRUIT&skip=20&header=false"):
        source = run(link).model
        assert (source.id, len(source.table.frame)) == ("fruit", 60)
        assert source.table.frame["sugar"].isna().sum() == 3
        assert source.table.kinds["crate"] == Kind.CATEGORY
    assert run("/quantization?data=leaf").model.picture.pixels.shape[:2] == (24, 36)
    assert set(run("/recommender?data=tasting&user=T1").rows["item"]) == {"Comice"}


def test_texts_follow_the_visitors_language_and_are_never_looked_up(folder):
    rewrite(folder, "Who agrees?", "Silhouette")
    english, chinese = (in_language(code, courses.served).lessons for code in ("en", "zh"))
    assert (english["pears"].title, chinese["pears"].title) == ("Apple or pear?", "苹果还是梨？")
    assert chinese["tasters"].title == "Silhouette"
    assert (english["colours"].path, "lang" in english["colours"].params) == ("quantization", False)


def test_a_lecturers_lesson_takes_the_place_of_a_built_in_one_with_its_id():
    assert lessons.find({"lesson": ["colours"]}).title == "A leaf in three colours"
    assert "colours" not in [lesson.id for lesson in lessons.load()]
    assert lessons.following(lessons.find({"lesson": ["colours"]})).id == "tasters"
    assert lessons.following(lessons.find({"lesson": ["tasters"]})) is None


@pytest.mark.parametrize("key", ["files/fruit.csv", "files/varieties.csv"])
@pytest.mark.parametrize("way", ["../other.csv", "files/../../other.csv", "absolute", "link.csv", "up/other.csv"])
def test_a_course_cannot_name_a_file_outside_its_folder(folder, key, way, monkeypatch):
    outside = shutil.copy(folder / key, folder.parent / "other.csv")
    (folder / "link.csv").symlink_to(outside)
    (folder / "up").symlink_to(folder.parent)
    rewrite(folder, key, str(outside) if way == "absolute" else way)
    refusal = "is not a path within the course's folder"
    with pytest.raises(UserError, match=refusal):
        run("/table?data=fruit" if "fruit" in key else "/recommender?data=tasting")
    monkeypatch.setattr(serve.cli, "main", lambda *args, **kwargs: pytest.fail("it was served"))
    done = CliRunner().invoke(launch.main, ["--course", str(folder)])
    assert (done.exit_code, refusal in done.output) == (1, True)


MISTAKES = [
    ("version = 1", "version = 3", "of version 3, and needs a newer Fitscope"),
    ("version = 1", "", "course.toml: “version” is missing."),
    ("version = 1", "version = = 1", "course.toml: Invalid value (at line 3"),
    ("attempt =", "atempt =", "[lessons.pears] “atempt” is not a key that can stand here. These can: title, link,"),
    ('["C", "scale"]', '"C"', "[lessons.pears] “controls” needs a list in square brackets."),
    ("[lessons.pears]", "[lessons.Pears]", "course.toml: “Pears” cannot be an id."),
    ('"C", "scale"', '"c"', "[lessons.pears] The page has no control “c”."),
    ("svm?", "svn?", "[lessons.pears] There is no page “svn”."),
    ("C=10", "C=-1", "[lessons.pears] “-1” is not a possible value of C"),
    ("C=10", "cost=10", "[lessons.pears] The page has no setting “cost”."),
    ("C=10", "sheet=2", "[lessons.pears] “sheet” says how a file is read"),
    ("target=fruit", "target=Fruit", "[lessons.pears] “Fruit” is not a possible value of target"),
    ("data=fruit", "data=upload", "[lessons.pears] Students do not have your upload."),
    ("data=fruit", "data=leaf", "[lessons.pears] This page cannot take “leaf”"),
    ("tab=neighbours", "tab=friends", "[lessons.tasters] “friends” is not a possible value of tab"),
    ("[data.leaf]", "[data.iris]", "[data.iris] A built-in sample has this id."),
    ("leaf.png", "twig.png", "[data.leaf] The course's folder has no file “files/twig.png”"),
    ("files/leaf.png", "files/fruit.csv", "[data.leaf] "),
    ("missing=", "mising=", "[data.fruit] “mising” is not an option"),
    ("category:crate", "category:box", "[data.fruit] The table has no column “box”."),
    ("missing=", "skip=x&missing=", "[data.fruit] “x” is not a possible value of skip."),
    ("=taster", "=judge", "[data.tasting] “judge” is not a possible value of user_column."),
]


@pytest.mark.parametrize(("old", "new", "said"), MISTAKES)
def test_check_names_each_mistake_with_its_place(folder, old, new, said):
    rewrite(folder, old, new)
    code, output = check(folder)
    assert said in output
    assert code == 1


def test_check_goes_on_after_a_mistake(folder):
    rewrite(folder, "svm?", "svn?")
    rewrite(folder, "n_colors=3", "n_colors=0")
    assert check(folder)[1].endswith("\n2 mistakes in 3 files and 3 lessons.\n")


def test_a_fork_serves_the_course_under_its_data_folder(folder, monkeypatch):
    shutil.copy(courses.APP_DATA / "course.schema.json", folder.parent)
    monkeypatch.delenv(courses.VARIABLE)
    monkeypatch.setattr(courses, "APP_DATA", folder.parent)
    monkeypatch.setattr(courses, "_served", courses._served.__wrapped__)
    assert run("/table?data=fruit").scores["rows"] == 60
    shutil.copytree(folder, folder.with_name("vineyards"))
    with pytest.raises(UserError, match="several: orchards, vineyards"):
        courses.served()


def test_the_stored_course_of_version_2_has_its_questions_and_its_further_files():
    assert check(STORED_2) == (0, "0 mistakes in 2 files and 2 lessons.\n")
    lesson = courses.served().lessons["margin-width"]
    assert lesson.is_markdown and not courses.read(STORED).lessons["pears"].is_markdown
    assert lesson.ask == (
        courses.Question("Why does *C* matter?"),
        courses.Question("What does a small $C$ do?", ("It narrows the margin", "It widens the margin"), right=2),
        courses.Question("How many rows are there to learn from?", number=40, tolerance=0.375),
    )
    assert "of 12 test rows" in " ".join(one.text for one in run(lesson.link).findings)
    assert list(run("/table?data=picked&join=tree").rows["age"][:3]) == [4, 9, 12]
    assert "age" not in run("/table?data=picked").rows


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("right = 2", "right = 3", "The right answer to question 2 is none of its choices."),
        ("right = 2", "number = 3", "[lessons.margin-width] Question 2: A question can have"),
        ("number = 40", "number = nan", "Question 3 needs a finite number"),
        ("number = 40,", "", "“tolerance” needs “number” too."),
        ("0.375", "-1", "“tolerance” must be at least 0."),
        ("version = 2", "version = 1", "[lessons.ages] Question 1: Test files, joined files and questions"),
        ("files/late.csv", "../orchards/files/fruit.csv", "is not a path within"),
    ],
)
def test_check_names_the_mistakes_of_version_2(tmp_path, old, new, said):
    rewrite(copy := shutil.copytree(STORED_2, tmp_path / "second"), old, new)
    code, output = check(copy)
    assert (code, said in output) == (1, True)


@pytest.mark.parametrize("inside", ["", "orchards/"])
def test_a_zip_is_served_as_its_folder_is(folder, tmp_path, inside):
    link = "/svm?data=fruit&target=fruit"
    scores = run(link).scores
    assert check(zipped(folder, tmp_path / "course.zip", inside)) == (0, "0 mistakes in 3 files and 3 lessons.\n")
    shutil.rmtree(folder)
    assert run(link).scores == scores


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_zip_may_not_say_how_its_names_are_encoded(folder, tmp_path, encoding):
    name = "水果.csv".encode(encoding)
    (folder / "files" / "fruit.csv").rename(folder / ("x" * len(name)))
    rewrite(folder, "files/fruit.csv", "水果.csv")
    file = zipped(folder, tmp_path / "course.zip")
    file.write_bytes(file.read_bytes().replace(b"x" * len(name), name))
    assert check(file)[0] == 0


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("../other.csv", "is not a path within"),
        ("/other.csv", "is not a path within"),
        ("link.csv", "has no file “link.csv”"),
        ("large.csv", "larger than the limit of 50 MB"),
    ],
)
def test_a_zip_has_the_guards_of_a_folder(folder, tmp_path, name, said):
    rewrite(folder, "files/fruit.csv", name)
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK if name == "link.csv" else stat.S_IFREG) << 16
    with zipfile.ZipFile(file := zipped(folder, tmp_path / "course.zip"), "a") as archive:
        archive.writestr(member, b"0" * (51 * 2**20 if name == "large.csv" else 9), zipfile.ZIP_DEFLATED, 1)
    code, output = check(file)
    assert (code, said in output) == (1, True)


def test_another_file_is_no_course(folder):
    assert check(folder / "course.toml") == (
        1,
        "Error: “course.toml” is not a zip, or it is damaged or has a password.\n",
    )
