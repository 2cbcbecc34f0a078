import pytest

from lib.analysis import gestures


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
    assert gestures.changes(params, {"x": 1.23456, "y": 7, **gesture}) == expected
