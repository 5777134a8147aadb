"""Timestamped frames from videos, pictures and sequences."""

import math
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any

import av
import numpy as np
from av.sidedata.sidedata import SideDataContainer

from semo_av.arrays import Image
from semo_av.errors import InputError
from semo_av.media.colour import hdr_curve, yuv_to_rgb
from semo_av.media.container import decode_from, main_stream, open_media, packets, seek
from semo_av.media.discovery import sequence_pictures
from semo_av.media.frame import Frame, Plane, placement
from semo_av.media.info import SEQUENCE_FPS, Damage, MediaInfo

_ROUNDING_S = 0.001
"""Matroska and FLV round times to milliseconds; a frame this close before a boundary counts as on it."""
_REORDER_S = 1.0
"""Packets are stored out of their order of display by less than this."""
_PLANAR_YUV = re.compile(r"yuv[aj]?4[0-4][0-4]p(10le)?")
_FULL_RANGE = 2


def read_frames(
    info: MediaInfo, start_s: float = 0, end_s: float = math.inf, fps: float | None = None, damage: Damage | None = None
) -> Iterator[Frame]:
    """Frames from `start_s` up to, but not including, `end_s`.

    With `fps`, a video gives the first frame of each 1/fps interval counted from time zero, so ranges
    read apart give the same frames as one read of the whole. Pictures and sequences ignore `fps`.
    """
    if info.kind == "video":
        return _video_frames(info, start_s, end_s, fps, damage or Damage())
    return _picture_frames(info, start_s, end_s, damage or Damage()) if info.width else iter(())


def frame_from_array(image: Image, time_s: float, canvas: tuple[int, int] | None = None) -> Frame:
    """An RGB array as a frame, fitted into a displayed size of `canvas` if that is given."""
    size = (image.shape[1], image.shape[0])
    canvas = canvas or size
    return Frame(time_s, *canvas, (Plane(np.ascontiguousarray(image), placement(size, size, canvas)),))


def key_frames_before(info: MediaInfo, times_s: list[float]) -> list[float]:
    """For each time, the nearest earlier one at which decoding can start; itself where the file does not say."""
    if info.kind != "video" or not times_s:
        return times_s
    found = []
    with open_media(info.path) as container:
        stream = main_stream(container, "video")
        for time_s in times_s:
            packet = next(packets(container, stream), None) if seek(container, stream, info.origin_s + time_s) else None
            is_key = packet is not None and packet.is_keyframe and packet.pts is not None
            found.append(_packet_time_s(packet, info) if is_key else time_s)
    return found


def orientation(frame: av.VideoFrame) -> tuple[int, ...]:
    """The quarter turns and mirroring that a frame's display matrix asks for, as `placement` takes them."""
    # Unlike `frame.side_data`, this makes no reference cycle, which would hold frames until the next collection.
    matrix = SideDataContainer(frame).get("DISPLAYMATRIX")  # type: ignore[call-arg]
    if matrix is None:
        return (1, 0, 0, 1)
    a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist()
    a_sign, b_sign, c_sign, d_sign = (-1 if value < 0 else 1 for value in (a, b, c, d))
    return (a_sign, 0, 0, d_sign) if abs(a) >= abs(b) else (0, b_sign, c_sign, 0)


def _picture_frames(info: MediaInfo, start_s: float, end_s: float, damage: Damage) -> Iterator[Frame]:
    from semo_av.media.pictures import read_picture

    for index, path in enumerate(sequence_pictures(info.path) if info.kind == "sequence" else [info.path]):
        time_s = round(index / SEQUENCE_FPS, 6)
        if start_s <= time_s + _ROUNDING_S < end_s:
            try:
                yield frame_from_array(read_picture(path), time_s, (info.width, info.height))
            except InputError:
                if info.kind == "picture":
                    raise
                damage.add(time_s, 1 / SEQUENCE_FPS)


def _video_frames(info: MediaInfo, start_s: float, end_s: float, fps: float | None, damage: Damage) -> Iterator[Frame]:
    def interval(time_s: float) -> float:
        return math.floor((time_s + _ROUNDING_S) * fps) if fps else time_s

    # Whether a frame is the first of its interval depends on those before it, so read from the interval's start.
    from_s = math.floor(start_s * fps + 1e-6) / fps if fps else start_s
    last = -math.inf
    # That would decode all the way from the key frame before, so where it can the packets' times tell instead.
    if info.skippable and from_s + _ROUNDING_S < start_s and _has_frame_between(info, from_s, start_s):
        last, from_s = interval(from_s), start_s
    skipper = _skipper(info, from_s, interval) if info.skippable and (fps or from_s) else None
    for time_s, frame in decode_from(info, "video", from_s and from_s + _ROUNDING_S / 2, damage, skipper):
        if time_s + _ROUNDING_S >= end_s:
            return
        if interval(time_s) > last:
            last = interval(time_s)
            if time_s + _ROUNDING_S >= start_s:
                yield _as_frame(frame, max(time_s, 0.0), info)


def _has_frame_between(info: MediaInfo, start_s: float, end_s: float) -> bool:
    with open_media(info.path) as container:
        stream = main_stream(container, "video")
        found = packets(container, stream) if seek(container, stream, info.origin_s + start_s) else ()
        times_s = (_packet_time_s(packet, info) + _ROUNDING_S for packet in found if packet.pts is not None)
        return any(start_s <= time_s < end_s for time_s in takewhile(lambda at_s: at_s < end_s + _REORDER_S, times_s))


def _skipper(info: MediaInfo, from_s: float, interval: Callable[[float], float]) -> Callable[[av.Packet], None]:
    """Let the decoder drop a frame that will not be sampled and that no other refers to. No result changes."""
    recent: deque[tuple[float, float]] = deque(maxlen=8)

    def prepare(packet: Any) -> None:
        unwanted = False
        if packet.pts is not None:
            time_s = _packet_time_s(packet, info)
            own = interval(time_s)
            unwanted = time_s + _ROUNDING_S < from_s or any(at_s < time_s and at == own for at_s, at in recent)
            recent.append((time_s, own))
        packet.stream.codec_context.skip_frame = "NONREF" if unwanted else "DEFAULT"

    return prepare


def _packet_time_s(packet: Any, info: MediaInfo) -> float:
    return round(packet.pts * float(packet.time_base) - info.origin_s, 6)


def _as_frame(frame: Any, time_s: float, info: MediaInfo) -> Frame:
    canvas = (info.width, info.height)
    shown = (frame.width * info.pixel_aspect, float(frame.height))
    if not info.turn[0]:
        shown = (shown[1], shown[0])
    if abs(shown[0] / shown[1] * info.height / info.width - 1) < 0.01:  # Rounded sizes need no bars.
        shown = canvas

    def plane(pixels: Any, stored: tuple[float, float], black: int) -> Plane:
        where = placement(stored, shown, canvas, info.turn)
        if frame.interlaced_frame:  # The two fields were taken at different times: keep the upper one.
            return Plane(pixels[::2], np.array([[1, 0, 0], [0, 0.5, 0.25], [0, 0, 1]]) @ where, black)
        return Plane(pixels, where, black)

    if not _PLANAR_YUV.fullmatch(frame.format.name):
        rgb = plane(frame.to_ndarray(format="rgb24"), (frame.width, frame.height), 0)
        return Frame(time_s, *canvas, (rgb,), None, hdr_curve(frame.color_trc))
    full_range = frame.color_range == _FULL_RANGE or "j" in frame.format.name
    dtype = np.uint16 if frame.format.name.endswith("le") else np.uint8
    planes = []
    for source, black in zip(frame.planes, (0 if full_range else 16, 128, 128), strict=False):
        pixels = np.frombuffer(source, dtype).reshape(source.height, -1)[:, : source.width]
        stored = (frame.width / round(frame.width / source.width), frame.height / round(frame.height / source.height))
        planes.append(plane(pixels, stored, black))
    return Frame(time_s, *canvas, tuple(planes), yuv_to_rgb(frame.colorspace, full_range), hdr_curve(frame.color_trc))
