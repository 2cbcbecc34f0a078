"""How a script loads its table."""

from collections.abc import Mapping
from typing import Any

from lib.data.model import Kind
from lib.export.scripts.writing import Remark
from lib.formats import joined
from lib.i18n import _


def loading(kinds: Mapping[str, Kind], *notes: object) -> dict[str, Any]:
    """What templates/table.py is given. `notes` say how its rows came about."""
    texts = [name for name, kind in kinds.items() if kind == Kind.CATEGORY]
    times = Kind.TIME in kinds.values() and _("Times of day are given in hours.")
    dates = Kind.DATE in kinds.values() and _("Dates are given in days since the start of 1970.")
    return {"columns": list(kinds), "texts": texts, "remark": Remark(joined(*notes, times, dates)), "shaping": None}
