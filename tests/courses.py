"""The stored course, and copies of it to change."""

import shutil

from lib.data import courses
from tests.shared import ROOT

STORED = ROOT / "tests" / "course_v1"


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
