"""The server's socket. It is opened first, so that a port in use is told of at once."""

import errno
import socket

from ..errors import Option, ParserkerError

LOOPBACK = "127.0.0.1"


def listen(host: str | None, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in (host or "") else socket.AF_INET
    try:
        return socket.create_server((host or LOOPBACK, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ParserkerError(
                f"Port {port} is in use, perhaps by another workbench. Stop that, or choose "
                "another with ", Option("port"), ".",
            ) from None  # fmt: skip
        raise ParserkerError(
            f"Cannot listen on {host or LOOPBACK}, port {port}: {error.strerror}. Check ",
            Option("host"), " and ", Option("port"), ".",
        ) from None  # fmt: skip


def name_address(listener: socket.socket, token: str | None) -> str:
    """Where a browser on this machine finds the page."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/" + f"?token={token}" * bool(
        token
    )
