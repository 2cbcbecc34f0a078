"""Compresses Streamlit's own scripts, once, for the `fitscope` command. Streamlit sends their 4.4 MB as they are."""

from starlette.datastructures import MutableHeaders
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Files under these paths never change: their addresses hold a hash of their contents.
UNCHANGING = ("/static/js/", "/static/css/", "/component/")
MOST_FILES = 500


class CompressOnce:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._compressing = app, GZipMiddleware(app, compresslevel=6)
        self._responses: dict[str, list[Message]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, headers = scope.get("path", ""), dict(scope.get("headers", ()))
        wanted = scope.get("method") == "GET" and b"gzip" in headers.get(b"accept-encoding", b"")
        if not wanted or b"range" in headers or not any(part in path for part in UNCHANGING):
            await self._app(scope, receive, send)
            return
        messages = self._responses.get(path, [])

        async def record(message: Message) -> None:
            messages.append(message)

        if not messages:
            await self._compressing(scope, receive, record)
            if messages[0]["status"] == 200 and len(self._responses) < MOST_FILES:
                # Streamlit would have browsers fetch a component's files again for every page.
                MutableHeaders(scope=messages[0])["Cache-Control"] = "public, immutable, max-age=31536000"
                self._responses[path] = messages
        for message in messages:
            await send(dict(message))
