"""The time and memory of a command in a new process."""

import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Finished:
    status: int
    output: bytes
    seconds: float
    peak_mb: float
    """Over the process and its children."""


def run_module(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Finished:
    peak, started = 0, time.perf_counter()
    with tempfile.TemporaryFile() as output:
        arguments = [sys.executable, "-m", *map(str, command)]
        process = psutil.Popen(arguments, env=environment, stdout=output, stderr=subprocess.DEVNULL)
        while (status := process.poll()) is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            time.sleep(0.1)
        seconds = time.perf_counter() - started
        output.seek(0)
        return Finished(status, output.read(), seconds, peak / 1e6)
