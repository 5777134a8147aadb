"""Measuring many recordings: in parallel, from the cache where possible, and in the order asked for."""

import itertools
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import wait

from semo_av.errors import SemoError, UsageError
from semo_av.measuring.cache import Cache
from semo_av.measuring.measurements import Measurements, Request
from semo_av.measuring.pool import Pool
from semo_av.measuring.recording import Recording

_AHEAD_S = 3 * 3600
"""Results wait in memory for the caller, so no more recordings are begun once this much is under way."""
_REPORT_EVERY_S = 0.2


def measure_all(
    requests: Iterable[Request],
    *,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
    progress: Callable[[float, float], None] | None = None,
) -> Iterator[tuple[Request, Measurements | SemoError]]:
    """Yield each request with its measurements, or with the error that stopped it alone.

    Later recordings are measured while the caller works on this one. `scheduler` is a Dask cluster's address.
    `progress(done_s, total_s)` is called on the caller's thread; the total is an estimate until every file
    has been opened.
    """
    requests = [_checked(request) for request in requests]
    store, pool = Cache(enabled=cache), Pool(jobs, scheduler)
    upcoming = (Recording(request, rank, store, pool) for rank, request in enumerate(requests))
    ahead: deque[Recording] = deque()
    finished_s = 0.0

    def advance(finished: int) -> None:
        known_s = [recording.duration_s for recording in ahead if recording.duration_s is not None]
        if sum(known_s) < _AHEAD_S * math.ceil(pool.jobs / 8):
            ahead.extend(itertools.islice(upcoming, 2 * pool.jobs + 2 - len(ahead)))
        if progress and (opened := finished + len(known_s)):
            done_s = finished_s + sum(recording.done_s() for recording in ahead)
            progress(done_s, (finished_s + sum(known_s)) * (len(requests) / opened))

    def finish_first(finished: int) -> tuple[Request, Measurements | SemoError]:
        nonlocal finished_s
        while unfinished := ahead[0].unfinished():
            if wait(unfinished, _REPORT_EVERY_S).not_done:
                advance(finished)
        request, outcome = ahead[0].request, ahead[0].result()
        finished_s += ahead.popleft().duration_s or 0
        advance(finished + 1)
        store.trim()
        return request, outcome

    try:
        advance(0)
        # No name here holds an outcome, so what the caller does not keep of it is freed.
        yield from map(finish_first, range(len(requests)))
    finally:
        for recording in ahead:
            recording.cancel()
        pool.close()


def _checked(request: Request) -> Request:
    if request.fps is not None and not 0 < request.fps < math.inf:
        raise UsageError(f"fps must be a positive number, not {request.fps}")
    return request
