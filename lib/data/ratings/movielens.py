"""Fetch MovieLens from its makers. Its terms do not let it be bundled under another licence."""

import time

import requests

from lib.errors import UserError

NAME = "ml-latest-small.zip"
URL = f"https://files.grouplens.org/datasets/movielens/{NAME}"
TIMEOUT_SECONDS = 15
# The file has 1 MB.
MAX_BYTES = 10 * 2**20


def fetch(url: str, timeout: float = TIMEOUT_SECONDS) -> bytes:
    """The zip at `url`. Gives up on a server that is silent or still sending after `timeout` seconds."""
    try:
        data = _download(url, timeout)
    except requests.Timeout as error:
        raise UserError(
            "GroupLens did not send the file within {seconds} s. Try again, or download {url} and upload it.",
            seconds=timeout,
            url=url,
        ) from error
    except requests.HTTPError as error:
        raise UserError(
            "GroupLens answered with error {status}. Try again later, or download {url} and upload it.",
            status=getattr(error.response, "status_code", ""),
            url=url,
        ) from error
    except requests.exceptions.SSLError as error:
        raise UserError(
            "The certificate of GroupLens could not be verified. It may have expired, or a proxy or this computer's "
            "clock may be the cause. Try again later, or download {url} elsewhere and upload it.",
            url=url,
        ) from error
    except requests.RequestException as error:
        raise UserError(
            "GroupLens could not be reached: this computer may be offline. Download {url} elsewhere and upload it.",
            url=url,
        ) from error
    if len(data) > MAX_BYTES or not data.startswith(b"PK"):
        raise UserError(
            "What came back is not the MovieLens file: the network may want a login. Download {url} and upload it.",
            url=url,
        )
    return data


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
