"""Every failure in OpenAI's shape."""

from collections.abc import Mapping

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from citewell.engine.base.errors import CitewellError, InputError, PromptTooLong
from citewell.engine.server.line import Busy
from citewell.engine.server.offer import UnknownLibrary
from citewell.resources.messages import tr

HANDLED = (CitewellError, RequestValidationError, HTTPException, Exception)
_RETRY_SECONDS = "5"


class Error(BaseModel):
    message: str
    type: str
    param: str | None
    code: str | None


class Failure(BaseModel):
    error: Error


def failure(
    status: int,
    message: str,
    code: str | None = None,
    param: str | None = None,
    headers: Mapping[str, str] | None = None,
) -> JSONResponse:
    kind = "server_error" if status >= 500 else "rate_limit_error" if status == 429 else "invalid_request_error"
    error = Error(message=message, type=kind, param=param, code=code)
    return JSONResponse(Failure(error=error).model_dump(), status, headers)


async def respond_to(request: Request, error: Exception) -> JSONResponse:
    match error:
        case Busy():
            return failure(429, str(error), "rate_limit_exceeded", headers={"Retry-After": _RETRY_SECONDS})
        case UnknownLibrary():
            return failure(404, str(error), "model_not_found")
        case PromptTooLong():
            return failure(400, str(error), "context_length_exceeded")
        case InputError():
            return failure(400, str(error))
        case CitewellError():
            return failure(503, str(error))
        case RequestValidationError():
            fault = error.errors()[-1]
            place = ".".join(map(str, fault["loc"]))
            return failure(400, f"{place}: {fault['msg']}", param=place.removeprefix("body."))
        case HTTPException():
            return failure(error.status_code, error.detail, headers=error.headers)
    return failure(500, tr("Citewell failed on this request. Its log says why."))
