"""Every request here goes to a server that the test itself starts on loopback."""

import pytest
import requests

from lib.data.ratings import movielens, read_ratings
from lib.errors import UserError
from tests.ratings import grouplens


def test_the_fetched_zip_is_read_with_its_titles():
    with grouplens() as address:
        ratings = read_ratings(movielens.fetch(f"{address}/zip"), movielens.NAME)
    assert "Heat, The (1995)" in set(ratings.frame["item"])


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("missing", "error 404"),
        ("login", "not the MovieLens file"),
        ("silent", "did not send the file within 0.2 s"),
        ("trickle", "did not send the file within 0.2 s"),
    ],
)
def test_a_failure_names_its_cause(path, message):
    with grouplens() as address, pytest.raises(UserError, match=message):
        movielens.fetch(f"{address}/{path}", timeout=0.2 if "within" in message else 10)


def test_an_oversized_answer_is_refused(monkeypatch):
    monkeypatch.setattr(movielens, "MAX_BYTES", 100)
    with grouplens() as address, pytest.raises(UserError, match="not the MovieLens file"):
        movielens.fetch(f"{address}/zip")


def test_a_broken_connection_says_offline():
    with grouplens() as address, pytest.raises(UserError, match="may be offline"):
        movielens.fetch(f"{address}/hang-up")


def test_a_certificate_error_is_not_called_offline(monkeypatch):
    def get(url, **options):
        raise requests.exceptions.SSLError("certificate verify failed: self-signed certificate")

    monkeypatch.setattr(requests, "get", get)
    with pytest.raises(UserError, match="certificate") as caught:
        movielens.fetch("https://127.0.0.1/zip")
    assert "offline" not in str(caught.value)
