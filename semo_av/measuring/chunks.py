"""Cutting a recording into chunks. The file alone decides, so results never depend on the number of workers."""

import bisect
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from semo_av.measuring.microphones import Microphone, find_microphones
from semo_av.media.info import Damage, MediaInfo

T = TypeVar("T")
Span = tuple[float, float]

_SEAM_S = 0.1
"""Where a file's timestamps drift, two chunks may put one utterance on opposite sides of their boundary.
The later chunk therefore reaches back this far, and `passes.without_repeats` drops what both found."""
_FACE_CHUNK_S = (7.5, 30.0)
"""A short video gets short chunks, which keep every core busy; a long one gets fewer starts and cache entries."""
_FACE_CHUNKS = 24
_LONGEST_FACE_CHUNK_S = 120


@dataclass(frozen=True)
class Chunk:
    """A part of a recording, as a worker reads it."""

    info: MediaInfo
    span_s: Span
    damage: Damage
    on_progress: Callable[[], None]
    alone: bool = False
    """Whether it is part of an utterance, to be heard with nothing from before or after."""

    def watched(self, items: Iterable[T]) -> Iterator[T]:
        """Report each item that is read, so that slow work is not taken for a hang."""
        for item in items:
            self.on_progress()
            yield item

    def frames(self, fps: float | None) -> Iterator[Any]:
        from semo_av.media.video import read_frames

        return self.watched(read_frames(self.info, *self.span_s, fps=fps, damage=self.damage))

    def utterances(self, channel: int | None) -> Iterator[Any]:
        from semo_av.media.audio import read_samples
        from semo_av.voice.extract import find_utterances
        from semo_av.voice.parts import utterances_in_part
        from semo_av.voice.segmenter import WARM_UP_S

        start_s, end_s = self.span_s if self.alone else (max(self.span_s[0] - WARM_UP_S, 0.0), math.inf)
        blocks = self.watched(read_samples(self.info, start_s, end_s, channel=channel, damage=self.damage))
        if self.alone:
            return utterances_in_part(blocks, start_s)
        return find_utterances(blocks, start_s, (self.span_s[0] - _SEAM_S, self.span_s[1]))


@dataclass(frozen=True)
class ChunkPlan:
    info: MediaInfo
    face_starts_s: tuple[float, ...]
    microphones: tuple[Microphone, ...]


def make_plan(info: MediaInfo, *, any_track: bool) -> ChunkPlan:
    """With ``any_track``, speech is looked for on every sound track, and the plan's facts are of the first with any."""
    microphones = find_microphones(info, any_track=any_track)
    return ChunkPlan(microphones[0].info if microphones else info, _face_starts(info), microphones)


def _face_starts(info: MediaInfo) -> tuple[float, ...]:
    """Face chunks start on key frames where they can, since decoding must start on one."""
    from semo_av.media.video import key_frames_before

    if info.kind != "video":
        return tuple(_even_starts(info.duration_s, _FACE_CHUNK_S[1]))
    length_s = min(max(info.duration_s / _FACE_CHUNKS, _FACE_CHUNK_S[0]), _FACE_CHUNK_S[1])
    wanted_s = _even_starts(info.duration_s, length_s)[1:]
    starts_s = [0.0]
    for time_s, key_s in zip(wanted_s, key_frames_before(info, wanted_s), strict=True):
        if starts_s[-1] + length_s / 3 < key_s <= time_s + length_s / 2:
            starts_s.append(key_s)
        elif time_s - starts_s[-1] > _LONGEST_FACE_CHUNK_S:
            starts_s.append(time_s)
    return tuple(starts_s)


def face_spans(plan: ChunkPlan, within_s: Span | None) -> list[Span]:
    return _spans(list(plan.face_starts_s), within_s) if plan.info.width else []


def sound_spans(plan: ChunkPlan, within_s: Span | None, length_s: float) -> list[Span]:
    from semo_av.voice.segmenter import LONGEST_S

    # An utterance belongs to the chunk in which it starts.
    within_s = within_s and (within_s[0] - LONGEST_S, within_s[1])
    return _spans(_even_starts(plan.info.duration_s, length_s), within_s) if plan.info.channels else []


def _even_starts(duration_s: float, length_s: float) -> list[float]:
    return [float(index * length_s) for index in range(max(1, round(duration_s / length_s)))]


def _spans(starts_s: list[float], within_s: Span | None) -> list[Span]:
    """The last chunk has no end, so nothing is lost where a file is longer than it seemed."""
    spans = list(itertools.pairwise([*starts_s, math.inf]))
    if within_s is None:
        return spans
    first = max(bisect.bisect_right(starts_s, within_s[0]) - 1, 0)
    return spans[first : max(bisect.bisect_right(starts_s, within_s[1]), first + 1)]
