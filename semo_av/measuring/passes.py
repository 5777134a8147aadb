"""Running extractors over a recording's chunks.

A pass reads the picture or the sound once. Its result is a dataclass of plain arrays, and has cache entries of its
own. Heavy libraries are imported inside `measure`, which runs in a worker.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from semo_av.errors import InputError
from semo_av.extractor import Extractor
from semo_av.face.extractors import FRAME_EXTRACTORS
from semo_av.face.track import FaceChunk
from semo_av.formats.transcripts import Transcript
from semo_av.measuring.chunks import Chunk, ChunkPlan, Span, face_spans, sound_spans
from semo_av.measuring.measurements import Listen, Request, Sound
from semo_av.measuring.microphones import Microphone
from semo_av.media.info import SAMPLE_RATE_HZ, MediaInfo
from semo_av.voice.extractors import UTTERANCE_EXTRACTORS, VOICE_CUES, VOICE_FEATURES, WORDS
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.neural.rows import UtteranceRows
from semo_av.voice.voiceprints import VOICEPRINTS, Voiceprints

Timed = TypeVar("Timed", VoiceMeasures, Transcript, Voiceprints)

EXTRACTORS = FRAME_EXTRACTORS | UTTERANCE_EXTRACTORS | {VOICEPRINTS.name: VOICEPRINTS}
FACE, VOICE = "face", "voice"
LONGEST_WHOLE_S = 1800
_SHORTEST_CONVERSATION_S = 8.0
"""In less, two voices could not be told from one, so short clips are spared the voiceprints."""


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
    def results(self) -> dict[str, type]:
        """Voiceprints come with the voice, since finding the utterances again would cost nearly as much as they do."""
        own = {FACE: FaceChunk, VOICE: VoiceMeasures, WORDS.name: Transcript}.get(self.name, UtteranceRows)
        return {self.name: own} | ({VOICEPRINTS.name: Voiceprints} if VOICEPRINTS in self.extractors else {})

    def cache_key(self) -> list[Any]:
        cutting = [] if self.name in (FACE, VOICE) or self.whole else [VOICE_CUES]
        return [one.cache_key for one in (*cutting, *self.extractors)]

    def spans(self, plan: ChunkPlan, within_s: Span | None) -> list[Span]:
        if self.name == FACE:
            return face_spans(plan, within_s)
        return [within_s or (0.0, math.inf)] if self.whole else sound_spans(plan, within_s, self.extractors[0].chunk_s)

    def measure(self, chunk: Chunk) -> dict[str, Any]:
        if self.name == FACE:
            from semo_av.face.tracker import measure_faces

            return {FACE: measure_faces(chunk.frames(self.fps), self.extractors, stills=chunk.info.kind != "video")}
        return self.hear(_as_one(chunk, self.channel) if self.whole else chunk.utterances(self.channel))

    def hear(self, utterances: Iterable[Any]) -> dict[str, Any]:
        from semo_av.voice.extract import measure_utterances

        if self.name != VOICE:
            return {self.name: self.extractors[0].load()(utterances, **dict(self.extractors[0].settings))}
        if VOICEPRINTS not in self.extractors:
            return {VOICE: measure_utterances(utterances)}
        held = list(utterances)
        return {VOICE: measure_utterances(held), VOICEPRINTS.name: VOICEPRINTS.load()(held)}


def frame_extractors(needs: Iterable[Extractor] = ()) -> tuple[Extractor, ...]:
    wanted = {one.name: one for one in (*(one for one in FRAME_EXTRACTORS.values() if one.always), *needs)}
    return tuple(wanted[name] for name in FRAME_EXTRACTORS if name in wanted)


def face_pass(request: Request, info: MediaInfo) -> Pass:
    fps = float(request.fps) if request.fps and info.kind == "video" else None
    return Pass(FACE, frame_extractors(request.needs), fps=fps)


def sound_passes(request: Request, info: MediaInfo, channel: int | None) -> list[Pass]:
    printed = request.voices > 1 if request.voices else info.duration_s >= _SHORTEST_CONVERSATION_S
    voice = Pass(VOICE, (VOICE_CUES, VOICE_FEATURES, *[VOICEPRINTS] * printed), channel=channel)
    wanted = {one.name: one for one in request.needs if one.row == "utterance" and one.function}
    further = [Pass(name, (one,), channel=channel, whole=request.whole) for name, one in wanted.items()]
    return [voice] * request.voice + further


def piece_passes(request: Request, info: MediaInfo, channel: int | None) -> list[Pass]:
    """For a part of an utterance. Whose it is, and its words, are known from the whole."""
    return [work for work in sound_passes(replace(request, voices=1), info, channel) if work.name != WORDS.name]


def sound_of(microphone: Microphone, results: Iterable[Mapping[str, Any]], listen: Listen | None = None) -> Sound:
    """Join the results of the sound's passes, each in time order."""
    parts = defaultdict(list)
    for name, part in (item for result in results for item in result.items()):
        parts[name].append(part)
    voice, words, prints = (without_repeats(parts.pop(name, [])) for name in (VOICE, WORDS.name, VOICEPRINTS.name))
    return Sound(
        microphone,
        VoiceMeasures.concatenate(voice),
        {name: UtteranceRows.concatenate(rows) for name, rows in parts.items()},
        Transcript.concatenate(words) if words else None,
        Voiceprints.concatenate(prints) if prints else None,
        listen,
    )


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


def without_repeats(chunks: Iterable[Timed]) -> list[Timed]:
    """An utterance on the seam of two chunks is in both, and stays in the first."""
    parts, heard_s = [], -math.inf
    for chunk in chunks:
        is_new = (chunk.start_s + chunk.end_s) / 2 > heard_s
        parts.append(chunk if is_new.all() else chunk.select(is_new))
        heard_s = chunk.end_s.max(initial=heard_s)
    return parts
