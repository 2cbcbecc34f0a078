"""The work file, and what the browser stores. The file in tests/work_v1 is as version 1 wrote it, and stays so."""

import io
import json
import zipfile
from dataclasses import replace

import pytest

from lib.analysis import own_data
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.data.files import File
from lib.errors import UserError
from lib.work import actions as do
from lib.work import drawing, pins, stored
from tests.shared import ROOT
from tests.work.doing import NEWER_SHOP, OTHER, SHOP, at, put, upload

KEPT = ROOT / "tests" / "work_v1" / "homework.fitscope"
WORK = at("svm", upload(SHOP), put(C=3), do.PinScreen(), upload(NEWER_SHOP), do.Write({"cover/notes": "梨 <b>\ud800"}))
FILES = {file.digest: file for file in (SHOP, NEWER_SHOP, OTHER)}


def opened(data):
    return stored.from_file(File.of("work.fitscope", data))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def members():
    with zipfile.ZipFile(io.BytesIO(stored.to_file(WORK, FILES))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_manifest(**changes):
    return zipped(members() | {"work.json": json.dumps(json.loads(members()["work.json"]) | changes)})


def test_a_work_file_gives_the_work_and_its_uploads_back():
    work, files = opened(stored.to_file(WORK, FILES))
    assert work == replace(WORK, undo=())
    assert sorted((file.name, file.data) for file in files) == [("shop.csv", b"1"), ("shop.csv", b"2")]


def test_the_file_that_version_1_wrote_opens_whole():
    work, files = opened(KEPT.read_bytes())
    first, second = pins.every(work)
    assert (work.written[f"note/{first.id}"], work.written["cover/author"]) == ("Two groups 两组", "A student")
    assert [(one.question, one.text) for one in pins.answers(work, second.id)] == [("Which C?", "Ten")]
    assert drawing.in_link({"drawn": work.written["drawing"]}).points == ((1, 2, "A"), (8, 7, "B"))
    assert work.written["rated/tastes"] == ["5:Red Orbit (sci-fi)"]
    [file] = files
    form = Form(first.screen.params, names=work.names)
    result = result_of(first.screen.path, form, own_data.read("table", form, {"table": file}))
    assert (result.scores["inertia"], result.model.titles) == (pytest.approx(4), ["1 Near", "2"])
    assert (work.path, work.screen.files, work.links["svm"]["C"]) == ("kmeans", {"table": file.digest}, ["10"])


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"a,b\n1,2\n", "not a work file"),
        (zipped({"other.txt": "x"}), "not a work file"),
        (stored.to_file(WORK, FILES)[:-40], "damaged"),
        (zipped({name: b"9" if name.startswith("files/") else data for name, data in members().items()}), "damaged"),
        (zipped(members(), zipfile.ZIP_BZIP2), "damaged"),
        (zipped({"work.json": "[" * 100_000}), "damaged"),
        (with_manifest(written={"pin/0": {"place": "first"}}), "damaged"),
        (with_manifest(version=2), "newer Fitscope"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_reason(data, reason):
    with pytest.raises(UserError, match=reason):
        opened(data)


def test_the_limit_on_what_a_file_unpacks_to_holds_both_ways(monkeypatch):
    large = File.of("large.csv", bytes(2**21))
    data = stored.to_file(work := at("svm", upload(large)), {large.digest: large})
    monkeypatch.setattr(stored, "MOST_UNPACKED_MB", 1)
    with pytest.raises(UserError, match="unpacks to more than"):
        opened(data)
    with pytest.raises(UserError, match="holds up to"):
        stored.to_file(work, {large.digest: large})


def test_a_damaged_entry_in_the_browser_costs_only_itself():
    assert stored.from_parts("junk", {"cover/title": "Kept", "pin/1": 7, "other": 1}).written == {"cover/title": "Kept"}
