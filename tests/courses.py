"""The stored course, and copies of it to change."""

import shutil
import zipfile

from lib.data import courses
from tests.shared import ROOT

STORED = ROOT / "tests" / "course_v1"
STORED_2 = ROOT / "tests" / "course_v2"


def copy_of_stored(tmp_path, monkeypatch):
    """A copy of the stored course, which is served. It is read at its first use, so change it before that."""
    copy = shutil.copytree(STORED, tmp_path / "orchards")
    monkeypatch.setenv(courses.VARIABLE, str(copy))
    return copy


def rewrite(folder, old, new):
    file = folder / courses.FILE_NAME
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def zipped(folder, to, inside=""):
    """The folder as a zip, with `inside` before each name."""
    with zipfile.ZipFile(to, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, inside + path.relative_to(folder).as_posix())
    return to
