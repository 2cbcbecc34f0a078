"""The one browser component. Each mount has a role, which is a function of `browser/main.js`."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

FOLDER = Path(__file__).with_name("browser")
# Every mount sends this, so the real code is a module that the browser fetches once.
LOADER = """export default async mount =>
    (await import(new URL("{address}/main.js", location.href))).default(mount);"""


def serve(name: str, folder: Path) -> str:
    """Serve a folder's files. Returns their address, which changes with their contents since browsers cache them."""
    contents = b"".join(file.read_bytes() for file in sorted(folder.glob("*.*")))
    return f"component/{declare_component(f'{name}-{hashlib.sha256(contents).hexdigest()[:12]}', folder).name}"


@cache
def _loader() -> str:
    return LOADER.format(address=serve("stage", FOLDER))


def mount(role: str, data: dict[str, Any], key: str) -> None:
    """Draw the component. What it reports is in `st.session_state[key]["report"]` from the next run on."""
    component = st.components.v2.component("stage", js=_loader(), isolate_styles=False)
    component(data={"role": role, **data}, key=key, on_report_change=lambda: None)


def report(key: str) -> Any:
    """What a mount last reported, or None."""
    return (st.session_state.get(key) or {}).get("report")
