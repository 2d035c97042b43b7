"""Full Python, confined by the Linux kernel."""

import logging
import os
import sys
import tempfile
import threading
from dataclasses import astuple

from citewell.engine.programs.sandbox.limits import CodeFailed, Limits
from citewell.engine.programs.sandbox.snippet import as_script
from citewell.models.child import Child, ChildDied

_SERVER = "citewell.engine.programs.sandbox.server:serve"
_NEEDED_TO_START = ("PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "_PYI", "_MEI", "HOME", "TZ")
_START_SECONDS = 60
_PROBE = """
import _socket, os
for attempt in (lambda: open({file!r}), _socket.socket, lambda: os.kill(os.getpid(), 0)):
    try:
        attempt()
    except PermissionError:
        print("refused")
"""

_log = logging.getLogger(__name__)


class ConfinedPython:
    """Each run is a fresh process, forked from a server that starts on first use."""

    has_libraries = True

    def __init__(self) -> None:
        self._server: Child | None = None
        self._one_at_a_time = threading.Lock()

    def holds(self) -> bool:
        """Whether a trial script is really refused a file, a socket and a signal."""
        if sys.platform != "linux":
            return False
        with tempfile.NamedTemporaryFile() as file:
            try:
                return self.run(_PROBE.format(file=file.name)).split() == ["refused"] * 3
            except CodeFailed as error:
                _log.info("This kernel cannot confine Python: %s", error)
                return False

    def run(self, code: str, limits: Limits | None = None) -> str:
        """What the code printed. Raises `CodeFailed`."""
        script, limits = as_script(code), limits or Limits()
        with self._one_at_a_time:
            if not (self._server and self._server.alive):
                self.close()
                self._server = Child(_SERVER, _clean_environment())
            try:
                # Plain values: unpickling a class would import it while the server is still importing.
                self._server.send((script, astuple(limits)))
                succeeded, text = self._server.receive(limits.seconds + _START_SECONDS)
            except BaseException as error:
                self.close()  # Or its late reply would answer the next run.
                if isinstance(error, ChildDied | TimeoutError):
                    raise CodeFailed(f"the sandbox stopped ({str(error) or 'no reply'})") from None
                raise
        if not succeeded:
            raise CodeFailed(text)
        return str(text)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None


def _clean_environment() -> dict[str, str]:
    """Blanks what the server would inherit: a secret in its memory would be in every fork's."""
    blanked = {name: "" for name in os.environ if not name.startswith(_NEEDED_TO_START)}
    return {**blanked, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
