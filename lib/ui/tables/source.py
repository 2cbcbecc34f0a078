"""The sidebar's choice of table: a sample, the visitor's upload, or their drawing. And a file of test rows."""

from typing import Any

from lib.analysis import logs, own_data
from lib.analysis.assumptions import Undecided
from lib.analysis.blocks import Cure
from lib.analysis.catalogue import PAGES
from lib.analysis.settings import declared
from lib.analysis.sources import DRAWING, ReadingOptions
from lib.data import samples
from lib.data.drawing import Drawing
from lib.data.tables import ReadTable
from lib.i18n import N_, _
from lib.ui.runtime import session
from lib.ui.shell import layout, page, picker, widgets
from lib.ui.tables import reading, shaping, sketchpad
from lib.ui.text import note
from lib.work.actions import Set
from lib.work.state import last

LONG_LOG_ROWS = 100_000


def choose() -> ReadTable | Drawing | None:
    """Draws the picker. Returns the user's own data, or None for a sample."""
    labels = {DRAWING: _("Draw your own"), **{name: _(sample.label) for name, sample in samples.SAMPLES.items()}}
    formats = _("CSV, text, Excel, ARFF, SPSS, Stata or Parquet, up to 50 MB. It is kept only for your visit.")
    choice, table = picker.pick(_("Or upload a table"), formats, labels)
    if table:
        with layout.current().places["data"]:
            if session.work().path != "table":
                _name_the_reading(table)
            _offer_summary(table)
    if choice != DRAWING and session.work().path != "table":
        with layout.current().places["data"]:
            shaping.offer_link(choice)
    if table:
        _ask_what_to_cluster(table)
    return sketchpad.toolbar() if choice == DRAWING else table


def with_test_file(data: Any) -> Any:
    """The page's data, paired with the test file if the link asks for one."""
    form, files = picker.opened(session.work().screen)
    if own_data.wants_test_file(data, form):
        with layout.current().places["data"], page.section():
            why = _("A table with the same columns, the target included.")
            picker.companion(own_data.TEST_ROWS, _("Test file"), why)
            return own_data.with_test_file(data, form, files)
    return data


def _name_the_reading(table: ReadTable) -> None:
    """The sheet and an unusual encoding. Doubts stand among the page's findings, and `/table` has the choices."""
    if len(table.sheets) > 1:
        note(_("Sheet: {name}", name=table.sheet))
    if table.encoding not in (None, "utf_8") or "encoding" in session.work().params:
        reading.control("encoding", table)
    if len(table.sheets) > 1 or table.notes:
        widgets.link("table", _("Check how the file was read"))


def _ask_what_to_cluster(table: ReadTable) -> None:
    """Clustering the lines of a long log takes seconds, and is seldom what is wanted."""
    work = session.work()
    if len(table.frame) < LONG_LOG_ROWS or "per" in work.params or PAGES[work.path].analysis.family.id != "clustering":
        return
    if (offer := logs.summarising(table)) and offer.cure:
        lines = Cure(_("Cluster the lines as they are"), {"per": ""})
        raise Undecided(N_("{repeats} What should be clustered?"), repeats=offer.text).offering([offer.cure, lines])


def _offer_summary(table: ReadTable) -> None:
    """The way back to the log. The strip has it too, but only where the page has a result."""
    setting, chosen = declared(ReadingOptions)["per"], last(session.work().params, "per")
    if chosen in table.kinds:
        labels = {"": _("Line of the file"), chosen: chosen}
        widgets.select(_(setting.label), labels, chosen, lambda by: Set({"per": by}), help=_(setting.help))
