from lib import run
from lib.charts.thumbnails import thumbnail


def test_a_thumbnail_has_no_data_for_the_texts_that_it_leaves_out():
    figure = run("/kmeans").figures[0]
    assert set(figure.data) - set(thumbnail(figure).data) == {"labels"}
