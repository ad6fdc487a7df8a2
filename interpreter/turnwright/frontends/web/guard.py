"""Keeping other sites out of the server, and the page away from other sites."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# CodeMirror, the timeline's picture and the reports bring their own styles.
_POLICY = (
    "default-src 'self' data: blob:; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self' ws://{host}; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class SameOriginOnly:
    """Refuses requests and sockets that name another Host (a rebound domain) or come from another Origin."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        host = headers.get("host")
        if host not in self._hosts or headers.get("origin") not in (None, f"http://{host}"):
            refusal = PlainTextResponse("The workbench answers only its own page.", 403)
            await (WebSocketClose() if scope["type"] == "websocket" else refusal)(scope, receive, send)
            return

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                # With `no-cache`, a browser never pairs an older release's page with this engine.
                added = {"Content-Security-Policy": _POLICY.format(host=host), "Cache-Control": "no-cache"}
                MutableHeaders(scope=message).update(added)
            await send(message)

        await self._app(scope, receive, send_with_policy)
