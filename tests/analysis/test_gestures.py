import shutil
import subprocess

import pytest

from lib import read_table, run
from lib.analysis import gestures
from lib.analysis.settings import spelled_places
from lib.data import drawing
from lib.data.paired import with_test_rows
from tests.shared import ROOT


@pytest.mark.parametrize(
    ("params", "gesture", "expected"),
    [
        (
            {"moved": ["3:2:9", "1:1:0"]},
            {"handle": "point:2", "gestures": {"columns": [1, 3]}},
            {"moved": ["3:2:1.235", "1:1:0", "3:4:7"]},
        ),
        ({"probe": ["0,0", "1,1"]}, {"handle": "probe:1", "gestures": {}}, {"probe": ["0,0", "1.235,7"]}),
        ({}, {"handle": "start:0", "gestures": {"starts": ["0,0"]}}, {"init": "placed", "start": ["1.235,7"]}),
        ({}, {"handle": "cut", "gestures": {"merges": [2, 6.9, 7.1, 20]}}, {"n_clusters": 3}),
        ({}, {"gestures": {"click": "probe"}}, {"probe": ["1.235,7"], "confidence": True}),
        ({}, {"row": 4, "gestures": {"click": "point"}}, {"point": 5}),
        ({}, {"gestures": {}}, {}),
    ],
)
def test_a_gesture_becomes_changes_to_the_link(params, gesture, expected):
    assert gestures.changes(params, {"x": 1.235, "y": 7, **gesture}) == expected


def test_a_place_on_a_map_of_one_street_reaches_the_link_whole():
    at = {"x": 48.137154, "y": 11.576124}
    assert gestures.changes({}, {**at, "gestures": {"click": "probe"}})["probe"] == ["48.137154,11.576124"]
    dragged = gestures.changes({}, {**at, "handle": "point:0", "gestures": {"columns": [0, 1]}})
    assert dragged == {"moved": ["1:1:48.137154", "1:2:11.576124"]}
    assert spelled_places([list(at.values())]) == ["48.137154,11.576124"]
    assert drawing.move(drawing.add(drawing.Drawing(), 1, 1, "A"), 0, **at).points == ((48.137154, 11.576124, "A"),)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize(("low", "span"), [(48.13, 0.02), (-3, 6), (1.7e9, 60), (0, 1e-9), (0, 1e7)])
def test_the_browser_gives_a_short_number_within_half_a_pixel(low, span):
    script = f"""import {{ Hand }} from "{(ROOT / "lib/ui/stage/browser/hand.js").as_uri()}";
        const scale = {{ invert: (pixel) => {low} + (pixel * {span}) / 700 }};
        const chart = {{ view: {{ scale: () => scale, width: () => 700, height: () => 700 }} }};
        console.log(Hand.prototype.place.call({{ chart }}, [123.4, 0]).x);"""
    done = subprocess.run(["node", "--input-type=module"], input=script.encode(), capture_output=True, check=True)
    assert abs(float(done.stdout) - (low + 123.4 * span / 700)) <= span / 700 / 2
    assert len(done.stdout.strip()) <= 13


def rows(count):
    return read_table(
        ("x,y,kind\n" + "".join(f"{i}.5,{i % 7}.5,{'ab'[i % 2]}\n" for i in range(count))).encode(), "a.csv"
    )


def test_a_point_of_the_test_file_moves():
    result = run("/svm?split=file&target=kind&moved=33:1:99&moved=2:1:-5", with_test_rows(rows(30), rows(10)))
    dots = result.figures[0].data["dots"].to_pandas().set_index("row")
    assert dots.loc[[1, 32], "x"].tolist() == pytest.approx([-5, 99])
    assert any("moved: 2." in finding.text for finding in result.findings)


def test_no_move_is_claimed_for_a_row_that_is_not_there():
    assert not any("moved" in finding.text for finding in run("/svm?target=kind&moved=33:1:99", rows(30)).findings)
