"""Runs a page as the library does, and reads its result."""

from functools import cache, lru_cache
from urllib.parse import urlencode

import pyarrow as pa

from lib import read_table, run
from lib.analysis.blocks import Buttons, Table, Text, flattened
from lib.analysis.catalogue import PAGES
from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.charts.base import Figure
from lib.i18n import language


def link(path, **params):
    return f"/{path}?{urlencode(params, doseq=True)}"


def result_of(path, data=None, /, **params):
    return run(link(path, **params), data)


@cache
def default_result(path):
    """A page as it first opens. Tests share it, so one that patches the library must not use it."""
    return run(f"/{path}")


def unfinished(path, data=None):
    """The result as a page first shows it, before its slow part is done."""
    analysis = PAGES[path].analysis
    return analysis.analyse(*analysis.read(Form({}), data), Compute())


def uploaded(file):
    name, data = file
    return read_table(data, name)


@lru_cache(maxsize=4)
def _made(make_blocks, code):
    """A test often reads several parts of one tab, which may take seconds to make."""
    return list(flattened(make_blocks()))


def blocks(result, kind, tab="picture"):
    return [block for block in _made(result.tabs[tab].blocks, language.get()) if isinstance(block, kind)]


def tables(result, tab="picture"):
    return blocks(result, Table, tab)


def cures(result, tab="picture"):
    return [cure for buttons in blocks(result, Buttons, tab) for cure in buttons.cures]


def said(result, tab=None):
    """The text of the findings, or of a tab's sentences and notes."""
    return " ".join(part.text for part in (blocks(result, Text, tab) if tab else result.findings))


def chart_data(result, name, tab="picture"):
    """The tab's first data set of this name."""
    return next(pa.table(one.data[name]).to_pandas() for one in blocks(result, Figure, tab) if name in one.data)


def legend(result):
    return [key.label for key in result.figures[0].legend]
