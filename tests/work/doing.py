"""Short ways to make work for the tests."""

from urllib.parse import parse_qs

from lib.data.files import File
from lib.work import actions as do
from lib.work.change import begin, change

SHOP, NEWER_SHOP, OTHER = File.of("shop.csv", b"1"), File.of("shop.csv", b"2"), File.of("other.csv", b"3")


def link(text):
    path, _mark, query = text.partition("?")
    return path, parse_qs(query, keep_blank_values=True)


def at(text, *actions):
    return after(begin(*link(text)), *actions)


def after(work, *actions):
    for action in actions:
        work = change(work, action)
    return work


def go(text):
    return do.Go(*link(text))


def put(**changes):
    return do.Set(changes)


def upload(file, role="table"):
    return do.UseFile(role, file.digest)


def shows(work, text):
    return (work.path, work.params) == link(text)
