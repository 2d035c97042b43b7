"""A warm process that forks a confined one for each script. It never runs a script itself.

A script can only write bytes to a pipe and choose its exit status; neither is ever unpickled.
"""

import contextlib
import importlib
import math
import os
import re
import resource
import select
import signal
import sys
import sysconfig
import time
import traceback
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from citewell.engine.programs.sandbox.limits import Limits
from citewell.engine.programs.sandbox.linux import confine
from citewell.engine.programs.sandbox.snippet import LIBRARIES
from citewell.models.child import Channel

_SYSTEM_FILES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/usr/share/zoneinfo")
_SCRIPT = "<script>"
_RAISED, _OUT_OF_MEMORY = 1, 2


def serve(channel: Channel) -> None:
    """Answers each (script, limits) with (succeeded, output or error)."""
    os.chdir("/")
    warnings.simplefilter("ignore")
    readable = _python_files()
    while True:
        script, limits = channel.receive()
        # Imported here they cost their second only once, and outside the script's limits.
        for library in set(LIBRARIES) & set(re.findall(r"\w+", script)):
            with contextlib.suppress(ImportError):
                importlib.import_module(library)
        channel.send(_run(script, Limits(*limits), readable))


def _python_files() -> list[Path]:
    """Python and its packages. Not `sys.path`, which may name folders of the user's."""
    if bundle := getattr(sys, "_MEIPASS", None):
        places = [bundle, sys.executable]
    else:
        places = [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib"]
        places += [Path(spec.origin).parents[1] for spec in map(find_spec, LIBRARIES) if spec and spec.origin]
    return [Path(place) for place in (*places, *_SYSTEM_FILES)]


def _run(script: str, limits: Limits, readable: list[Path]) -> tuple[bool, str]:
    reading, writing = os.pipe()
    process = os.fork()
    if not process:
        _become_script(script, limits, readable, writing)
    os.close(writing)
    output, stopped = _watch(process, reading, limits)
    os.kill(process, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
    text = output.decode(errors="replace")
    if stopped or status == _OUT_OF_MEMORY:
        return False, stopped or limits.out_of_memory
    if status < 0:
        return False, f"the code crashed (signal {-status})"
    return (True, text) if status == 0 else (False, text.rstrip().rpartition("\n")[2] or f"exit status {status}")


def _watch(process: int, pipe: int, limits: Limits) -> tuple[bytes, str]:
    """What the process wrote, and the limit that it met, if any."""
    deadline, output = time.monotonic() + limits.seconds, b""
    ending = os.pidfd_open(process)
    try:
        while _is_ready(pipe, deadline) and (more := os.read(pipe, 65536)):
            output += more
            if len(output) > limits.output_bytes:
                return output, limits.too_much_output
        return output, "" if _is_ready(ending, deadline) else limits.out_of_time
    finally:
        os.close(ending)
        os.close(pipe)


def _is_ready(descriptor: int, deadline: float) -> bool:
    return bool(select.select([descriptor], [], [], max(deadline - time.monotonic(), 0))[0])


def _become_script(script: str, limits: Limits, readable: list[Path], pipe: int) -> NoReturn:
    status = _RAISED
    try:
        os.dup2(pipe, 1)
        os.dup2(0, 2)  # The null device; the server's log is a file that could be filled.
        os.closerange(3, 1 << 20)
        sys.stdout = open(1, "w", encoding="utf-8", errors="replace", buffering=1)  # noqa: SIM115
        os.environ.clear()
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        _set_limits(limits)
        confine(readable)
        status = _execute(script)
        sys.stdout.flush()
    except Exception as error:
        os.write(1, f"\nthe sandbox failed: {error}".encode())
    finally:
        os._exit(status)


def _set_limits(limits: Limits) -> None:
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for kind, most in {
        resource.RLIMIT_AS: mapped + (limits.megabytes << 20),
        resource.RLIMIT_CPU: math.ceil(limits.seconds) + 1,
        resource.RLIMIT_FSIZE: 0,
        resource.RLIMIT_NOFILE: 64,
    }.items():
        ceiling = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (most if ceiling == resource.RLIM_INFINITY else min(most, ceiling),) * 2)


def _execute(script: str) -> int:
    try:
        exec(compile(script, _SCRIPT, "exec"), {"__name__": "__main__"})
    except MemoryError:
        return _OUT_OF_MEMORY
    except BaseException as error:
        if isinstance(error, SystemExit) and not error.code:
            return 0
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == _SCRIPT]
        place = f", in: {script.splitlines()[lines[-1] - 1].strip()[:120]}" if lines else ""
        print(f"\n{type(error).__name__}: {' '.join(str(error).split())[:200]}{place}")
        return _RAISED
    return 0
