"""A figure as a thumbnail, for the home page."""

from dataclasses import replace
from typing import Any

from lib.charts.base import Figure

HEIGHT = 130


def _bare(spec: Any) -> Any:
    """The same spec without axes, legends, tooltips or text."""
    if isinstance(spec, list):
        return [
            _bare(part) for part in spec if not (isinstance(part, dict) and part.get("mark", {}).get("type") == "text")
        ]
    if not isinstance(spec, dict):
        return spec
    kept = {
        key: value if key in ("scale", "transform", "params") else _bare(value)
        for key, value in spec.items()
        if key not in ("tooltip", "title")
    }
    return {**kept, "axis": None, "legend": None} if "field" in spec and "type" in spec else kept


def thumbnail(figure: Figure) -> Figure:
    spec = {**_bare(figure.spec), "height": HEIGHT, "usermeta": {"still": True}}
    data = {name: rows for name, rows in figure.data.items() if f"'{name}'" in str(spec)}  # The texts have gone.
    return replace(figure, spec=spec, data=data, legend=(), gestures={})
