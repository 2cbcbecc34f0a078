"""Made-up ratings files, and a stand-in for GroupLens on loopback."""

import io
import json
import threading
import zipfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd

from lib.data import rating_samples

AWKWARD_USERS = ['**bold** "A" \\', "owner's {x}", "=1+1", "NA", "007", "张三", "constructor"]
AWKWARD_ITEMS = ["a.b [c]", "@SUM(A1)", '"""', "None", "1e3", "<b>:red[x]</b>", "$x$", "5:item"]


def awkward_json():
    """The tiny sample under names that Markdown, Vega, pandas or Python would like to interpret."""
    frame = rating_samples.tiny()
    users = dict(zip(frame["user"].unique(), AWKWARD_USERS, strict=True))
    items = dict(zip(frame["item"].unique(), AWKWARD_ITEMS, strict=True))
    nested = {users[user]: {} for user in users}
    for user, item, rating in frame.itertuples(index=False):
        nested[users[user]][items[item]] = rating
    return json.dumps(nested).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


MOVIELENS = zipped(
    {
        "ml/README.txt": "Made up for tests.",
        "ml/links.csv": "movieId,imdbId,tmdbId\n1,0114709,862\n",
        "ml/tags.csv": "userId,movieId,tag,timestamp\n2,1,funny,1445714994\n",
        "ml/movies.csv": 'movieId,title,genres\n1,Up (2009),Comedy\n2,"Heat, The (1995)",Crime|Drama\n',
        "ml/ratings.csv": "userId,movieId,rating,timestamp\n1,1,4.0,964982703\n2,1,4.5,964981247\n2,2,3.0,964982224\n",
    }
)


@contextmanager
def grouplens():
    """Yields the server's address. The path of a request says how it behaves."""
    done = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/silent":
                done.wait()
            if self.path in ("/silent", "/hang-up"):
                return
            self.send_response(404 if self.path == "/missing" else 200)
            self.end_headers()
            with suppress(ConnectionError):
                while self.path == "/trickle" and not done.wait(0.02):
                    self.wfile.write(b"PK" * 4096)
                self.wfile.write(MOVIELENS if self.path == "/zip" else b"<html>Please log in</html>")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            done.set()
            server.shutdown()


def purchases():
    """A shop's log: the first 60 of the sample's viewers buy the films that they like, on one day after another."""
    frame = rating_samples.tastes().query("rating >= 3 and user < '061'").sample(frac=1, random_state=0)
    return pd.DataFrame(
        {
            "customer": frame["user"].to_numpy(),
            "product": frame["item"].to_numpy(),
            "quantity": frame["rating"].to_numpy(int) - 2,
            "date": pd.date_range("2020-01-01", periods=len(frame)),
        }
    )
