"""Turns requests away before their bodies are read: a web page's, those with no token, and the oversized."""

import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from citewell.engine.server.failures import failure
from citewell.resources.messages import tr

LARGEST_BODY = 1_000_000
DESCRIPTION_PAGES = ("/docs", "/openapi.json")
"""A browser cannot send the token for a page, and these hold nothing of the user's."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, host: str, token: str) -> None:
        self._app, self._host, self._token = app, host.lower(), token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope["path"], Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        host = headers.get("host", "")
        if not self._is_ours(host):
            return failure(403, tr("The Host header does not name this server. Use its IP address, or localhost."))
        if headers.get("origin") not in (None, f"http://{host}"):
            return failure(403, tr("Web pages may not use this server. Send the request with no Origin header."))
        scheme, _, token = headers.get("authorization", "").partition(" ")
        known = scheme.lower() == "bearer" and secrets.compare_digest(token.strip().encode("latin-1"), self._token)
        if not known and not path.startswith(DESCRIPTION_PAGES):
            message = tr("The token is missing or wrong. Give the server's token as the API key.")
            return failure(401, message, "invalid_api_key", headers={"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            return failure(413, tr("The request is over {limit} bytes. Send fewer messages.", limit=LARGEST_BODY))
        return None

    def _is_ours(self, host: str) -> bool:
        """A page can point its own domain at this computer, but not an IP address or this computer's names."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if is_loopback(name) or is_loopback(self._host):
                return is_loopback(name)
            return name in (self._host, socket.gethostname().lower()) or bool(ipaddress.ip_address(name))
        except ValueError:
            return False
