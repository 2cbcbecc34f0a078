"""A visitor without a browser. Settings live in the link, so a new link is a moved slider."""

import time
from dataclasses import dataclass, field
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


@dataclass
class Run:
    """`first` gives the seconds after which each kind of element first came."""

    seconds: float = 0.0
    first: dict = field(default_factory=dict)


class Visitor:
    def __init__(self, server, path):
        self.path = path
        self.address = server.url.replace("http", "ws") + "/_stcore/stream"

    def __enter__(self):
        self.connection = connect(self.address, subprotocols=["streamlit"], max_size=None, proxy=None)
        self.socket = self.connection.__enter__()
        return self

    def __exit__(self, *problem):
        self.connection.__exit__(*problem)

    def run(self, **params):
        """Run the page at this link, to its end."""
        request, run = BackMsg(), Run()
        request.rerun_script.page_name, request.rerun_script.query_string = self.path, urlencode(params)
        began = time.perf_counter()
        self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(self.socket.recv(timeout=180))
            run.seconds = time.perf_counter() - began
            run.first.setdefault(message.delta.new_element.WhichOneof("type"), run.seconds)
            if message.HasField("script_finished") and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return run
