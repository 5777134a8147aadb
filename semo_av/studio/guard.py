"""Letting in only the user's own studio pages.

The token is the first part of every path. A cookie would not do: browsers send those to every port of a host.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int, ticket: str) -> None:
        """``ticket`` stands for the token once. It starts the browser, whose command line other users can read."""
        self._app, self._token = app, token
        self._ticket: str | None = ticket
        self._hosts = {f"{name}:{port}" if port != 80 else name for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._handler(scope)(scope, receive, send_guarded)

    def _handler(self, scope: Scope) -> ASGIApp:
        headers, is_http = Headers(scope=scope), scope["type"] == "http"
        host = headers.get("host")
        if host not in self._hosts:
            refusal = "The studio answers only at 127.0.0.1 and localhost."
        elif headers.get("origin", f"http://{host}") != f"http://{host}":
            refusal = "The studio answers only its own pages."
        elif _matches(scope["path"].removeprefix("/").partition("/")[0], self._token):
            return self._app
        elif is_http and self._admits(QueryParams(scope["query_string"]).get("token", "")):
            return RedirectResponse(f"/{self._token}/")
        else:
            refusal = "Open the address that 'semo-av studio' printed: it holds the token."
        return PlainTextResponse(refusal, 403) if is_http else WebSocketClose(1008, refusal)

    def _admits(self, text: str) -> bool:
        if self._ticket and _matches(text, self._ticket):
            self._ticket = None
            return True
        return _matches(text, self._token)


def _matches(text: str, secret: str) -> bool:
    return secrets.compare_digest(text.encode(errors="replace"), secret.encode())
