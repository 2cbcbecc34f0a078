"""Runs a page without a browser."""

import base64
import html
import json
import re
from urllib.parse import parse_qs

import pyarrow as pa
import streamlit as st
from streamlit.testing.v1 import AppTest

from tests.shared import ROOT


def open_page(path, file=None, **params):
    """The page at this link. `file` is a path, or (name, bytes), to upload there."""
    st.set_option("client.showErrorDetails", "full")
    app = AppTest.from_file(str(ROOT / "streamlit_app.py"), default_timeout=180)
    if path != "home":
        app.switch_page(f"pages/{path}.py")
    app.query_params.update({name: value if isinstance(value, list) else str(value) for name, value in params.items()})
    checked(app.run())
    return upload(app, file) if file else app


def upload(app, file, nth=0, where="sidebar"):
    name, data = file if isinstance(file, tuple) else (file.name, file.read_bytes())
    return checked(getattr(app, where).file_uploader[nth].set_value((name, data, "application/octet-stream")).run())


def mounts(app, role):
    """The data of the browser component's mounts in this role."""
    found = (json.loads(element.proto.json or element.proto.mixed.json) for element in app.get("bidi_component"))
    return [data for data in found if data["role"] == role]


def tell(app, kind, **details):
    """Send a message as the browser would."""
    keeper = mounts(app, "keeper")[0]
    message = {**details, "kind": kind, "number": keeper["acknowledged"] + 1}
    app.session_state["keeper"] = {"report": {"session": keeper["session"], "messages": [message]}}
    return checked(app.run())


def checked(app):
    """The app after the browser has answered what the server asked of it. Fails on an exception."""
    assert not app.exception, app.exception[0].value + "\n" + "\n".join(app.exception[0].stack_trace[-3:])
    keeper = mounts(app, "keeper")[0]
    if keeper["redirect"]:
        app.query_params = parse_qs(keeper["redirect"]["query"], keep_blank_values=True)
        return checked(app.run())
    return tell(app, "hello", token="") if keeper["asked"] else app


def by_menu(app, path):
    app.query_params = {}
    return checked(app.switch_page(f"pages/{path}.py").run())


def downloaded(app, label):
    """The file that a download button gives."""
    file = mounts(checked(button(app, label).click().run()), "download")[0]
    tell(app, "saved", id=file["id"])
    return base64.b64decode(file["base64"])


def unescaped(markdown):
    return re.sub(r"\\(\W|_)", r"\1", markdown).replace("\u2060", "")


def scores(app):
    return {unescaped(metric.label): metric.value for metric in app.metric}


def words(app):
    """All the text of the page, tables included."""
    kinds = (app.markdown, app.caption, app.warning, app.error, app.info, app.subheader)
    text = [unescaped(element.value) for kind in kinds for element in kind]
    text += [
        html.unescape(re.sub(r"(<[^>]+>)+", " ", element.proto.body))
        for element in app.get("html")
        if not element.proto.body.startswith("<style")
    ]
    return " ".join(text)


def charts(app):
    return app.get("vega_lite_chart")


def chart_data(app, name):
    """The first data set of this name on the page."""
    found = next(data for chart in charts(app) for data in chart.proto.datasets if data.name == name)
    return pa.ipc.open_stream(found.data.data).read_pandas()


def button(app, label):
    return next(button for button in app.button if unescaped(button.label) == label)


def move(app, **params):
    """Change the link within the same visit."""
    app.session_state["replaced-links"] = []
    app.query_params.update({name: value if isinstance(value, list) else str(value) for name, value in params.items()})
    return checked(app.run())


def param(app, name):
    value = app.query_params.get(name)
    return value[0] if isinstance(value, list) else value
