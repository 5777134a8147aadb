"""Measuring one recording: its plan, then its chunks, each from the cache or a worker, then the joined result."""

import functools
import os
import threading
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from semo_av.errors import InputError, SemoError
from semo_av.measuring import tasks
from semo_av.measuring.cache import Cache, Hashed
from semo_av.measuring.chunks import ChunkPlan, Span
from semo_av.measuring.measurements import Measurements, Request, Sound
from semo_av.measuring.microphones import Microphone
from semo_av.measuring.passes import FACE, Pass, face_pass, piece_passes, sound_of, sound_passes
from semo_av.measuring.pool import Pool
from semo_av.measuring.session import read_session
from semo_av.media.discovery import is_session
from semo_av.media.info import MediaInfo

_PLAN_RANK = -1
"""Plans are quick, and they are what gives the workers more to do."""
_STRETCH_S = 120
_MOST_SNAPSHOTS = 6000
"""About 20 MB, which one face reaches in over six hours."""


class _Part(NamedTuple):
    task: tasks.Task
    microphone: Microphone | None
    """`None` for the picture."""
    length_s: float
    future: Future[bytes | None] | None
    """`None`, or giving `None`, where the cache holds the result."""


class Recording:
    def __init__(self, request: Request, rank: int, cache: Cache, pool: Pool) -> None:
        self.request = request
        self.duration_s: float | None = None
        self._path = Path(request.path).absolute()
        self._rank, self._cache, self._pool = rank, cache, pool
        self._parts: list[_Part] = []
        self._cancelled = threading.Event()
        self._failures: list[Exception] = []
        first_step = functools.partial(read_session, request) if is_session(self._path) else self._plan
        self._planned: Future[Any] = pool.submit(_PLAN_RANK, first_step)

    def unfinished(self) -> list[Future[Any]]:
        if not self._planned.done():
            return [self._planned]
        return [part.future for part in self._parts if part.future and not part.future.done()]

    def done_s(self) -> float:
        done_s = sum(part.length_s for part in self._parts if not part.future or part.future.done())
        return (self.duration_s or 0) * done_s / (sum(part.length_s for part in self._parts) or 1)

    def cancel(self) -> None:
        self._cancelled.set()

    def result(self) -> Measurements | SemoError:
        try:
            planned = self._planned.result()
            return planned if isinstance(planned, Measurements) else self._join(*planned)
        except Exception as error:
            self.cancel()
            # The first failure cancels the other chunks, and is the one to report.
            return self._explain(self._failures[0] if self._failures else error)

    def _plan(self) -> tuple[Hashed, MediaInfo]:
        self._check_wanted()
        source = self._cache.identify(self._path)
        request = self.request
        plan = tasks.read_plan(self._obtain(source, tasks.plan_task(self._path, request.audio_track)), self._path)
        passes: list[tuple[Pass, Microphone | None]] = [(face_pass(request, plan.info), None)] * request.face
        passes += [(work, one) for one in self._microphones(plan) for work in sound_passes(request, *one.source)]
        wanted = [
            (tasks.chunk_task(work, heard.info if heard else plan.info, span_s), heard)
            for work, heard in passes
            for span_s in work.spans(plan, request.span_s)
        ]
        # Within each stretch of the recording the longest go first, so that the workers finish together.
        lengths_s = [min(task["span_s"][1], plan.info.duration_s) - task["span_s"][0] for task, _ in wanted]
        turns = sorted(range(len(wanted)), key=lambda n: (wanted[n][0]["span_s"][0] // _STRETCH_S, -lengths_s[n]))
        futures = {n: self._begin(source, wanted[n][0]) for n in turns}
        self._parts = [_Part(*part, lengths_s[n], futures[n]) for n, part in enumerate(wanted)]
        self.duration_s = plan.info.duration_s
        self._is_whole = len(wanted) == sum(len(work.spans(plan, None)) for work, _ in passes)
        return source, plan.info

    def _microphones(self, plan: ChunkPlan) -> tuple[Microphone, ...]:
        """Those that were found, unless the request says otherwise."""
        request = self.request
        if not (plan.info.channels and (request.voice or request.whole)):
            return ()
        plan.info.check_channel(request.channel)
        has_mix = len({one.info.audio_track for one in plan.microphones}) == 1
        is_mixed = has_mix and request.voices not in (None, len(plan.microphones))
        is_apart = not (request.channel or request.whole or is_mixed)
        return plan.microphones if is_apart else (Microphone(plan.info, request.channel),)

    def _begin(self, source: Hashed, task: tasks.Task) -> Future[bytes | None] | None:
        if self._cache.holds(source, tasks.entry_name(task)):
            return None
        return self._pool.submit(self._rank, functools.partial(self._prepare, source, task))

    def _prepare(self, source: Hashed, task: tasks.Task) -> bytes | None:
        """A result waits for its turn on disk, not in memory, where it can."""
        packed = self._obtain(source, task)
        return None if self._cache.holds(source, tasks.entry_name(task)) else packed

    def _obtain(self, source: Hashed, task: tasks.Task) -> bytes:
        """Look in the cache at the last moment, because another run may have done the work meanwhile."""
        self._check_wanted()
        entry = tasks.entry_name(task)
        if (packed := self._cache.load(source, entry)) is not None:
            return packed
        try:
            packed = self._pool.run(task, self._cancelled)
            source.check_unchanged()
        except Exception as error:
            self._failures.append(error)
            self.cancel()
            raise
        self._cache.store(source, entry, packed)
        return packed

    def _check_wanted(self) -> None:
        if self._cancelled.is_set():
            raise SemoError(f"{self._path}: measuring was cancelled")

    def _join(self, source: Hashed, info: MediaInfo) -> Measurements:
        results: dict[Microphone | None, list[dict[str, Any]]] = defaultdict(list)
        lost_s: dict[tuple[str, Microphone | None], float] = defaultdict(float)
        face_parts = sum(part.microphone is None for part in self._parts)
        while self._parts:  # Each part's bytes are let go as soon as they are read.
            task, microphone, _, future = self._parts.pop(0)
            result, lost_here_s = self._read(source, task, future)
            if microphone is None:
                result[FACE] = result[FACE].with_snapshots(_MOST_SNAPSHOTS // face_parts)
            results[microphone].append(result)
            lost_s[task["kind"], microphone] += lost_here_s
        faces = tuple(result[FACE] for result in results.pop(None, ()))
        damaged_s = max(lost_s.values(), default=0.0)
        sounds = tuple(
            sound_of(one, results.pop(one), functools.partial(self._listen, source, one))
            for one in list(results)
            if one
        )
        return Measurements(
            info=replace(info, path=self.request.path),
            content_hash=source.content_hash,
            frame_time_s=np.concatenate([np.empty(0), *(chunk.frame_time_s for chunk in faces)]),
            faces=faces,
            sounds=sounds,
            missing_s=info.missing_s + damaged_s,
            notes=(*_losses(info, damaged_s), *filter(None, [self._cache.failure])),
            is_whole=self._is_whole,
        )

    def _read(
        self, source: Hashed, task: tasks.Task, future: Future[bytes | None] | None
    ) -> tuple[dict[str, Any], float]:
        return tasks.read_chunk((future and future.result()) or self._obtain(source, task), task)

    def _listen(self, source: Hashed, microphone: Microphone, spans_s: Sequence[Span]) -> list[Sound]:
        passes = piece_passes(self.request, *microphone.source)
        wanted = [[tasks.chunk_task(work, microphone.info, one, alone=True) for work in passes] for one in spans_s]
        begun = [[(task, self._begin(source, task)) for task in own] for own in wanted]
        try:
            return [sound_of(microphone, [self._read(source, *part)[0] for part in own]) for own in begun]
        except Exception as error:
            raise self._explain(self._failures[0] if self._failures else error) from error

    def _explain(self, error: Exception) -> SemoError:
        """An error that names the file as the user did."""
        if isinstance(error, SemoError):
            return type(error)(str(error).replace(str(self._path), os.fspath(self.request.path), 1))
        if isinstance(error, OSError):
            return InputError(f"{self.request.path}: {error.strerror or error}")
        failure = SemoError(f"{self.request.path}: measuring failed: {type(error).__name__}: {error}")
        failure.__cause__ = error
        return failure


def _losses(info: MediaInfo, damaged_s: float) -> list[str]:
    notes = [f"the {part} cannot be decoded, so it was not measured" for part in info.unreadable]
    if info.missing_s:
        stated_s = info.duration_s + info.missing_s
        notes.append(f"the file is truncated: the last {info.missing_s:.1f} s of {stated_s:.1f} s are missing")
    if damaged_s:
        notes.append(f"the file is damaged: {damaged_s:.2f} s could not be decoded")
    return notes
