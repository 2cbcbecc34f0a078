"""Results as one HTML file that opens offline and prints well."""

from collections.abc import Sequence

from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.analysis.result import Result
from lib.errors import UserError
from lib.export.report import document
from lib.export.report.exhibit import Exhibit, origin_of
from lib.i18n import in_language


def report(
    *results: Result,
    title: str = "",
    author: str = "",
    notes: str = "",
    live: bool = False,
    tabs: Sequence[str] | None = None,
) -> str:
    """A self-contained HTML page on results from `run`, in the language of the first.

    With `live`, each result's main slider works in the page. `tabs` are the ids of the tabs to show.
    """
    if not results or not all(isinstance(result, Result) and result.origin for result in results):
        raise UserError("A report needs one or more results from run, each as an argument of its own.")
    code = origin_of(results[0]).language
    if unknown := [id for id in tabs or () if not any(id in result.tabs for result in results)]:
        raise UserError("None of these results has a tab “{id}”.", id=unknown[0])

    def write() -> str:
        exhibits = [Exhibit.of(_in_language(result, code), live=live, tabs=tabs) for result in results]
        return document.write(document.Cover(title, author, notes), exhibits)

    return in_language(code, write)


def _in_language(result: Result, code: str) -> Result:
    """A result's texts are fixed when it is made, so one in another language is made again."""
    origin = origin_of(result)
    if origin.language == code:
        return result
    return result_of(origin.path, Form(origin.form.params, names=origin.form.names), origin.data)
