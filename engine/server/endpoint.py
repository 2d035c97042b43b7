"""The HTTP routes."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any, TypeVar

from fastapi import Depends, FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, Field

from citewell.engine.base.errors import Cancelled
from citewell.engine.server import calls, chat, failures
from citewell.engine.server.guard import LARGEST_BODY
from citewell.engine.server.line import Line
from citewell.engine.server.offer import Offer

Result = TypeVar("Result")


class Search(BaseModel):
    query: chat.Text = Field(max_length=2000)
    library: chat.Text | None = Field(None, description="It may be left out where only one is served.")
    model: chat.Text | None = Field(None, description="Another name for `library`.")
    top: int = Field(5, ge=1, le=100)


def build_app(offer: Callable[[], Offer], line: Line) -> FastAPI:
    app = FastAPIOffline(
        title="Citewell",
        version=version("citewell"),
        redoc_url=None,
        static_url="/docs/files",
        swagger_ui_parameters={"validatorUrl": None},
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=LARGEST_BODY,
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # For the description; the guard checks the token.
        responses={status: {"model": failures.Failure} for status in ("4XX", "5XX")},
        exception_handlers=dict.fromkeys(failures.HANDLED, failures.respond_to),
    )
    replies = chat.Replies()

    @app.get("/v1/models")
    def list_models() -> dict[str, Any]:
        """Each library is a model."""
        models = [{"id": name, "object": "model", "created": 0, "owned_by": "citewell"} for name in offer().names()]
        return {"object": "list", "data": models}

    @app.post("/v1/chat/completions", responses={200: {"content": {"text/event-stream": {}}}})
    async def complete_chat(body: chat.Chat, request: Request) -> Any:
        """Answers from a library. Beside `choices` stand the fields of `ask --json`; in a stream, in its last chunk."""
        served, (question, earlier) = offer(), body.conversation()
        name = await run_in_threadpool(served.name, body.model)
        work = line.call(calls.ask, question=question, history=replies.history(name, earlier), **served.arguments(name))
        answer = await _while_connected(request, work)
        replies.keep(name, earlier, question, answer)
        reply = name, chat.content(answer), {**answer.to_dict(), "settings": served.settings.to_dict()}
        if body.stream:
            return StreamingResponse(chat.events(*reply), media_type="text/event-stream")
        return chat.completion(*reply)

    @app.post("/v1/search")
    async def search(body: Search, request: Request) -> dict[str, Any]:
        """Passages, as `search --json` gives them."""
        served = offer()
        name = await run_in_threadpool(served.name, body.library or body.model)
        work = line.call(calls.search, query=body.query, top=body.top, **served.arguments(name))
        return await _while_connected(request, work)

    return app


async def _while_connected(request: Request, work: Awaitable[Result]) -> Result:
    # The body has been read, so all that can still arrive is the client's hanging up.
    working, hang_up = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, hang_up], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise Cancelled
        return working.result()
    finally:
        working.cancel()
        hang_up.cancel()
