"""Finding out what a recording is, and refusing what cannot be used."""

import dataclasses
import math
from pathlib import Path
from typing import Any

from av.container import InputContainer
from av.stream import Disposition

from semo_av.errors import InputError
from semo_av.media.audio import with_mix
from semo_av.media.container import decode_from, main_stream, open_media, packets, seek
from semo_av.media.discovery import check_readable, is_picture, sequence_pictures
from semo_av.media.info import MAX_DURATION_S, SEQUENCE_FPS, MediaInfo, check_size
from semo_av.media.video import orientation

_PRIMING_S = 0.1
"""Audio encoders put up to this much padding before the picture's start."""
_SLACK_S = 0.25
"""Whole files differ from their stated length by up to this much."""
_TIMED_FORMATS = ("mov", "matroska", "flv", "mpegts")
_STILL_BRANDS = ("heic", "heix", "mif1", "avif")


def probe(path: Path, audio_track: int | None = None) -> MediaInfo:
    """Describe a video, a sound file, a picture or a folder of numbered pictures. Sound tracks count from 1."""
    check_readable(path)
    if path.is_dir() or is_picture(path):
        return _probe_pictures(path)
    with open_media(path) as container:
        info = _probe_streams(path, container)
        has_picture = any(not stream.disposition & Disposition.attached_pic for stream in container.streams.video)
    if info.kind == "video":
        info = _with_picture(info)
    if audio_track or info.audio_track:
        info = with_audio_track(info, audio_track or info.audio_track)
    if info.kind == "audio" and not info.channels:
        raise InputError(f"{path}: holds no picture or sound that can be decoded")
    lacking = {"picture": has_picture and not info.width, "sound": info.audio_tracks and not info.channels}
    return dataclasses.replace(info, unreadable=tuple(part for part, is_lacking in lacking.items() if is_lacking))


def with_audio_track(info: MediaInfo, number: int) -> MediaInfo:
    """The same recording on the same clock, as one of its sound tracks has it."""
    if not 1 <= number <= info.audio_tracks:
        raise InputError(f"{info.path}: there is no sound track {number}; it has {info.audio_tracks or 'none'}")
    info = dataclasses.replace(info, audio_track=number, channels=0, mix=())
    if first := next(decode_from(info, "audio", 0), None):
        return with_mix(dataclasses.replace(info, channels=first[1].layout.nb_channels))
    return info


def _probe_pictures(path: Path) -> MediaInfo:
    from semo_av.media.pictures import read_picture

    pictures = sequence_pictures(path) if path.is_dir() else [path]
    height, width, _ = read_picture(pictures[0]).shape
    kind: Any = "sequence" if path.is_dir() else "picture"
    return MediaInfo(path, kind, len(pictures) / SEQUENCE_FPS, width, height, SEQUENCE_FPS)


def _probe_streams(path: Path, container: InputContainer) -> MediaInfo:
    if container.metadata.get("major_brand") in _STILL_BRANDS:
        raise InputError(f"{path}: it is a HEIC or AVIF picture; give it the extension .heic or .avif")
    video, audio = main_stream(container, "video"), main_stream(container, "audio")
    streams = [stream for stream in (video, audio) if stream is not None]
    if not streams:
        raise InputError(f"{path}: holds no picture or sound that can be decoded")
    if video:
        check_size(path, video.width, video.height)
    starts_s = [_start_s(stream) for stream in streams]
    origin_s = starts_s[0] if starts_s[0] - starts_s[-1] < _PRIMING_S else starts_s[-1]
    stated_end_s = _stated_end_s(path, container, streams, origin_s)
    sounds = list(container.streams.audio)
    end_s = _last_time_s(path, container, [*streams, *(one for one in sounds if one is not audio)], stated_end_s)
    if end_s - origin_s > MAX_DURATION_S:
        raise InputError(f"{path}: lasts {(end_s - origin_s) / 3600:.0f} hours; the limit is {MAX_DURATION_S // 3600}")
    info = MediaInfo(
        path,
        "video" if video else "audio",
        duration_s=round(max(end_s - origin_s, 0.0), 6),
        audio_track=sounds.index(audio) + 1 if audio else 0,
        audio_tracks=len(sounds),
        origin_s=origin_s,
        missing_s=round(stated_end_s - end_s, 3) if stated_end_s - end_s > _SLACK_S else 0.0,
    )
    if not video:
        return info
    return dataclasses.replace(
        info,
        fps=float(video.average_rate or video.guessed_rate or SEQUENCE_FPS),
        pixel_aspect=float(video.sample_aspect_ratio or 1),
        # In HEVC, a frame marked as unreferenced may still serve a higher temporal layer.
        skippable=video.codec_context.name == "h264" and container.format.name.startswith(_TIMED_FORMATS),
    )


def _with_picture(info: MediaInfo) -> MediaInfo:
    """Add what only a decoded frame tells."""
    _, frame = next(decode_from(info, "video", 0), (0, None))
    if frame is None:
        return dataclasses.replace(info, kind="audio", fps=0.0)
    width, height = max(round(frame.width * info.pixel_aspect), 1), frame.height
    check_size(info.path, width, height)
    turn = orientation(frame)
    if not turn[0]:
        width, height = height, width
    skippable = info.skippable and not frame.interlaced_frame
    return dataclasses.replace(info, width=width, height=height, turn=turn, skippable=skippable)


def _start_s(stream: Any) -> float:
    return float((stream.start_time or 0) * stream.time_base)


def _stated_end_s(path: Path, container: InputContainer, streams: list[Any], origin_s: float) -> float:
    """The end that the file's header promises, on the file's clock; the origin where it promises none."""
    name, first = container.format.name, streams[0]
    if name == "aac" or (name == "mp3" and not first.start_time):  # FFmpeg guesses these from the bit rate.
        return origin_s
    if name == "avi" and first.type == "video":  # FFmpeg shortens an AVI or WAV header's length to fit the file.
        return float(first.frames * first.time_base)
    if name == "wav":
        return 8 * _wav_data_bytes(path) / first.bit_rate if first.codec_context.name.startswith("pcm") else origin_s
    if name.startswith(("matroska", "flv", "nut", "asf", "ogg")):
        stated_s = (container.duration or 0) / 1e6  # Some writers give the end, and others the length.
        return stated_s if stated_s > origin_s else origin_s + stated_s
    return max(_start_s(stream) + float((stream.duration or 0) * stream.time_base) for stream in streams)


def _wav_data_bytes(path: Path) -> int:
    """The size in the header, or zero. The `wave` module would refuse 24-bit and floating-point files."""
    with path.open("rb") as file:
        file.seek(12)
        while len(header := file.read(8)) == 8 and header[:4].strip(b"\0"):
            size = int.from_bytes(header[4:], "little")
            if header[:4] == b"data":
                return size if size < 0x7FF00000 else 0  # A recorder that cannot seek back writes a huge size.
            file.seek(size + size % 2, 1)
    return 0


def _last_time_s(path: Path, container: InputContainer, streams: list[Any], stated_end_s: float) -> float:
    """Where the packets really end: read the tail, or the whole file if the stated end is of no use."""
    is_long = stated_end_s - _start_s(streams[0]) > 30
    if not is_long or seek(container, streams[0], stated_end_s - 10):
        end_s = _scan(container, streams)
        if not is_long or math.isfinite(end_s):
            return max(end_s, _start_s(streams[0]))
    with open_media(path) as again:
        return max(_scan(again, [again.streams[stream.index] for stream in streams]), _start_s(streams[0]))


def _scan(container: InputContainer, streams: list[Any]) -> float:
    ticks_s = {stream.index: float(stream.time_base) for stream in streams}
    ends_s = (
        (stamp + (packet.duration or 0)) * ticks_s[packet.stream_index]
        for packet in packets(container, *streams)
        if (stamp := packet.dts if packet.pts is None else packet.pts) is not None
    )
    return max(ends_s, default=-math.inf)
