"""Serving the libraries over HTTP, on a thread of this process."""

import os
import secrets
import socket
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import uvicorn

from citewell.engine.base.errors import InputError
from citewell.engine.base.settings import Settings, resolve_settings
from citewell.engine.server.endpoint import build_app
from citewell.engine.server.guard import Guard
from citewell.engine.server.line import Line, Run, run_here
from citewell.engine.server.offer import Offer
from citewell.resources.messages import tr

TOKEN_VARIABLE = "CITEWELL_TOKEN"


class Server:
    """Use it in a `with`, or call `start` and `stop`. Port 0 takes a free one. `settings` may be replaced at any time.

    With `library` or `docs`, only that is served. `run` lets the owner of a loaded model do the work.
    """

    def __init__(
        self,
        settings: Settings | str | Path | None = None,
        *,
        host: str = "127.0.0.1",
        port: int = 8765,
        docs: Sequence[Path | str] = (),
        library: str | None = None,
        run: Run = run_here,
    ) -> None:
        self.settings, self.host, self.port = resolve_settings(settings), host, port
        self.token = os.environ.get(TOKEN_VARIABLE, "").strip() or secrets.token_urlsafe(24)
        self._docs, self._library, self._run = docs, library, run
        self._thread: threading.Thread | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()

    @property
    def url(self) -> str:
        """The base address for OpenAI's clients."""
        return f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}/v1"

    def offer(self) -> Offer:
        return Offer(self.settings, self._docs, None if self._library is None else [self._library])

    def start(self) -> None:
        """Returns once it listens."""
        self.offer().check()
        listener = self._listener()
        self.port, self._line = listener.getsockname()[1], Line(self._run)
        app = Guard(build_app(self.offer, self._line), self.host, self.token)
        config = uvicorn.Config(
            app,
            loop="asyncio",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=2,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Requests under way are cancelled."""
        if self._thread:
            self._uvicorn.should_exit = True
            self._line.cancel_all()
            self._thread.join()
            self._thread = None

    def _listener(self) -> socket.socket:
        try:
            if not self.host or not 0 <= self.port < 2**16:
                raise ValueError(tr("there is no such address"))
            family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
            return socket.create_server((self.host, self.port), family=family)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                tr(
                    "Cannot listen on {host}, port {port}: {reason}. Choose another port or host.",
                    host=self.host,
                    port=self.port,
                    reason=getattr(error, "strerror", error),
                )
            ) from error
