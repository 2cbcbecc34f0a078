"""The memory of a server and its workers together."""

import threading
from contextlib import contextmanager


def megabytes(server):
    """Pages that processes share count once (PSS); and the plain sum, which counts them for each (RSS)."""
    return server.total(lambda p: p.memory_full_info().pss) / 1e6, server.total(lambda p: p.memory_info().rss) / 1e6


@contextmanager
def watched(server, every=0.25):
    """A list that fills with readings of `megabytes`."""
    readings, done = [], threading.Event()

    def watch():
        while not done.wait(every):
            readings.append(megabytes(server))

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield readings
    finally:
        done.set()
        thread.join()


def peak(readings):
    return "peak {:.0f} MB ({:.0f} MB as a sum of RSS)".format(*map(max, zip(*readings, strict=True)))
