"""The child process that owns the language model."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from citewell.models.child import Channel
from citewell.models.errors import CitewellError
from citewell.models.interface import Usage
from citewell.models.llama.gpu_trial import Generate, gpu_pays
from citewell.models.sdk_paths import drop_stale_sdk_paths
from citewell.models.self_check import self_check

_TRIAL_CONTEXT = 1024


def _layers_for_gpu(fingerprint: str, path: Path, threads: int, wanted: int) -> int:
    """A number that the user gave needs no trial."""
    from citewell.models.llama.backends import gpus
    from citewell.models.llama.decoding import Decoder
    from citewell.models.llama.native import Context

    @contextlib.contextmanager
    def load(on_gpu: bool) -> Iterator[Generate]:
        with contextlib.closing(Context(path, _TRIAL_CONTEXT, threads, wanted if on_gpu else 0)) as context:
            decoder = Decoder(context)
            yield lambda request: decoder.generate([request])[0]

    return wanted if gpus() and (wanted > 0 or gpu_pays(fingerprint, gpus(), load)) else 0


def serve(channel: Channel) -> None:
    """Answers (method, arguments) with ("text", piece)* and then ("done", ...) or ("failed", ...)."""
    drop_stale_sdk_paths()
    from citewell.models.llama.decoding import Decoder
    from citewell.models.llama.native import Context

    name, fingerprint, (path, context_size, threads, gpu_layers) = channel.receive()
    try:
        if gpu_layers:
            channel.send(("gpu", True, None))  # From here a crash may be the driver's.
            gpu_layers = _layers_for_gpu(fingerprint, path, threads, gpu_layers)
            channel.send(("gpu", bool(gpu_layers), None))
        fingerprint += "-gpu" if gpu_layers else ""  # It has to pass the self-check there too.
        decoder = Decoder(Context(path, context_size, threads, gpu_layers), fingerprint)
        warning = self_check(name, fingerprint, lambda request: decoder.generate([request])[0])
    except CitewellError as error:
        channel.send(("failed", error, None))
        return
    channel.send(("done", (decoder.context.size, warning), None))
    decoder.usage = Usage()
    cancelled = False

    def should_stop() -> bool:
        nonlocal cancelled
        with contextlib.suppress(TimeoutError, EOFError):
            cancelled = cancelled or channel.receive(timeout=0) == "cancel"
        return cancelled

    decoder.context.should_stop = should_stop
    methods: dict[str, Any] = {
        "generate": decoder.generate,
        "stream": lambda requests: decoder.generate(requests, lambda text: channel.send(("text", text, None))),
        "choose": decoder.choose,
        "count_tokens": decoder.count_tokens,
    }
    while True:
        message = channel.receive()
        if message == "cancel":  # It crossed with the result.
            continue
        cancelled = False
        method, arguments = message
        try:
            outcome = "done", methods[method](*arguments)
        except CitewellError as error:
            outcome = "failed", error
        channel.send((*outcome, decoder.usage))
        decoder.usage = Usage()
