"""Runs a page without a browser."""

import base64
import html
import json
import re
import zlib
from functools import cache
from unittest.mock import patch
from urllib.parse import parse_qs

import pandas as pd
import streamlit as st
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.runtime.pages_manager import PagesManager
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.testing.v1 import AppTest, app_test, local_script_runner

from lib.analysis.settings import changed
from tests.analysis.reading import default_result
from tests.shared import ROOT


class KeptPagesManager(PagesManager):
    """AppTest resets this class before each run. The real one then remembers the router, as it does on a server."""


def wait_for_run(runner, timeout, poll=local_script_runner.require_widgets_deltas):
    """AppTest would look a thousand times a second."""
    runner._script_thread.join(timeout)
    if not runner.script_stopped():
        poll(runner, timeout=0)  # It stops the run and raises.


app_test.PagesManager = KeptPagesManager
local_script_runner.require_widgets_deltas = wait_for_run
# As on a server, each script is compiled once.
local_script_runner.ScriptCache = cache(ScriptCache)


def open_page(path, file=None, **params):
    """The page at this link. `file` is a path, or (name, bytes), to upload there."""
    st.set_option("client.showErrorDetails", "full")
    PagesManager.uses_pages_directory = None  # The first run is that of a fresh server.
    app = AppTest.from_file(str(ROOT / "streamlit_app.py"), default_timeout=180)
    if path != "home":
        app.switch_page(f"pages/{path}.py")
    app.query_params.update({name: value if isinstance(value, list) else str(value) for name, value in params.items()})
    # Each AppTest would read the metadata of every installed package. Our one component is not found that way.
    with patch.object(BidiComponentManager, "discover_and_register_components"):
        checked(app.run())
    return upload(app, file) if file else app


def upload(app, file, nth=0, where="sidebar"):
    name, data = file if isinstance(file, tuple) else (file.name, file.read_bytes())
    return checked(getattr(app, where).file_uploader[nth].set_value((name, data, "application/octet-stream")).run())


def mounts(app, role):
    """The data of the browser component's mounts in this role."""
    found = (
        json.loads(element.proto.json or element.proto.mixed.json)["mount"] for element in app.get("bidi_component")
    )
    return [data for data in found if data["role"] == role]


def tell(app, kind, **details):
    """Send a message as the browser would."""
    tab = mounts(app, "messages")[0]
    return report(app, messages=[{**details, "kind": kind, "number": tab["heard"] + 1}])


def report(app, **parts):
    app.session_state["messages"] = {"report": {"visit": mounts(app, "messages")[0]["id"], **parts}}
    return checked(app.run())


def hello(app, tab=None, written=None, token=None):
    """Hand the server what a browser has stored."""
    return report(app, hello={"tab": tab, "written": written or {}, "screen": None, "heard": 0}, token=token)


def checked(app):
    """The app after the browser has answered what the server asked of it. Fails on an exception."""
    assert not app.exception, app.exception[0].value + "\n" + "\n".join(app.exception[0].stack_trace[-3:])
    tab = mounts(app, "messages")[0]
    app.query_params = parse_qs(tab["address"].partition("?")[2], keep_blank_values=True)
    if tab["astray"]:
        return checked(app.switch_page(f"pages/{tab['screen']['path']}.py").run())
    return hello(app) if tab["needs_greeting"] else app


def work(app):
    return app.session_state["visit"].work


def by_menu(app, path):
    return follow(app, path)


def follow(app, path, params=None):
    return tell(app, "go", screen={"path": path, "params": params or {}, "files": {}})


def follow_link(app, label):
    link = next(one.proto for one in app.get("page_link") if unescaped(one.proto.label) == label)
    return follow(app, link.page or "home", parse_qs(link.query_string, keep_blank_values=True))


def write(app, label, text, nth=0):
    """Type in one of the boxes that the browser stores."""
    box = [data for data in mounts(app, "textBox") if data["label"] == label][nth]
    return tell(app, "write", key=box["key"], value=text)


def downloaded(app, label):
    """The file that a download button gives."""
    data = b""
    checked(button(app, label).click().run())
    while pieces := mounts(app, "download"):
        data += base64.b64decode(pieces[0]["base64"])
        tell(app, "saved", id=pieces[0]["id"], bytes=len(data))
    assert data, words(app)
    return data


def unescaped(markdown):
    return re.sub(r"\\(\W|_)", r"\1", markdown).replace("\u2060", "")


def panels(app):
    return [*mounts(app, "screen"), *mounts(app, "still")]


def markup(app):
    return "".join(data["panel"]["html"] for data in panels(app))


def scores(app):
    """The text of each score, by its label."""
    found = re.findall(r"<dt>(.*?)</dt><dd><b>(.*?)</b>", markup(app))
    return {html.unescape(label): html.unescape(value) for label, value in found}


def words(app):
    """All the text of the page, tables included."""
    kinds = (app.markdown, app.caption, app.warning, app.error, app.info, app.subheader)
    text = [unescaped(element.value) for kind in kinds for element in kind]
    return " ".join([*text, html.unescape(re.sub(r"(<[^>]+>)+", " ", markup(app)))])


def charts(app):
    """Each chart's spec and data sets."""

    def part(data, name):
        return json.loads(zlib.decompress(base64.b64decode(data["parts"][name])))

    return [
        figure | {"spec": part(data, figure["spec"]), "data": {k: part(data, v) for k, v in figure["data"].items()}}
        for data in panels(app)
        for figure in data["panel"]["figures"]
    ]


def chart_data(app, name):
    """The first data set of this name on the page."""
    return pd.DataFrame(next(chart["data"][name] for chart in charts(app) if name in chart["data"]))


def sliders(app):
    """The data of each slider, by the id of its setting."""
    return {data["id"]: data for data in mounts(app, "slider")}


def slide(app, id, value):
    """Let go of a slider at this value, or type it in the slider's box."""
    return tell(app, "type", id=id, text=str(value))


def button(app, label):
    return next(button for button in app.button if unescaped(button.label) == label)


def press(app, label):
    """Press a button, be it Streamlit's or the stage's."""
    for changes, text in re.findall(r'<button data-changes="(.*?)".*?>(.*?)</button>', markup(app)):
        if html.unescape(text) == label:
            return tell(app, "set", changes=json.loads(html.unescape(changes)))
    return checked(button(app, label).click().run())


def move(app, **params):
    """Change the link within the same visit. None removes a parameter."""
    screen = work(app).screen
    return tell(app, "open", screen={"path": screen.path, "params": changed(screen.params, params), "files": {}})


def param(app, name):
    value = app.query_params.get(name)
    return value[0] if isinstance(value, list) else value


def tab_ids(path):
    tabs = list(default_result(path).tabs) if path != "home" else ["picture"]
    return [*tabs, "learn", "code"] if len(tabs) > 1 else tabs
