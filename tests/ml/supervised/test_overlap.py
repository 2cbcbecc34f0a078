"""A test file or a chosen random split that flatters the model is said to."""

import re

import numpy as np
import pandas as pd
import pytest

from lib import run
from lib.data.columns import from_frame
from lib.data.paired import with_test_rows
from lib.ml.supervised import estimates, folds
from tests.analysis.reading import result_of, said
from tests.ml.supervised.test_splitting import misleading

FLATTERED = re.compile("the scores (may )?look (better|too good)")


def with_file(train, test):
    data = with_test_rows(*(from_frame(frame.reset_index(drop=True), "made") for frame in (train, test)))
    return run("/svm?split=file&target=outcome", data)


def separate(rows, seed):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(rows, 4))).add_prefix("m").assign(outcome=rng.choice(["won", "lost"], rows))


def test_a_test_file_that_repeats_training_rows():
    train = separate(200, 0)
    result = with_file(train, pd.concat([train[:30], separate(20, 1)]))
    [finding] = [finding for finding in result.findings if "the scores look too good" in finding.text]
    assert finding.advice and "repeat a training row: 30 of 50" in finding.text
    assert "200 of 200" in said(with_file(train, train))


def test_a_stray_copy_is_counted_without_alarm():
    train = separate(200, 0)
    text = said(with_file(train, pd.concat([train[:1], separate(49, 1)])))
    assert "1 of 50" in text and not FLATTERED.search(text)


def test_a_test_file_that_repeats_people():
    visits = misleading("groups", 0)
    assert "“patient_id” also occurs in the training rows: 60 of 60" in said(
        with_file(visits.drop(visits.index[::5]), visits[::5])
    )
    assert "“patient_id” also occurs in the training rows: 60 of 60" in said(with_file(visits[1::5], visits[::5]))
    assert "training row:" not in said(with_file(visits[:200], visits[200:]))


@pytest.mark.parametrize("seed", range(5))
def test_two_files_that_each_number_their_rows_share_nobody(seed):
    files = (separate(rows, seed + rows).assign(id=range(1, rows + 1)) for rows in (200, 50))
    assert "training row:" not in said(with_file(*files))


@pytest.mark.parametrize(
    ("kind", "cause"), [("groups", "“patient_id” also occurs"), ("copies", "repeat a"), ("drift", "by “date”")]
)
def test_a_chosen_random_split_says_that_it_flatters_and_the_cure_cures(kind, cause):
    frame = misleading(kind, 0)
    flattered = run("/svm?split=random", frame)
    [finding] = [finding for finding in flattered.findings if FLATTERED.search(finding.text)]
    cured = result_of("svm", frame, **finding.cure.changes)
    assert cause in finding.text and not FLATTERED.search(said(cured))
    assert flattered.scores["accuracy"] > cured.scores["accuracy"] + 0.2


def test_a_random_split_of_separate_rows_is_left_in_peace():
    assert not FLATTERED.search(said(run("/svm?split=random", separate(200, 0))))
    assert not FLATTERED.search(said(run("/svm?data=iris&split=random")))


@pytest.mark.parametrize("dates", ["kept", "dropped", "unreadable"])
def test_folds_follow_date_order_with_a_test_file(dates):
    frame = misleading("drift", 0)
    test = {"kept": frame, "dropped": frame.drop(columns="date"), "unreadable": frame.assign(date="soon")}[dates]
    problem = with_file(frame[:240], test[240:]).model.inputs.problem
    found = folds.of(problem, 5)
    assert len(found) == 5 and all(inside.max() < outside.min() for inside, outside in found)
    blocks = estimates.blocks_of(problem)
    assert blocks.max() == 7 if dates == "kept" else blocks is None
