"""The one browser component. Each mount has a role, which is a function of `browser/main.js`."""

import hashlib
import os
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from lib.export import notices

FOLDER = Path(__file__).with_name("browser")
# Every mount sends this, so the real code is a module that the browser fetches once.
# All mounts wait on one import. Separate imports can end in any order, and old data would then replace new.
LOADER = """const main = import(new URL("{address}/main.js", location.href));
export default async mount => (await main).default(mount);"""
BUNDLER = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"
KEPT_VEGA = Path(__file__).with_name("__pycache__") / f"vega-{version('vl-convert-python')}.js"

_bundling = threading.Lock()


def serve(name: str, folder: Path) -> str:
    """Serve a folder's files. Returns their address, which changes with their contents since browsers cache them."""
    contents = b"".join(file.read_bytes() for file in sorted(folder.glob("*.*")))
    return f"component/{declare_component(f'{name}-{hashlib.sha256(contents).hexdigest()[:12]}', folder).name}"


@cache
def _loader() -> str:
    return LOADER.format(address=serve("stage", FOLDER))


def _vega_script() -> bytes:
    """Bundling takes two seconds, so the script is kept for the next start if its folder can be written."""
    with suppress(OSError):
        return KEPT_VEGA.read_bytes()
    # In a process of its own, since the bundler takes a hundred megabytes that it never gives back.
    script = subprocess.check_output([sys.executable, "-c", BUNDLER])
    with suppress(OSError):
        KEPT_VEGA.parent.mkdir(exist_ok=True)
        draft = KEPT_VEGA.with_suffix(f".{os.getpid()}")  # Another server must not read half of it.
        draft.write_bytes(script)
        draft.replace(KEPT_VEGA)
    return script


@cache
def _write_vega() -> TemporaryDirectory[str]:
    folder = TemporaryDirectory(prefix="fitscope-")
    Path(folder.name, "vega.js").write_bytes(notices.VEGA_COMMENT.encode() + _vega_script())
    return folder


def bundle_vega() -> Path:
    """The folder that holds Vega, Vega-Lite and vega-embed as one script."""
    with _bundling:
        if not Path(_write_vega().name, "vega.js").exists():  # The temporary folder has been cleaned.
            _write_vega.cache_clear()
        return Path(_write_vega().name)


@cache
def _vega_in(folder: Path) -> str:
    return f"{serve('vega', folder)}/vega.js"


def vega() -> str:
    """The address of that script. No other host is ever asked for it."""
    return _vega_in(bundle_vega())


def mount(role: str, data: dict[str, Any], key: str) -> None:
    """Draw the component. What it reports is in `st.session_state[key]["report"]` from the next run on."""
    component = st.components.v2.component("stage", js=_loader(), isolate_styles=False)
    # Under one key, since Streamlit examines each value to see whether it is a table.
    component(data={"mount": {"role": role, **data}}, key=key, on_report_change=lambda: None)


def report(key: str) -> Any:
    """What a mount last reported, or None."""
    return (st.session_state.get(key) or {}).get("report")
