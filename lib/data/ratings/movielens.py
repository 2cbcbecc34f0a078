"""Fetch MovieLens from its makers. Its terms do not let it be bundled under another licence."""

import time

import requests

from lib.errors import UserError
from lib.i18n import N_, Message

NAME = "ml-latest-small.zip"
URL = f"https://files.grouplens.org/datasets/movielens/{NAME}"
TIMEOUT_SECONDS = 15
# The file has 1 MB.
MAX_BYTES = 10 * 2**20
# What each kind of failure means. The most general kind comes last.
CAUSES = {
    requests.Timeout: N_("The GroupLens website did not send the file within {seconds} s."),
    requests.HTTPError: N_("The GroupLens website answered with error {status}."),
    requests.exceptions.SSLError: N_(
        "The GroupLens website's security certificate could not be verified. It may have expired, or a proxy or this "
        "computer's clock may be the cause."
    ),
    requests.RequestException: N_("The GroupLens website could not be reached. This computer may be offline."),
}


def fetch(url: str, timeout: float = TIMEOUT_SECONDS) -> bytes:
    """The zip at `url`. Gives up on a server that is silent or still sending after `timeout` seconds."""
    try:
        data = _download(url, timeout)
    except requests.RequestException as error:
        text = next(text for kind, text in CAUSES.items() if isinstance(error, kind))
        raise _failed(Message(text, seconds=timeout, status=getattr(error.response, "status_code", ""))) from error
    if len(data) > MAX_BYTES or not data.startswith(b"PK"):
        raise _failed(Message("What came back is not the MovieLens file. Your network may need you to log in first."))
    return data


def _failed(cause: Message) -> UserError:
    return UserError("{cause} Try again, or download {url} yourself and upload it.", cause=cause, url=URL)


def _download(url: str, timeout: float) -> bytes:
    """The answer, cut off just past MAX_BYTES."""
    deadline, data = time.monotonic() + timeout, bytearray()
    with requests.get(url, timeout=timeout, stream=True) as response:
        response.raise_for_status()
        for chunk in response.iter_content(4096):
            data += chunk
            if time.monotonic() > deadline:
                raise requests.Timeout
            if len(data) > MAX_BYTES:
                break
    return bytes(data)
