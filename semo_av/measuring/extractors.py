"""What can be measured in a chunk.

An extractor is an entry in `EXTRACTORS`. It returns a dataclass of plain arrays, and gets chunking, workers,
the cluster and its own cache entries from that alone. Heavy libraries are imported inside `measure`, which
runs in a worker.
"""

import functools
import importlib.util
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from semo_av.face.catalog import MEASURE_NAMES
from semo_av.face.track import FaceChunk
from semo_av.formats.transcripts import Transcript
from semo_av.measuring import feature_sets, listening
from semo_av.measuring.chunks import ChunkPlan, Span, face_spans, sound_spans, whole_span
from semo_av.measuring.listening import CEPSTRA, WHISPER, WORDS
from semo_av.measuring.measurements import Request
from semo_av.media import info as media_info
from semo_av.media.info import Damage, MediaInfo
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.measures import VoiceMeasures
from semo_av.voice.neural.rows import UtteranceRows

T = TypeVar("T")
Speech = TypeVar("Speech", VoiceMeasures, Transcript)

_SEAM_S = 0.1
"""Where a file's timestamps drift, two chunks may put one utterance on opposite sides of their boundary.
The later chunk therefore reaches back this far, and `without_repeats` drops what both found."""


@dataclass(frozen=True)
class Chunk:
    """A part of a recording, as an extractor reads it."""

    info: MediaInfo
    span_s: Span
    damage: Damage
    on_progress: Callable[[], None]

    def watched(self, items: Iterable[T]) -> Iterator[T]:
        """Report each item that is read, so that slow work is not taken for a hang."""
        for item in items:
            self.on_progress()
            yield item


@dataclass(frozen=True)
class Extractor:
    settings: Callable[[Request, MediaInfo], dict[str, Any] | None]
    """The keywords for `measure`, or `None` where the request does not ask for this extractor."""
    spans: Callable[[ChunkPlan, Span | None], list[Span]]
    measure: Callable[..., Any]
    result: type
    modules: tuple[str, ...]
    """Those whose `VERSION` the result depends on."""
    columns: tuple[str, ...] = ()

    @functools.cached_property
    def version(self) -> list[Any]:
        versions = [media_info.VERSION, *map(_stated_version, self.modules)]
        return [*versions, *(field.name for field in fields(self.result)), *self.columns]


def _stated_version(module: str) -> int:
    """Read from the source, because a run from the cache must not import the module's libraries."""
    spec: Any = importlib.util.find_spec(module)
    [number] = re.findall(r"^VERSION = (\d+)", spec.loader.get_source(module), re.MULTILINE)
    return int(number)


def _voice_settings(request: Request, info: MediaInfo) -> dict[str, Any] | None:
    if not (request.voice and info.channels):
        return None
    info.check_channel(request.channel)
    return {"channel": request.channel}


def _measure_voice(chunk: Chunk, channel: int | None) -> VoiceMeasures:
    from semo_av.voice.extract import measure_utterances

    return measure_utterances(_utterances(chunk, channel))


def _utterances(chunk: Chunk, channel: int | None) -> Iterator[Any]:
    from semo_av.media.audio import read_samples
    from semo_av.voice.extract import find_utterances
    from semo_av.voice.segmenter import WARM_UP_S

    start_s = max(chunk.span_s[0] - WARM_UP_S, 0.0)
    blocks = read_samples(chunk.info, start_s, channel=channel, damage=chunk.damage)
    return find_utterances(chunk.watched(blocks), start_s, (chunk.span_s[0] - _SEAM_S, chunk.span_s[1]))


def _listener(kind: str, measure: Callable[..., Any], result: type, module: str, chunk_s: float) -> Extractor:
    """An extractor for the neural models, which read the same utterances as the cues are measured in."""

    def settings(request: Request, info: MediaInfo) -> dict[str, Any] | None:
        own, shared = request.listening.settings(kind), _voice_settings(request, info)
        return None if own is None or shared is None else own | shared

    def measure_chunk(chunk: Chunk, channel: int | None, **own: Any) -> Any:
        from semo_av.voice.extract import voices_among

        return measure(voices_among(_utterances(chunk, channel)), **own)

    spans = functools.partial(sound_spans, length_s=chunk_s)
    return Extractor(settings, spans, measure_chunk, result, (*_VOICE_MODULES, f"semo_av.voice.neural.{module}"))


def _feature_set(name: str, *, whole: bool = False) -> Extractor:
    kind = feature_sets.WHOLE[name] if whole else name

    def settings(request: Request, info: MediaInfo) -> dict[str, Any] | None:
        if kind not in request.listening.sets or not info.channels:
            return None
        info.check_channel(request.channel)
        return {"channel": request.channel}

    def measure(chunk: Chunk, channel: int | None) -> UtteranceRows:
        from semo_av.media.audio import read_samples

        if not whole:
            return feature_sets.measure_each(name, _utterances(chunk, channel))
        blocks = read_samples(chunk.info, *chunk.span_s, channel=channel, damage=chunk.damage)
        return feature_sets.measure_whole(name, chunk.info, chunk.watched(blocks))

    if whole:
        return Extractor(settings, whole_span, measure, UtteranceRows, feature_sets.MODULES)
    return Extractor(settings, sound_spans, measure, UtteranceRows, (*_VOICE_MODULES, *feature_sets.MODULES))


def without_repeats(chunks: Iterable[Speech]) -> list[Speech]:
    """An utterance on the seam of two chunks is in both, and stays in the first."""
    parts, heard_s = [], -math.inf
    for chunk in chunks:
        is_new = (chunk.start_s + chunk.end_s) / 2 > heard_s
        parts.append(chunk if is_new.all() else chunk.select(is_new))
        heard_s = chunk.end_s.max(initial=heard_s)
    return parts


def _face_settings(request: Request, info: MediaInfo) -> dict[str, Any] | None:
    return {"fps": float(request.fps) if request.fps and info.kind == "video" else None} if request.face else None


def _measure_faces(chunk: Chunk, fps: float | None) -> FaceChunk:
    from semo_av.face.tracker import measure_faces
    from semo_av.media.video import read_frames

    frames = read_frames(chunk.info, *chunk.span_s, fps=fps, damage=chunk.damage)
    return measure_faces(chunk.watched(frames), stills=chunk.info.kind != "video")


_VOICE_MODULES = ("semo_av.voice.extract",)
_FACE_MODULES = ("semo_av.face.tracker", "semo_av.face.geometry", "semo_av.face.appearance")
EXTRACTORS = {
    "face": Extractor(_face_settings, face_spans, _measure_faces, FaceChunk, _FACE_MODULES, MEASURE_NAMES),
    "voice": Extractor(_voice_settings, sound_spans, _measure_voice, VoiceMeasures, _VOICE_MODULES, CUE_NAMES),
    # Whisper's encoder is slow enough for a minute of sound to be worth sharing among workers.
    WHISPER: _listener(WHISPER, listening.measure_layers, UtteranceRows, "encoder", 20),
    CEPSTRA: _listener(CEPSTRA, listening.measure_cepstra, UtteranceRows, "cepstra", 120),
    WORDS: _listener(WORDS, listening.measure_words, Transcript, "recognition", 120),
    **{name: _feature_set(name) for name in feature_sets.SETS},
    **{kind: _feature_set(name, whole=True) for name, kind in feature_sets.WHOLE.items()},
}
