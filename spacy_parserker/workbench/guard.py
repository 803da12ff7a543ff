"""Who may talk to the server. A page on another site must not, though it runs on this machine."""

import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 2_000_000  # In a request's body.
TOO_LARGE = (
    f"The request is over the limit of {MOST_BYTES:,} bytes. Send the text in parts, or open it "
    "with `parserker serve FILE`."
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; object-src 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    """With a ``host``, any address of this machine is good, and each request needs the token.

    A name is good only if it is ours: another site could point its own at this machine.
    """

    def __init__(self, app: ASGIApp, host: str | None = None) -> None:
        self._app, self._names = app, {"localhost", "127.0.0.1", "::1"}
        self.token = secrets.token_urlsafe(24) if host else None
        if host:
            own = socket.gethostname().lower()
            self._names |= {host.lower(), own, f"{own}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._intercept(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        headers, is_page = request.headers, request.scope["path"] == "/"
        if not self._is_ours(host := headers.get("host", "")):
            return _refuse(403, "This is not the workbench's own address. Use the one it printed.")
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_page
        if is_foreign or headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return _refuse(403, "The workbench takes no request from another site's page.")
        if self.token:
            # A browser shares its cookies among a host's ports.
            cookie, linked = f"parserker-{request.url.port}", request.query_params.get("token")
            bearer = headers.get("authorization", "").removeprefix("Bearer ")
            given = linked or bearer or request.cookies.get(cookie, "")
            if not secrets.compare_digest(given.encode(), self.token.encode()):
                return _refuse(
                    401,
                    "This needs the token that `parserker serve` printed. Open the whole address "
                    "that it gave, or send the header Authorization: Bearer TOKEN.",
                )
            if linked and is_page:
                response = RedirectResponse("/", 303)
                response.set_cookie(cookie, self.token, httponly=True, samesite="lax")
                return response
        is_large = int(headers.get("content-length", 0)) > MOST_BYTES
        return _refuse(413, TOO_LARGE) if is_large else None

    def _is_ours(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(self.token and ipaddress.ip_address(name))
        except ValueError:
            return False


def _refuse(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
