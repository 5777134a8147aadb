"""The studio's application, and running it on the loopback interface."""

import importlib
import mimetypes
import secrets
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from semo_av.errors import UsageError
from semo_av.studio import library, media, playable, reports
from semo_av.studio.guard import Guard
from semo_av.studio.labels import pin_labels
from semo_av.studio.routing import EXPECTED, MAX_FORM_BYTES
from semo_av.studio.workspace import Workspace

PAGES = ("live", "review", "rules", "label")
"""Each has a module in ``pages`` and a folder in ``static``."""
USUAL_PORT = 8765
_LOOPBACK = "127.0.0.1"


def build_app(folder: Path, token: str, port: int, ticket: str) -> ASGIApp:
    # Windows takes these from its registry, where they are often text/plain, and browsers then refuse the files.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    workspace = Workspace(folder)
    pin_labels(workspace)
    routes = [
        Route("/studio", lambda _: JSONResponse({"folder": workspace.root.name, "pages": PAGES})),
        *library.routes,
        *media.routes,
        *playable.routes,
        *reports.routes,
        *(Mount(f"/{page}", routes=importlib.import_module(f"semo_av.studio.pages.{page}").routes) for page in PAGES),
    ]
    static = StaticFiles(directory=Path(__file__).parent / "static", html=True)
    app = Starlette(
        routes=[Mount(f"/{token}/api", routes=routes), Mount(f"/{token}", static)],
        exception_handlers=dict.fromkeys(EXPECTED, _explain),
    )
    app.state.workspace = workspace
    return Guard(app, token, port, ticket)


def _explain(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 400)


class Studio:
    """Listens as soon as it is made, and answers while `run` runs."""

    def __init__(self, folder: Path, port: int | None = None) -> None:
        self._socket = _listen(port)
        self.token, port = secrets.token_urlsafe(24), int(self._socket.getsockname()[1])
        self._ticket = secrets.token_urlsafe(24)
        self.origin = f"http://{_LOOPBACK}:{port}"
        config = uvicorn.Config(
            build_app(folder, self.token, port, self._ticket),
            lifespan="off",
            log_level="warning",
            ws="websockets-sansio",
            ws_max_size=MAX_FORM_BYTES,
            ws_per_message_deflate=False,
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def address(self, page: str, *, once: bool = False) -> str:
        return f"{self.origin}/?token={self._ticket if once else self.token}#{page}"

    def run(self) -> None:
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def serve(folder: Path, port: int | None, *, page: str, browser: bool) -> None:
    studio = Studio(folder, port)
    print(f"The studio is open on {folder.resolve()}. Ctrl-C closes it.\n{studio.address(page)}", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=(studio.address(page, once=True),), daemon=True).start()
    with suppress(KeyboardInterrupt):
        studio.run()


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise UsageError(f"port {port} cannot be used ({error.strerror}); choose another with --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
