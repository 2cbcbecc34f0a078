"""A slider that is let go without a run of the page must change nothing but the stage."""

import re

import pytest

from lib.analysis.catalogue import PAGES
from tests.pages.driver import mounts, move, open_page, slide, sliders, tab_ids


def around_the_stage(app, moved):
    """Every element but the stage's own, and what the other sliders show."""
    elements = [node for node in app._tree if not hasattr(node, "children")]
    elements = [node for node in elements if node.type not in ("bidi_component", "empty")]
    # The link to the search takes the sliders' values when it is followed.
    texts = [re.sub(r'query_string: ".*search=auto.*', "", str(node.proto)) for node in elements]
    others = {id: (data["value"], data["stops"]) for id, data in sliders(app).items() if id != moved}
    return texts, others, [data["panel"] for data in mounts(app, "still")]


def alone(app):
    return [id for data in mounts(app, "prefetching") for id in data["alone"]]


@pytest.mark.parametrize("path", [path for path in PAGES if path not in ("table", "grid_search", "pca")])
def test_nothing_else_changes_with_a_slider_that_is_taken_alone(path):
    app, tried = open_page(path), set()
    for tab in tab_ids(path):
        move(app, tab=tab)
        for id in set(alone(app)) & set(sliders(app)):
            before, slider = around_the_stage(app, id), sliders(app)[id]
            other = slider["stops"][slider["stops"].index(slider["value"]) - 1]
            assert around_the_stage(slide(app, id, other), id) == before, (tab, id)
            slide(app, id, "")
            tried.add(id)
    assert tried


def test_a_slider_is_not_alone_if_another_control_or_a_message_depends_on_it():
    assert alone(open_page("dbscan")) == ["eps"]
    assert "C" in alone(open_page("svm"))
    assert alone(open_page("svm", tab="code")) == alone(open_page("svm", tab="predict")) == []
    assert alone(open_page("svm", C="much")) == []
    assert "quantile" not in alone(open_page("mean_shift", bandwidth=1))


@pytest.mark.parametrize(("path", "id"), [("dbscan", "eps"), ("compare", "n_clusters"), ("svm", "C")])
def test_the_frames_that_come_unasked_are_those_of_the_topmost_slider(path, id):
    app = open_page(path)
    assert mounts(app, "prefetching")[0]["first"]["id"] == next(iter(sliders(app))) == id
