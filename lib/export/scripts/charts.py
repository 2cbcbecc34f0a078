"""What a script needs for its chart. The function is copied into it."""

import json
from pathlib import Path

import altair as alt


def save_chart(chart: alt.Chart, path: Path) -> None:
    """Save as HTML. Altair alone would let a name in the data close the page's script and start its own."""

    class Escaping(json.JSONEncoder):
        def encode(self, value: object) -> str:
            return super().encode(value).replace("<", "\\u003c")

    chart.save(path, json_kwds={"cls": Escaping})
