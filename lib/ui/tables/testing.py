"""The sidebar's second uploader, for a file of test rows."""

from typing import Any

from lib.data.files import File
from lib.data.model import Table
from lib.data.paired import with_test_rows
from lib.data.tables.new_rows import read_like
from lib.i18n import _
from lib.ui.frame import layout, link, page, picker
from lib.ui.frame.text import note
from lib.ui.runtime import session


def with_test_file(data: Any) -> Any:
    """The page's data, paired with the test file if the link asks for one. That file belongs to the table's name."""
    if not isinstance(data, Table) or link.everything().get("split", [""])[-1].lower() != "file":
        return data
    visit = session.current().visit

    def take(file: File) -> None:
        visit.files["test rows"], visit.topic("files")["tested for"] = file, data.name

    with layout.current().places["data"], page.section():
        picker.uploader("test-rows", _("Test file"), _("A table with the same columns, the target included."), take)
        if "test rows" in visit.files and visit.topic("files").get("tested for") == data.name:
            note(_("Your file: {name}", name=visit.files["test rows"].name))
            return with_test_rows(data, picker.read(visit.files["test rows"], read_like, data))
    return data
