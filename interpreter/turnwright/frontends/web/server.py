"""Serving the page and its engine to this computer alone."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from turnwright import TurnwrightError
from turnwright.frontends.web.connection import Connection
from turnwright.frontends.web.guard import SameOriginOnly
from turnwright.frontends.web.page_files import page_folder
from turnwright.frontends.web.workers import Pool

# The browser keeps drafts by address, so the same port each time brings them back.
_USUAL_PORT = 8642
_LARGEST_MESSAGE = 64_000_000  # room for the largest save, with its quotation marks escaped


def serve(path: Path, port: int | None, announce: Callable[[str], None]) -> None:
    """Run until interrupted. This takes over the process, and its working folder."""
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        port, page = listener.getsockname()[1], page_folder().absolute()
        if not (page / "index.html").is_file():
            raise TurnwrightError.of("unreadable-file", f"the workbench's page has not been built in `{page}`")
        # From here, messages cite `house.rules:3` and not a whole path.
        os.chdir(path)
        # A study's processes start in that folder, and must not import a Python file that came with somebody's rules.
        os.environ["PYTHONSAFEPATH"] = "1"
        site = SameOriginOnly(_site(page, lambda: announce(f"http://127.0.0.1:{port}/")), port)
        config = uvicorn.Config(
            site,
            log_level="warning",
            ws="wsproto",
            ws_max_size=_LARGEST_MESSAGE,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=5,
        )
        # On Windows, the loop that uvicorn would choose may not be able to start processes.
        asyncio.run(uvicorn.Server(config).serve([listener]))


def _site(page: Path, on_ready: Callable[[], None]) -> Starlette:
    pool = Pool()

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await pool.fill()
        on_ready()
        try:
            yield
        finally:
            await pool.close()

    async def engine(tab: WebSocket) -> None:
        async def send(text: str) -> None:
            with suppress(WebSocketDisconnect, RuntimeError):  # The loop below is about to learn that it has closed.
                await tab.send_text(text)

        await tab.accept()
        connection = Connection(pool, send)
        try:
            while (message := await tab.receive())["type"] == "websocket.receive":
                connection.receive(message.get("text") or "")
        finally:
            await connection.close()

    async def elsewhere(tab: WebSocket) -> None:
        await tab.close()

    sockets = WebSocketRoute("/engine", engine), WebSocketRoute("/{path:path}", elsewhere)
    return Starlette(routes=[*sockets, Mount("/", StaticFiles(directory=page, html=True))], lifespan=lifespan)


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        message = f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
        raise TurnwrightError.of("port-unavailable", message, None, "choose another, or leave out `--port`") from None
