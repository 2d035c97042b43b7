"""Someone else's chatbot, however it is named: an address, a TOML file, or a Python function."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citewell.engine.base.errors import InputError
from citewell.engine.base.jobs import Job
from citewell.engine.judging import Scorer
from citewell.engine.validation.chatbots import Chatbot, OtherChatbot
from citewell.engine.validation.endpoints import Endpoint
from citewell.engine.validation.runner import answer_cases, score_batches, while_answering
from citewell.engine.validation.types import RowResult, TestCase
from citewell.resources.messages import tr

if TYPE_CHECKING:
    from citewell.engine.validation.remote import RemoteChatbot

AnyChatbot = str | Path | Endpoint | Callable[..., Any]
"""An OpenAI base address, a TOML file, an `Endpoint`, a function, or "FILE.py:NAME"."""


def described(chatbot: AnyChatbot) -> str | Endpoint | Callable[..., Any]:
    """With an address or a TOML file read into an `Endpoint`."""
    if not isinstance(chatbot, str | Path):
        return chatbot
    chatbot = str(chatbot).strip()
    if "://" in chatbot:
        return Endpoint(chatbot)
    return Endpoint.load(Path(chatbot)) if chatbot.lower().endswith(".toml") else chatbot


def other_chatbot(chatbot: AnyChatbot, parameters: Mapping[str, Any] | None = None) -> OtherChatbot | RemoteChatbot:
    if not isinstance(chatbot := described(chatbot), Endpoint):
        return OtherChatbot(chatbot, parameters)
    from citewell.engine.validation.remote import RemoteChatbot

    return RemoteChatbot(dataclasses.replace(chatbot, parameters={**chatbot.parameters, **(parameters or {})}))


def run_other(
    cases: Sequence[TestCase], chatbot: Chatbot, scorer: Scorer, job: Job, since: float | None = None
) -> list[RowResult]:
    """What its answers depend on cannot be seen from here, so only those made after the time `since` are reused."""

    def chatbot_for(case: TestCase) -> Chatbot:
        if case.document:
            raise InputError(tr("test_document needs Citewell's own chatbot: another's documents cannot be swapped."))
        return chatbot

    batches = answer_cases(cases, chatbot_for, job, oldest=since or time.time(), by_row=True)
    return score_batches(while_answering(batches), len(cases), scorer, job)
