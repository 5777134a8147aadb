"""Opening a media file safely, choosing its streams, and decoding from a given time."""

import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import av
from av.container import InputContainer
from av.stream import Discard, Disposition

from semo_av.errors import InputError
from semo_av.media.info import MAX_PIXELS, Damage, MediaInfo

Kind = Literal["video", "audio"]

# Each of these holds all of its own data. Playlists, concat scripts and picture patterns, which name
# other files or URLs, are absent, and QuickTime's external references are switched off.
_FORMATS = (
    "aac,ac3,aiff,amr,asf,au,avi,caf,dv,eac3,flac,flv,gif,live_flv,matroska,mov,mp3,mpeg,mpegts,mxf,nistsphere,"
    "nut,ogg,w64,wav,yuv4mpegpipe"
)
_OPTIONS = {"format_whitelist": _FORMATS, "protocol_whitelist": "file", "enable_drefs": "0"}
_DECODER_OPTIONS = {"max_pixels": str(MAX_PIXELS)}
_FRAMING_BYTES = 1024
_LONGEST_STEP_S = 0.25
_CLOCK_RESET_S = 2.0


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    try:
        # The prefix keeps a name such as "http:talk.mp4" from being read as a protocol.
        container = av.open(f"file:{path.absolute()}", options=_OPTIONS | _DECODER_OPTIONS, metadata_errors="replace")
    except av.FFmpegError as error:
        cause = error.strerror if isinstance(error, FileNotFoundError | PermissionError) else _unreadable(path)
        raise InputError(f"{path}: {cause}") from error
    with container:
        try:
            yield container
        except av.FFmpegError as error:
            raise InputError(f"{path}: cannot be decoded: {error.strerror}") from error


def _unreadable(path: Path) -> str:
    with path.open("rb") as file:
        if file.read(8)[4:] == b"ftyp":
            return "the MP4 file's index is missing or damaged, as when a recording or a copy is cut short"
    return "not a video, sound or picture file in a format that semo-av reads"


def main_stream(container: InputContainer, kind: Kind, audio_track: int = 0) -> Any:
    """The numbered sound track, or else the stream that a player would choose, or `None`. Cover art is not video."""
    if kind == "audio" and audio_track:
        stream = container.streams.audio[audio_track - 1]
        return stream if stream.codec_context else None
    streams = [
        stream
        for stream in getattr(container.streams, kind)
        if stream.codec_context and not stream.disposition & Disposition.attached_pic
    ]
    return max(streams, key=lambda stream: bool(stream.disposition & Disposition.default), default=None)


def packets(
    container: InputContainer, *streams: Any, on_damage: Callable[[], None] = lambda: None
) -> Iterator[av.Packet]:
    """The streams' packets, up to the end of the file or the point where it stops making sense."""
    try:
        yield from (packet for packet in container.demux(*streams) if packet.size)
    except (av.InvalidDataError, av.EOFError):
        on_damage()


def seek(container: InputContainer, stream: Any, file_time_s: float) -> bool:
    """Go to a key frame at or before a time, if the file allows it."""
    try:
        container.seek(round(file_time_s / stream.time_base), stream=stream)
    except av.FFmpegError:
        return False
    return True


def decode_from(
    info: MediaInfo,
    kind: Kind,
    start_s: float,
    damage: Damage | None = None,
    prepare: Callable[[av.Packet], None] | None = None,
) -> Iterator[tuple[float, Any]]:
    """Frames and their times, from `start_s` or somewhat before it.

    `prepare` sees each packet before the decoder does. One that fails is left out, and added to `damage`.
    """
    # Files without an index seek past the place that was asked for, so step back until the first frame is early enough.
    for back_s in itertools.chain([0], (4**power for power in itertools.count())):
        target_s = start_s - back_s
        with open_media(info.path) as container:
            stream = main_stream(container, kind, info.audio_track)
            if stream is None:
                return
            if target_s > 0 and not seek(container, stream, info.origin_s + target_s):
                continue
            frames = _decode(container, stream, info, damage or Damage(), prepare)
            first = list(itertools.islice(frames, 1))
            if target_s <= 0 or (first and first[0][0] <= start_s):
                yield from itertools.chain(first, frames)
                return


def _stream_packets(container: InputContainer, stream: Any, info: MediaInfo, damage: Damage) -> Iterator[av.Packet]:
    """Demuxers step over damage without a word. Unread bytes tell that from a pause in a screen recording."""
    is_indexed = container.format.name.startswith("mov")
    if is_indexed:  # Then reading the sound need not read the picture's gigabytes too.
        for other in container.streams:
            other.discard = Discard.default if other is stream else Discard.all
    position, end_s, stepped_over, tick_s = math.inf, math.inf, False, float(stream.time_base)

    def lose_the_rest() -> None:
        damage.add(end_s, info.duration_s - end_s)

    for packet in packets(container, on_damage=lose_the_rest):
        if not is_indexed and packet.pos is not None:
            stepped_over |= packet.pos - position > _FRAMING_BYTES
            position = packet.pos + packet.size
        if packet.stream_index == stream.index:
            if packet.dts is not None:
                start_s = packet.dts * tick_s - info.origin_s
                if stepped_over and start_s - end_s > _LONGEST_STEP_S:
                    damage.add(end_s, start_s - end_s)
                end_s, stepped_over = start_s + (packet.duration or 0) * tick_s, False
            yield packet


def _decode(
    container: InputContainer,
    stream: Any,
    info: MediaInfo,
    damage: Damage,
    prepare: Callable[[av.Packet], None] | None,
) -> Iterator[tuple[float, Any]]:
    decoder, tick_s, is_video = stream.codec_context, float(stream.time_base), stream.type == "video"
    decoder.thread_count = 1  # Chunks run side by side, which costs less than threads do.
    source = _stream_packets(container, stream, info, damage)
    if is_video:
        decoder.options = dict(_DECODER_OPTIONS)
        source = itertools.dropwhile(lambda packet: not packet.is_keyframe, source)
    # AVI stores no presentation times: the frames, in the order shown, take the packets' slots in turn.
    slots: list[int] | None = [] if is_video and container.format.name == "avi" else None
    next_s, latest_s = 0.0, -math.inf
    for packet in itertools.chain(source, [None]):
        if packet and prepare:
            prepare(packet)
        try:
            frames = decoder.decode(packet)
        except av.FFmpegError:
            if packet:
                at_s = next_s if packet.pts is None else packet.pts * tick_s - info.origin_s
                damage.add(at_s, (packet.duration or 0) * tick_s or 1 / (info.fps or 50))
            continue
        if packet and slots is not None:  # Frames that the decoder drops after a seek give up their slots.
            slots[:] = [*slots, packet.dts or 0][-decoder.reorder_depth - 1 :]
        for frame in frames:
            stamp = slots.pop(0) if slots else frame.pts
            time_s = next_s if stamp is None else round(stamp * tick_s - info.origin_s, 6)
            next_s = time_s + (1 / info.fps if is_video else frame.samples / frame.rate)
            latest_s = max(latest_s, time_s)
            if time_s < latest_s - _CLOCK_RESET_S:
                raise InputError(
                    f"{info.path}: its clock jumps back from {latest_s:.1f} s to {time_s:.1f} s, as when "
                    "recordings are joined byte by byte; analyse the parts, or convert it with a video editor"
                )
            yield time_s, frame
