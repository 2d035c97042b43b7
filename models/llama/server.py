"""The child process that owns the language model."""

import contextlib
from typing import Any

from citewell.models.child import Channel
from citewell.models.errors import CitewellError
from citewell.models.interface import Usage
from citewell.models.llama.self_check import self_check


def serve(channel: Channel) -> None:
    """Answers (method, arguments) with ("text", piece)* and then ("done", ...) or ("failed", ...)."""
    from citewell.models.llama.decoding import Decoder
    from citewell.models.llama.native import Context, has_gpu

    fingerprint, (path, context_size, threads, gpu_layers) = channel.receive()
    if gpu_layers and has_gpu():
        channel.send(("gpu", None, None))
        fingerprint += "-gpu"  # It has to pass the self-check there too.
    try:
        decoder = Decoder(Context(path, context_size, threads, gpu_layers))
        warning = self_check(path.stem, fingerprint, lambda request: decoder.generate([request])[0])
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
