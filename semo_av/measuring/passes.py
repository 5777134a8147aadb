"""Running extractors over a recording's chunks.

A pass reads the picture or the sound once. Its result is a dataclass of plain arrays, and has cache entries of its
own. Heavy libraries are imported inside `measure`, which runs in a worker.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from semo_av.errors import InputError
from semo_av.extractor import Extractor
from semo_av.face.extractors import FRAME_EXTRACTORS
from semo_av.face.track import FaceChunk
from semo_av.formats.transcripts import Transcript
from semo_av.measuring.chunks import Chunk, ChunkPlan, Span, face_spans, sound_spans
from semo_av.measuring.measurements import Request
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.voice.extractors import UTTERANCE_EXTRACTORS, VOICE_CUES, VOICE_FEATURES, WORDS
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.neural.rows import UtteranceRows

Speech = TypeVar("Speech", VoiceMeasures, Transcript)

EXTRACTORS = FRAME_EXTRACTORS | UTTERANCE_EXTRACTORS
FACE, VOICE = "face", "voice"
LONGEST_WHOLE_S = 1800


@dataclass(frozen=True)
class Pass:
    name: str
    """`FACE`, `VOICE`, or the name of its one extractor."""
    extractors: tuple[Extractor, ...]
    fps: float | None = None
    channel: int | None = None
    whole: bool = False
    """Whether all the sound counts as one utterance, pauses included, as openSMILE itself would take it."""

    @property
    def result(self) -> type:
        return {FACE: FaceChunk, VOICE: VoiceMeasures, WORDS.name: Transcript}.get(self.name, UtteranceRows)

    def cache_key(self) -> list[Any]:
        cutting = [] if self.name in (FACE, VOICE) or self.whole else [VOICE_CUES]
        return [one.cache_key for one in (*cutting, *self.extractors)]

    def spans(self, plan: ChunkPlan, within_s: Span | None) -> list[Span]:
        if self.name == FACE:
            return face_spans(plan, within_s)
        return [within_s or (0.0, math.inf)] if self.whole else sound_spans(plan, within_s, self.extractors[0].chunk_s)

    def measure(self, chunk: Chunk) -> Any:
        if self.name == FACE:
            from semo_av.face.tracker import measure_faces

            return measure_faces(chunk.frames(self.fps), self.extractors, stills=chunk.info.kind != "video")
        return self.hear(_as_one(chunk, self.channel) if self.whole else chunk.utterances(self.channel))

    def hear(self, utterances: Iterable[Any]) -> Any:
        from semo_av.voice.extract import measure_utterances

        first = self.extractors[0]
        return (measure_utterances if self.name == VOICE else partial(first.load(), **dict(first.settings)))(utterances)


def frame_extractors(needs: Iterable[Extractor] = ()) -> tuple[Extractor, ...]:
    wanted = {one.name: one for one in (*(one for one in FRAME_EXTRACTORS.values() if one.always), *needs)}
    return tuple(wanted[name] for name in FRAME_EXTRACTORS if name in wanted)


def sound_passes(needs: Iterable[Extractor], channel: int | None = None, *, whole: bool = False) -> list[Pass]:
    """Those beyond `VOICE`."""
    wanted = {one.name: one for one in needs if one.row == "utterance" and one.function}
    return [Pass(name, (one,), channel=channel, whole=whole) for name, one in wanted.items()]


def passes_for(request: Request, plan: ChunkPlan) -> Iterator[Pass]:
    info, channel = plan.info, request.channel
    if request.face:
        fps = float(request.fps) if request.fps and info.kind == "video" else None
        yield Pass(FACE, frame_extractors(request.needs), fps=fps)
    if info.channels and (request.voice or request.whole):
        info.check_channel(channel)
        yield from [Pass(VOICE, (VOICE_CUES, VOICE_FEATURES), channel=channel)] if request.voice else []
        yield from sound_passes(request.needs, channel, whole=request.whole)


def _as_one(chunk: Chunk, channel: int | None) -> Iterator[Any]:
    from semo_av.media.audio import read_samples
    from semo_av.voice.segmenter import Utterance

    held, count = [np.empty(0, np.float32)], 0
    for block in chunk.watched(read_samples(chunk.info, *chunk.span_s, channel=channel, damage=chunk.damage)):
        held.append(block)
        if (count := count + len(block)) > LONGEST_WHOLE_S * SAMPLE_RATE_HZ:
            raise InputError(
                f"{chunk.info.path}: openSMILE holds a trial's sound in memory, so the limit is "
                f"{LONGEST_WHOLE_S // 60} minutes; give the manifest start and end columns"
            )
    yield Utterance(0.0, np.concatenate(held))


def without_repeats(chunks: Iterable[Speech]) -> list[Speech]:
    """An utterance on the seam of two chunks is in both, and stays in the first."""
    parts, heard_s = [], -math.inf
    for chunk in chunks:
        is_new = (chunk.start_s + chunk.end_s) / 2 > heard_s
        parts.append(chunk if is_new.all() else chunk.select(is_new))
        heard_s = chunk.end_s.max(initial=heard_s)
    return parts
