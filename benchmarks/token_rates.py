"""Tokens a second: llama-bench, which is the limit, against our runtime."""

import json
import subprocess
import time
from pathlib import Path

from citewell.models.interface import LanguageModel, Request

_READ, _WRITTEN = 256, 32


def limit(model_file: Path, threads: int) -> dict[str, float]:
    """The best of its settings for attention. The weights are read in first, so it needs no warming."""
    options = ["-m", model_file, "-t", threads, "-p", _READ, "-n", _WRITTEN, "-fa", "off,on", "-r", 1]
    options += ["--load-mode", "none", "--no-warmup", "-o", "json"]
    runs = json.loads(subprocess.check_output(["llama-bench", *map(str, options)]))
    return {
        "llama-bench reads": max(run["avg_ts"] for run in runs if run["n_prompt"]),
        "llama-bench writes": max(run["avg_ts"] for run in runs if run["n_gen"]),
    }


def ours(model: LanguageModel, request: Request) -> dict[str, float]:
    arrivals: list[float] = []
    start = time.perf_counter()
    reply = model.generate(request, on_text=lambda _: arrivals.append(time.perf_counter()))
    return {
        "ours reads": reply.new_prompt_tokens / (arrivals[0] - start),
        "ours writes": (len(reply.logprobs) - 1) / (time.perf_counter() - arrivals[0]),
        "tokens written": len(reply.logprobs),
    }
