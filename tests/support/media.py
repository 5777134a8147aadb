"""Recordings in the odd forms that phones, browsers and old corpora give, written with PyAV."""

import functools
import io
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

DEMO = Path(__file__).parents[2] / "examples" / "demo.mp4"
FPS = 25
RATE = 16_000

_ENCODER_OPTIONS = {
    "libx264": {"preset": "ultrafast", "crf": "14"},
    "libx265": {"preset": "ultrafast", "crf": "12", "x265-params": "log-level=none:pools=none:frame-threads=1"},
    "libvpx": {"deadline": "realtime", "cpu-used": "8", "qmin": "2", "qmax": "6", "b": "8M"},
    "flv": {"qmin": "1", "qmax": "2"},
    "mpeg2video": {"qmin": "1", "qmax": "2", "bf": "2"},
    "mpeg4": {"qmin": "1", "qmax": "2", "bf": "2"},
}
B_FRAMES = {"preset": "veryfast", "crf": "14", "g": "25", "x264-params": "bframes=3:b-adapt=0:scenecut=0"}


class _Pipe(io.RawIOBase):
    """A file that cannot seek, so the muxer never goes back to write a length or an index."""

    def __init__(self, file):
        self.write = file.write

    def writable(self):
        return True


def write_media(path, images=(), samples=None, *, video=None, audio=None, streamed=False, **container):
    """Write pictures and sound; `video` and `audio` hold the keywords of `_add_video` and `_add_audio`."""
    metadata = container.pop("metadata", {})
    with path.open("wb") as file, av.open(_Pipe(file) if streamed else file, "w", **container) as output:
        output.metadata.update(metadata)
        encoders = [_add_video(output, images, **video or {})] if len(images) else []
        encoders += [] if samples is None else [_add_audio(output, samples, **audio or {})]
        output.start_encoding()
        packets = [packet for encoder in encoders for packet in encoder]
        output.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base))
    return path


def _add_video(
    output, images, codec="libx264", pix_fmt="yuv420p", fps=FPS, times_s=None, options=None, rotation=0, mirror=False,
    **settings,
):  # fmt: skip
    stream = output.add_stream(codec, rate=fps, options=options or _ENCODER_OPTIONS.get(codec, {}))
    stream.height, stream.width = images[0].shape[:2]
    stream.pix_fmt, stream.thread_count = pix_fmt, 1
    tick = stream.codec_context.time_base = Fraction(1, fps if times_s is None else 600)
    if rotation or mirror:
        stream.set_display_rotation(rotation, hflip=mirror)
    for name, value in settings.items():
        setattr(stream.codec_context, name, value)
    colour = {"dst_colorspace": {1: "ITU709", 9: "BT2020"}.get(settings.get("colorspace"))}
    colour["dst_color_range"] = settings.get("color_range", 1) if pix_fmt.startswith("yuv") else None

    def encode():
        for index, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format="rgb24")
            frame = frame.reformat(format=pix_fmt, threads=1, **colour)
            frame.pts, frame.time_base = index if times_s is None else round(times_s[index] / tick), tick
            yield from stream.encode(frame)
        yield from stream.encode()

    return encode()


def _add_audio(output, samples, codec="flac", rate=RATE, start_s=0.0, gap_s=None, **settings):
    """`samples` is 16 kHz, of shape (samples,) or (channels, samples). Nothing is written for the range `gap_s`."""
    channels = np.atleast_2d(samples).astype(np.float32)
    layout = {1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}[len(channels)]
    stream = output.add_stream(codec, rate=rate, layout=layout, **settings)
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(channels.T).reshape(1, -1), format="flt", layout=layout)
    frame.rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), round(start_s * RATE)

    def encode():
        resampler = av.AudioResampler(stream.format, layout, rate, frame_size=1024)
        blocks = [*resampler.resample(frame), *resampler.resample(None), None]
        for packet in (packet for block in blocks for packet in stream.encode(block)):
            if not (gap_s and gap_s[0] <= packet.pts * packet.time_base < gap_s[1]):
                yield packet

    return encode()


def join_videos(path, *parts):
    """Put MPEG-TS parts end to end, as a stream whose picture size changes."""
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


def with_data_stream_first(flv):
    """Give an FLV a cue point ahead of its picture and sound, as in CREMA-D."""
    content = flv.read_bytes()
    body = b"\x02\x00\x0aonCuePoint\x08\x00\x00\x00\x00\x00\x00\x09"
    tag = b"\x12" + len(body).to_bytes(3) + bytes(7) + body + (11 + len(body)).to_bytes(4)
    flv.write_bytes(content[:13] + tag + content[13:])
    return flv


def with_cover_art(mp3, image):
    body = b"\x00image/jpeg\x00\x03\x00" + cv2.imencode(".jpg", image[..., ::-1])[1].tobytes()
    frame = b"APIC" + len(body).to_bytes(4) + bytes(2) + body
    size = bytes(len(frame) >> shift & 0x7F for shift in (21, 14, 7, 0))
    mp3.write_bytes(b"ID3\x03\x00\x00" + size + frame + mp3.read_bytes())
    return mp3


def replace_bytes(path, old, new):
    content = path.read_bytes()
    assert old in content
    path.write_bytes(content.replace(old, new))
    return path


def truncate(path, share):
    path.write_bytes(path.read_bytes()[: round(path.stat().st_size * share)])
    return path


def card(time_s=0.0, width=96, height=64):
    """A smooth, coloured picture with no symmetry, whose blue tells the time."""
    y, x = (np.indices((height, width)) + 0.5) / np.reshape((height, width), (2, 1, 1))
    blue = np.full_like(x, 0.5 + 0.4 * np.sin(7 * time_s))
    return (40 + 170 * np.dstack([x, y**2, blue])).astype(np.uint8)


def cards(seconds, **size):
    return [card(index / FPS, **size) for index in range(round(seconds * FPS))]


def warble(seconds):
    """A sound that never repeats, so that a shift in time shows."""
    time_s = np.arange(round(seconds * RATE)) / RATE
    phase = 2 * np.pi * 220 * time_s + 90 * np.sin(1.3 * time_s) + 20 * np.sin(7.7 * time_s)
    return (0.4 * np.sin(phase)).astype(np.float32)


@functools.cache
def demo_scene(start_s=3.0, end_s=6.2):
    """Pictures and sound from the synthetic demo: a resting face that breaks into a smile and speaks."""
    with av.open(DEMO) as container:
        frames = container.decode(video=0)
        images = [frame.to_ndarray(format="rgb24") for frame in frames if start_s <= frame.time + 1e-6 < end_s]
    with av.open(DEMO) as container:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    return images, samples[round(start_s * RATE) : round(end_s * RATE)]


def resized(images, width, height):
    return [cv2.resize(image, (width, height), interpolation=cv2.INTER_CUBIC) for image in images]


def odd_videos():
    """For each name, `write(folder, images, samples)`, giving a file that shows and sounds like its arguments."""

    def plain(name, change=lambda images: images, **options):
        return lambda folder, images, samples: write_media(folder / name, change(images), samples, **options)

    def turned(degrees):
        undo = functools.partial(np.rot90, k=-degrees // 90)
        return plain("turned.mp4", lambda images: [undo(image) for image in images], video={"rotation": degrees})

    def variable_rate(folder, images, samples):
        kept = [index for index in range(len(images)) if index % 5 != 1 or index > len(images) / 2]
        video = {"times_s": [index / FPS for index in kept]}
        return write_media(folder / "variable.mp4", [images[index] for index in kept], samples, video=video)

    def late_sound(folder, images, samples):
        return write_media(folder / "late.mkv", images, samples[RATE // 2 :], audio={"start_s": 0.5})

    def far_start(name, **audio):
        def write(folder, images, samples):
            video = {"times_s": 5000 + np.arange(len(images)) / FPS}
            return write_media(folder / name, images, samples, video=video, audio={"start_s": 5000, **audio})

        return write

    def changing_size(folder, images, samples):
        half, (height, width) = len(images) // 2, images[0].shape[:2]
        times_s = 1 + np.arange(len(images)) / FPS
        first = write_media(
            folder / "a.ts", images[:half], samples, video={"times_s": times_s}, audio={**aac, "start_s": 1}
        )
        larger = resized(images[half:], 2 * width, 2 * height)
        return join_videos(
            folder / "changing.ts", first, write_media(folder / "b.ts", larger, video={"times_s": times_s[half:]})
        )

    def stretched(images):
        return resized(images, images[0].shape[1] * 3 // 2, images[0].shape[0])

    aac = {"codec": "aac", "bit_rate": 96_000}
    opus = {"codec": "libopus", "rate": 48_000, "bit_rate": 96_000}
    flv = plain("data.flv", video={"codec": "flv"}, audio={"codec": "pcm_s16le", "rate": 44_100})
    tagged = plain("binary.mp4", metadata={"title": "MARK"})
    return {
        "rotation 90": turned(90),
        "rotation 180": turned(180),
        "rotation 270": turned(270),
        "mirrored": plain("mirror.mp4", lambda images: [image[:, ::-1] for image in images], video={"mirror": True}),
        "variable frame rate": variable_rate,
        "120 fps": plain(
            "fast.mp4",
            lambda images: [images[n * FPS // 120] for n in range(len(images) * 120 // FPS)],
            video={"fps": 120},
        ),
        "non-square pixels": plain("narrow.mp4", stretched, video={"sample_aspect_ratio": Fraction(2, 3)}),
        "odd size": plain(
            "odd.mkv", lambda images: resized(images, *np.add(images[0].shape[1::-1], 1)), video={"codec": "ffv1"}
        ),
        "interlaced": _interlaced,
        "10-bit HEVC": plain(
            "deep.mov", video={"codec": "libx265", "pix_fmt": "yuv420p10le", "colorspace": 9}, audio=aac
        ),
        "full range BT.709": plain("full.mp4", video={"colorspace": 1, "color_range": 2}),
        "size changes": changing_size,
        "WebM with no duration": plain(
            "call.webm", video={"codec": "libvpx"}, audio=opus, streamed=True, format="webm"
        ),
        "late sound": late_sound,
        "far first timestamp, Matroska": far_start("far.mkv"),
        "far first timestamp, MPEG-TS": far_start("far.ts", **aac),
        "data stream first": lambda *arguments: with_data_stream_first(flv(*arguments)),
        "binary metadata": lambda *arguments: replace_bytes(tagged(*arguments), b"MARK", b"\xff\xfe\x80\x81"),
        "AVI with B-frames": plain("old.avi", video={"options": B_FRAMES}, audio={"codec": "pcm_s16le"}),
    }


def _interlaced(folder, images, samples):
    """The lower field shows the next frame, so a moving edge is combed."""
    woven = [image.copy() for image in images]
    for image, later in zip(woven, images[1:], strict=False):
        image[1::2] = later[1::2]
    options = {**_ENCODER_OPTIONS["libx264"], "x264-params": "tff=1"}
    return write_media(folder / "interlaced.mkv", woven, samples, video={"options": options, "pix_fmt": "yuv422p"})


def odd_sounds():
    """For each name, `write(folder, samples)`."""

    def plain(name, channels=(1,), **audio):
        return lambda folder, samples: write_media(folder / name, samples=np.outer(channels, samples), audio=audio)

    mp3 = plain("art.mp3", codec="libmp3lame", rate=44_100, bit_rate=192_000)
    return {
        "stereo": plain("a.flac", (1, 1)),
        "silent left channel": plain("a.flac", (0, 1)),
        "opposite phase": plain("a.wav", (1, -1), codec="pcm_s16le"),
        "5.1": plain("a.flac", (0, 0, 1, 0, 0, 0)),
        "7.1": plain("a.wav", (1, 1, 1, 0, 0, 0, 1, 1), codec="pcm_s16le"),
        **{f"{rate} Hz": plain("a.flac", rate=rate) for rate in (8_000, 11_025, 44_100, 96_000)},
        **{codec: plain("a.wav", codec=codec) for codec in ("pcm_u8", "pcm_s24le", "pcm_s32le", "pcm_f32le")},
        "cover art": lambda folder, samples: with_cover_art(mp3(folder, samples), card()),
        "AAC": plain("a.m4a", codec="aac", rate=48_000, bit_rate=128_000),
        "Opus": plain("a.opus", codec="libopus", rate=48_000, bit_rate=96_000),
    }
