"""The sidebar's choice of table: a sample, the visitor's upload, or their drawing."""

from lib.analysis.form import Form
from lib.analysis.settings import Params
from lib.analysis.sources import DRAWING, Reading
from lib.data import samples
from lib.data.columns import with_kinds
from lib.data.drawing import Drawing
from lib.data.files import File
from lib.data.tables import ReadTable, read_table
from lib.i18n import N_, _
from lib.ui.frame import layout, link, picker
from lib.ui.frame.text import note
from lib.ui.tables import sketchpad


def _read(file: File, params: Params) -> ReadTable:
    reading = Form(params).read(Reading)
    table = picker.read(file, read_table, reading.options())
    return layout.current().compute(with_kinds, table, dict(reading.kind)) if reading.kind else table


TABLES = picker.Family(
    "table", _read, N_("Or upload a table"), N_("CSV, text or Excel, up to 50 MB. It is kept only for your visit.")
)


def choose() -> ReadTable | Drawing | None:
    """Draws the picker. Returns the user's own data, or None for a sample."""
    labels = {name: _(sample.label) for name, sample in samples.SAMPLES.items()}
    choice, table = picker.pick(TABLES, {DRAWING: _("Draw your own"), **labels})
    if table and layout.current().path != "table":
        _tell_doubts(table)
    return sketchpad.toolbar() if choice == DRAWING else table


def _tell_doubts(table: ReadTable) -> None:
    """What was ambiguous in the file bears on every result, so every page says it. `/table` has the choices."""
    sheet = [_("Sheet: {name}", name=table.sheet)] if len(table.sheets) > 1 else []
    with layout.current().places["data"]:
        for doubt in [*sheet, *table.notes[:1]]:
            note(doubt)
        if sheet or table.notes:
            link.to("table", _("Check how the file was read"))
