"""Two ways to offer a plain function to the pages: `action`, and `job` for slow work that reports progress.

The function takes the workspace and a pydantic form, runs on a thread, and returns JSON data. A `SemoError` reaches
the page as a message.
"""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from semo_av.batch.gathering import Progress
from semo_av.errors import SemoError, UsageError
from semo_av.studio.workspace import Workspace

Form = TypeVar("Form", bound=BaseModel)

MAX_FORM_BYTES = 4_000_000
EXPECTED = (SemoError, OSError)
"""Errors whose message is for the user."""


class Nothing(BaseModel):
    pass


def message_of(error: Exception) -> str:
    return str(error) if isinstance(error, EXPECTED) else f"Something went wrong: {error!r}"


def action(path: str, form: type[Form], handle: Callable[[Workspace, Form], Any]) -> Route:
    async def endpoint(request: Request) -> Response:
        given = read_form(form, await request.body())
        return await run_in_threadpool(lambda: JSONResponse(handle(request.app.state.workspace, given)))

    return Route(path, endpoint, methods=["POST"], max_body_size=MAX_FORM_BYTES)


def job(path: str, form: type[Form], handle: Callable[[Workspace, Form, Progress], Any]) -> Route:
    """The answer is JSON lines: ``progress`` from 0 to 1, and last a ``result`` or an ``error``."""

    async def endpoint(request: Request) -> Response:
        given = read_form(form, await request.body())
        lines = _reported(lambda progress: handle(request.app.state.workspace, given, progress))
        return StreamingResponse(lines, media_type="application/x-ndjson")

    return Route(path, endpoint, methods=["POST"], max_body_size=MAX_FORM_BYTES)


async def _reported(work: Callable[[Progress], Any]) -> AsyncIterator[str]:
    loop, abandoned = asyncio.get_running_loop(), threading.Event()
    messages: asyncio.Queue[dict[str, Any]] = asyncio.Queue()

    def send(**message: Any) -> None:
        if not abandoned.is_set():
            loop.call_soon_threadsafe(messages.put_nowait, message)

    def progress(done: float, total: float) -> None:
        if abandoned.is_set():
            raise SemoError("the page that asked for this is gone")
        send(progress=done / total if total else 0)

    def run() -> None:
        try:
            send(result=work(progress))
        except Exception as error:
            send(error=message_of(error))
            if not isinstance(error, EXPECTED):
                raise

    threading.Thread(target=run).start()
    try:
        while "progress" in (message := await messages.get()):
            yield json.dumps(message) + "\n"
        yield json.dumps(message, allow_nan=False) + "\n"
    finally:
        abandoned.set()


def read_form(form: type[Form], content: bytes | str) -> Form:
    try:
        return form.model_validate_json(content)
    except ValidationError as error:
        [first, *_] = error.errors()
        raise UsageError(f"{'.'.join(map(str, first['loc'])) or 'the request'}: {first['msg']}") from error


def numbers(values: Any, decimals: int) -> list[Any]:
    """An array as lists for JSON, with `None` where a value is missing."""
    rounded = np.asarray(values, float).round(decimals)
    return list(np.where(np.isfinite(rounded), rounded, np.array(None)).tolist())
