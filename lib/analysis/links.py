"""Running a link without a server."""

from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd

from lib.analysis.addresses import address
from lib.analysis.catalogue import PAGES
from lib.analysis.definition import Analysis
from lib.analysis.form import Form
from lib.analysis.result import Finding, Origin, Result
from lib.analysis.settings import Params
from lib.data import columns, images, ratings
from lib.data.images.writing import plain_png
from lib.data.model import Table
from lib.errors import UserError
from lib.i18n import LANGUAGES, in_language, language


def run(link: str, data: Any = None) -> Result:
    """The result of a page with its settings, such as "/svm?C=10", on `data` or else on the link's sample.

    `data` is what `read_table`, `read_image` or `read_ratings` gives, or a DataFrame.
    """
    parts = urlsplit(link)
    path, params = parts.path.rstrip("/").rpartition("/")[2], parse_qs(parts.query, keep_blank_values=True)
    if path not in PAGES:
        raise UserError("There is no page “{path}”. The pages are {paths}.", path=path, paths=", ".join(PAGES))
    code = params.get("lang", [""])[-1].lower()
    given = _fitting(PAGES[path].analysis, data)
    code = code if code in LANGUAGES else language.get()
    result = in_language(code, _with_notices, path, params, given)
    # Tabs and rows are made later, when the link's language is no longer in force.
    tabs = {id: replace(tab, blocks=partial(in_language, code, tab.blocks)) for id, tab in result.tabs.items()}
    return replace(result, tabs=tabs, make_rows=result.make_rows and partial(in_language, code, result.make_rows))


def result_of(path: str, form: Form, data: Any, whole: bool = True) -> Result:
    """The result of a page, for the link that `form` reads. Unless it is to be `whole`, it may lack its slow part."""
    analysis = PAGES[path].analysis
    inputs, settings = analysis.read(form, data)
    result = analysis.analyse(inputs, settings, form.compute)
    return replace(result.whole() if whole else result, origin=Origin(path, form, data, inputs))


def _with_notices(path: str, params: Params, data: Any) -> Result:
    """The notices on bad values come first among the findings."""
    form = Form(params)
    result = result_of(path, form, data)
    notices = [Finding(notice, advice=True) for notice in form.notices.values()]
    taken = {name: values for name, values in params.items() if name not in form.notices}
    return replace(result, findings=[*notices, *result.findings], link=result.link or address(path, taken))


def _fitting(analysis: Analysis, data: Any) -> Any:
    """The data as the page takes it."""
    match analysis.family.data, data:
        case (_, None) | ("table", Table()) | ("image", images.Picture()) | ("ratings", ratings.Ratings()):
            return data
        case "table", pd.DataFrame():
            return columns.from_frame(data, "table")
        case "image", np.ndarray():
            return images.read_picture(plain_png(data), "image")
        case "ratings", pd.DataFrame() | Table():
            frame = data.written if isinstance(data, Table) else data
            return ratings.read_ratings(frame.to_csv(index=False).encode(), "ratings.csv")
    raise UserError(
        "This page cannot take a {type}. Read the file with read_table, read_image or read_ratings first.",
        type=type(data).__name__,
    )
