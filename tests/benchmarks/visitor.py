"""A visitor without a browser, who asks of the server what a browser would."""

import json
import time
from dataclasses import dataclass, field
from urllib.parse import urlencode

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


@dataclass
class Run:
    """`first` gives the seconds after which each kind of element, and the stage's "picture", first came."""

    seconds: float = 0.0
    first: dict = field(default_factory=dict)


class Visitor:
    def __init__(self, server, path):
        self.path = path
        self.address = server.url.replace("http", "ws") + "/_stcore/stream"
        self.query = ""
        self.url = server.url
        self.mounts = {}  # by role: the element's id, its fragment's id and its data
        self.messages = 0  # how many it has sent
        self.uploader = self.session = None  # their ids

    def __enter__(self):
        self.connection = connect(self.address, subprotocols=["streamlit"], max_size=None, proxy=None)
        self.socket = self.connection.__enter__()
        return self

    def __exit__(self, *problem):
        self.connection.__exit__(*problem)

    def run(self, **params):
        """Run the page at this link, to its end."""
        self.query = urlencode(params, doseq=True)
        return self._ask(BackMsg())

    def release(self, value):
        """Let go of the main slider at a stop whose frame has come."""
        _element, _fragment, data = self.mounts["feeder"]
        self.messages += 1
        message = {"kind": "type", "id": data["first"]["id"], "row": data["first"]["row"], "text": value}
        post = {"session": self.mounts["keeper"][2]["session"], "messages": [message | {"number": self.messages}]}
        return self._report("feeder" if message["id"] in data["alone"] else "keeper", post)

    def _report(self, role, report):
        element, fragment, _data = self.mounts[role]
        request = BackMsg()
        request.rerun_script.fragment_id = fragment
        request.rerun_script.widget_states.widgets.add(id=element, json_value=json.dumps({"report": report}))
        return self._ask(request)

    def fetch_frames(self):
        """Ask for the frames of the main slider until there are no more."""
        have = []
        while "feeder" in self.mounts:
            data = self.mounts["feeder"][2]
            wish = {**data["first"], "screen": data["screen"], "have": have, "bytes": 0, "parts": [], "number": 1}
            self._report("feeder", wish)
            reply = self.mounts["feeder"][2]["reply"]
            have += reply["frames"]
            if reply["done"]:
                break
        return have

    def upload(self, file, **params):
        """Send a file at this link. Returns the call that runs the page on it. The server must not ask for XSRF."""
        self.run(**params)
        address = f"/_stcore/upload_file/{self.session}/1"
        with requests.Session() as direct:
            direct.trust_env = False
            direct.put(self.url + address, files={"file": (file.name, file.read_bytes())}).raise_for_status()
        element, _fragment, data = self.mounts["keeper"]
        hello = {"session": data["session"], "messages": [{"kind": "hello", "token": "", "number": 1}]}
        request = BackMsg()
        widgets = request.rerun_script.widget_states.widgets
        widgets.add(id=element, json_value=json.dumps({"report": hello}))
        widgets.add(id=self.uploader).file_uploader_state_value.uploaded_file_info.add(file_id="1", name=file.name)
        return lambda: self._ask(request)

    def _ask(self, request):
        request.rerun_script.page_name, request.rerun_script.query_string = self.path, self.query
        run, began = Run(), time.perf_counter()
        self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(self.socket.recv(timeout=180))
            run.seconds = time.perf_counter() - began
            run.first.setdefault(self._kind(message.delta), run.seconds)
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            self.session = message.new_session.initialize.session_id or self.session
            if message.HasField("script_finished") and message.script_finished in FINISHED:
                return run

    def _kind(self, delta):
        kind = delta.new_element.WhichOneof("type")
        if kind == "file_uploader":
            self.uploader = delta.new_element.file_uploader.id
        if kind != "bidi_component":
            return kind
        mount = delta.new_element.bidi_component
        data = json.loads(mount.json or mount.mixed.json)["mount"]
        self.mounts[data["role"]] = mount.id, delta.fragment_id, data
        return "picture" if data.get("name") == "body" else data["role"]
