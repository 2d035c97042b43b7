"""The narrower sandbox, for systems that cannot confine Python.

Monty interprets a subset of Python in a worker process. Its code reaches only what the host hands
over, which here is nothing. It has math, re, datetime and statistics, but no numpy, scipy or sympy.
"""

import sys
from pathlib import Path

from citewell.engine.programs.sandbox.limits import CodeFailed, Limits
from citewell.engine.programs.sandbox.snippet import as_script

_GRACE_SECONDS = 2


class SafeInterpreter:
    has_libraries = False

    def run(self, code: str, limits: Limits | None = None) -> str:
        """What the code printed. Raises `CodeFailed`."""
        from pydantic_monty import Monty, MontyError

        script, limits = as_script(code), limits or Limits()
        printed = bytearray()

        def collect(stream: str, text: str) -> None:
            printed.extend(text.encode())
            if len(printed) > limits.output_bytes:
                raise CodeFailed(limits.too_much_output)

        try:
            with (
                Monty(binary_path=_bundled_worker(), request_timeout=limits.seconds + _GRACE_SECONDS) as pool,
                pool.checkout(
                    limits={"max_feed_duration_secs": limits.seconds, "max_memory": limits.megabytes << 20},
                    os_policy={"sleep": "zero"},
                ) as session,
            ):
                session.feed_run(script, print_callback=collect)
        except MontyError as error:
            if len(printed) > limits.output_bytes:
                raise CodeFailed(limits.too_much_output) from None
            stops = {"TimeoutError": limits.out_of_time, "MemoryError": limits.out_of_memory}
            raise CodeFailed(stops.get(str(error).partition(":")[0], " ".join(str(error).split())[:300])) from None
        return printed.decode()


def _bundled_worker() -> Path | None:
    """Outside the bundle, Monty finds its own."""
    bundle = getattr(sys, "_MEIPASS", None)
    return Path(bundle, "monty.exe" if sys.platform == "win32" else "monty") if bundle else None
