"""Tokens per second: a bare llama_decode loop, which is the limit, against our runtime on the same build."""

import statistics
import time
from pathlib import Path

from citewell.models.interface import Prompt, Request
from citewell.models.llama.client import LlamaModel

_ROUNDS = 7
_CONTEXT = 256  # Room for one prompt, so that neither side attends to an earlier one.
_GENERATED = 64
_TEXT = "the harbour master counted nets ropes and lamps before the storm reached the quay " * 6
_ANY_PROSE = "root ::= [a-zA-Z0-9 ,.'\\n-]+"


def _bare(context: object, tokens: list[int]) -> tuple[float, float]:
    import llama_cpp as llama

    def decode(batch: list[int]) -> None:
        array = (llama.llama_token * len(batch))(*batch)
        if llama.llama_decode(context, llama.llama_batch_get_one(array, len(batch))):
            raise RuntimeError("llama_decode failed")

    llama.llama_memory_clear(llama.llama_get_memory(context), False)
    start = time.perf_counter()
    decode(tokens)
    middle = time.perf_counter()
    for token in tokens[:_GENERATED]:
        decode([token])
    return len(tokens) / (middle - start), _GENERATED / (time.perf_counter() - middle)


def _ours(model: LlamaModel, opening: str, grammar: str | None) -> tuple[float, float]:
    """New prose, which gives guessing ahead little to copy."""
    arrivals: list[float] = []
    prompt = Prompt.of(f"{_TEXT}\nNow write a long story about a fox.", system=opening, prefill="Once upon a time")
    start = time.perf_counter()
    reply = model.generate(
        Request(prompt, _GENERATED + 1, grammar=grammar), on_text=lambda _: arrivals.append(time.perf_counter())
    )
    return reply.new_prompt_tokens / (arrivals[0] - start), (len(reply.logprobs) - 1) / (arrivals[-1] - arrivals[0])


def measure(model_file: Path, threads: int) -> dict[str, float]:
    """Medians over rounds in which the three take turns."""
    from llama_cpp import Llama

    bare = Llama(str(model_file), n_ctx=_CONTEXT, n_threads=threads, n_threads_batch=threads, verbose=False)
    ours = LlamaModel(model_file, _CONTEXT, threads, 0)
    ours.count_tokens("")
    tokens = bare.tokenize(f"{_TEXT} {_TEXT}".encode())[:128]
    rates: dict[str, list[tuple[float, float]]] = {"limit": [], "ours": [], "ours with a grammar": []}
    for round_number in range(_ROUNDS):
        rates["limit"].append(_bare(bare.ctx, tokens))
        rates["ours"].append(_ours(ours, f"{round_number} plain", None))
        rates["ours with a grammar"].append(_ours(ours, f"{round_number} grammar", _ANY_PROSE))
    ours.close()
    return {
        f"{who}: {phase} tokens/s": statistics.median(pair[index] for pair in pairs)
        for who, pairs in rates.items()
        for index, phase in enumerate(("prompt", "generated"))
    }
