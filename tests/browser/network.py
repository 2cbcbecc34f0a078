"""A slow or broken network between the browser and our own server, both on loopback."""

import socket
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from queue import SimpleQueue


class Network(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), None)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.lead_to(server)
        self.delay = 0.0  # seconds, each way
        self.down = False
        self.sockets = []
        self.passing = threading.Event()
        self.passing.set()

    def lead_to(self, server):
        self.target = ("127.0.0.1", int(server.url.rsplit(":", 1)[1]))

    def finish_request(self, request, address):
        if self.down:
            return
        with suppress(OSError), socket.create_connection(self.target) as upstream:
            self.sockets += [request, upstream]
            threading.Thread(target=self.carry, args=[request, upstream], daemon=True).start()
            self.carry(upstream, request)

    def carry(self, source, sink):
        """Pass everything on, each part `delay` after it came."""
        parts = SimpleQueue()

        def receive():
            with suppress(OSError):
                while data := source.recv(2**16):
                    parts.put((time.monotonic() + self.delay, data))
            parts.put(None)

        threading.Thread(target=receive, daemon=True).start()
        with suppress(OSError):
            for due, data in iter(parts.get, None):
                time.sleep(max(0, due - time.monotonic()))
                self.passing.wait()
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)

    @contextmanager
    def held(self):
        """Nothing gets through until the block ends."""
        self.passing.clear()
        try:
            yield
        finally:
            self.passing.set()

    def cut(self):
        self.down = True
        for end in self.sockets:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


@contextmanager
def network_to(server):
    with Network(server) as network:
        threading.Thread(target=network.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield network
        finally:
            network.cut()
            network.shutdown()
