"""Tokens a second: llama-bench, which is the limit, against our runtime. conda-forge's llama.cpp package has it."""

import json
import subprocess
import time
from pathlib import Path
from statistics import median

from citewell.engine.base.prompts import load_prompts
from citewell.engine.base.settings import Settings
from citewell.models.interface import Prompt, Request
from citewell.models.llama.client import LlamaModel

_READ, _WRITTEN = 256, 64
_SUBJECTS = ("harbour", "library", "clinic")
_TEXT = """\
To close an account at the {place}, first download the statements that you want to keep, since they are deleted \
after thirty days. Then open Settings, choose Billing, and pay any balance that is still due. An account with an \
unpaid invoice cannot be closed. Next, remove every other user from the account, and hand any shared folder over \
to a colleague. Choose Close account, type the name of the account to confirm, and enter the code that we send to \
your telephone. You will get a letter within five working days. If you change your mind, write to the office \
before the thirty days are over, and the account is opened again with all its records. Deposits are paid back to \
the card that was used for the last payment, less a handling fee of two euros. Cards that have expired are \
refunded by bank transfer, for which the office needs a signed form. Members who hold a yearly pass get back the \
months that they have not begun. The office is open on weekdays from nine to five, and answers letters in the \
order in which they arrive."""


def _limit(model_file: Path, threads: int) -> dict[str, float]:
    """The best of its settings for attention."""
    options = ["-m", model_file, "-t", threads, "-p", _READ, "-n", _WRITTEN, "-fa", "0,1", "-r", 1, "-o", "json"]
    runs = json.loads(subprocess.check_output(["llama-bench", *map(str, options)]))
    return {
        "llama-bench reads": max(run["avg_ts"] for run in runs if run["n_prompt"]),
        "llama-bench writes": max(run["avg_ts"] for run in runs if run["n_gen"]),
    }


def _ours(model: LlamaModel, place: str) -> dict[str, float]:
    """An explanation, which copies from its evidence as much as the model likes."""
    arrivals: list[float] = []
    text = load_prompts("answer")["question"].format(
        text=_TEXT.format(place=place), earlier="", question="How do I close my account?"
    )
    request = Request(Prompt.of(text, system=load_prompts("explain")["explain"]["system"]), _WRITTEN + 1)
    start = time.perf_counter()
    reply = model.generate(request, on_text=lambda _: arrivals.append(time.perf_counter()))
    return {
        "ours reads": reply.new_prompt_tokens / (arrivals[0] - start),
        "ours writes": (len(reply.logprobs) - 1) / (arrivals[-1] - arrivals[0]),
    }


def measure(model_file: Path, threads: int) -> dict[str, float]:
    """Medians over rounds in which the two take turns."""
    ours = LlamaModel(model_file, Settings().context_size, threads, 0)
    ours.count_tokens("")
    rounds = [_limit(model_file, threads) | _ours(ours, place) for place in _SUBJECTS]
    ours.close()
    return {figure: median(each[figure] for each in rounds) for figure in rounds[0]}
