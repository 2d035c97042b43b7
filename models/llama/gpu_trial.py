"""A GPU is used only if it writes what the processor writes, and sooner. An integrated one is often slower."""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from citewell.models.interface import Generation, Prompt, Request
from citewell.models.json_files import read_json_object, write_json_object
from citewell.models.paths import data_folder
from citewell.models.self_check import SELF_CHECK

Generate = Callable[[Request], Generation]

_TIMED = Request(
    Prompt.of(
        "".join(f"Shelf {number} holds {number * 7} books. " for number in range(1, 15))
        + "\nGo on in the same way, from shelf 15.",
        prefill="Shelf 15 holds 105 books. Shelf",
    ),
    max_tokens=12,
)
_TOKENS_COMPARED = 4
_MOST_LOGPROB_GAP = 0.5  # A GPU rounds differently, but a broken one is far off.
_LEAST_GAIN = 1.1
_START_SECONDS = 60  # For loading, and for the driver to compile its shaders.
_MOST_TRIES = 2  # A trial that never ended may have crashed, or the user may have closed the window.


class _Run(NamedTuple):
    word: str
    logprobs: tuple[float, ...]
    seconds: float


def gpu_pays(fingerprint: str, gpus: Sequence[str], load: Callable[[bool], AbstractContextManager[Generate]]) -> bool:
    """Tried once for each model and GPU. `load` is told whether to use the GPU. Ends the process if that hangs."""
    file = data_folder() / "gpu-trials" / f"{hashlib.sha256(repr((fingerprint, gpus)).encode()).hexdigest()[:16]}.json"

    def keep(**findings: object) -> None:
        write_json_object(file, {"gpus": gpus, **findings})

    def give_up() -> None:
        keep(use=False)
        os._exit(1)

    known = read_json_object(file) or {"tries": 0}
    if "use" in known or known["tries"] >= _MOST_TRIES:
        return bool(known.get("use"))
    with load(False) as generate:
        on_processor = _run(generate)
    keep(tries=known["tries"] + 1)
    watchdog = threading.Timer(_START_SECONDS + 2 * on_processor.seconds, give_up)
    watchdog.start()
    try:
        with load(True) as generate:
            on_gpu = _run(generate)
    finally:
        watchdog.cancel()
    gaps = (abs(one - other) for one, other in zip(on_processor.logprobs, on_gpu.logprobs, strict=False))
    right = on_gpu.word == on_processor.word and all(gap < _MOST_LOGPROB_GAP for gap in gaps)
    use = right and on_gpu.seconds * _LEAST_GAIN < on_processor.seconds
    keep(use=use, right=right, gpu_seconds=on_gpu.seconds, processor_seconds=on_processor.seconds)
    return use


def _run(generate: Generate) -> _Run:
    generate(SELF_CHECK)  # The first call pays for starting up.
    start = time.monotonic()
    reply = generate(_TIMED)
    return _Run("".join(reply.text.split()[:1]), reply.logprobs[:_TOKENS_COMPARED], time.monotonic() - start)
