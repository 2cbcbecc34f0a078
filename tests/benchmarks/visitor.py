"""A visitor without a browser, who asks of the server what a browser would."""

import json
import time
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlencode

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
        self.messages = 0  # how many it has made
        self.outbox = []  # those that are not sent yet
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
        if "messages" not in self.mounts:
            return self._ask(BackMsg())
        return self.tell("open", screen={"path": self.path, "params": parse_qs(self.query), "files": {}})

    def tell(self, kind, lazily=False, **details):
        self.messages += 1
        self.outbox.append({**details, "kind": kind, "number": self.messages})
        if lazily:
            return Run()
        run = self._report("messages", {"visit": self.mounts["messages"][2]["id"], "messages": self.outbox})
        self.outbox = []
        return run

    def release(self, value):
        """Let go of the main slider at a stop whose frame has come. Where that is all, a browser asks for nothing."""
        data = self.mounts["prefetching"][2]
        return self.tell("type", data["first"]["id"] in data["alone"], id=data["first"]["id"], text=value)

    def _report(self, role, report):
        element, fragment, _data = self.mounts[role]
        request = BackMsg()
        request.rerun_script.fragment_id = fragment
        request.rerun_script.widget_states.widgets.add(id=element, json_value=json.dumps({"report": report}))
        return self._ask(request)

    def fetch_frames(self):
        """Ask for the frames of the main slider until there are no more."""
        have = []
        while "prefetching" in self.mounts:
            data = self.mounts["prefetching"][2]
            wish = {**data["first"], "screen": data["screen"], "have": have, "bytes": 0, "parts": [], "number": 1}
            self._report("prefetching", wish)
            reply = self.mounts["prefetching"][2]["reply"]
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
        request = BackMsg()
        widgets = request.rerun_script.widget_states.widgets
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
