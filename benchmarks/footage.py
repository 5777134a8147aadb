"""Long test recordings, joined from the corpora: python -m benchmarks.footage DATA_FOLDER FILE

The file's name says which: minute.mp4, other.mp4, gallery.mp4 or hour.wav; or N-minutes.mp4 or N-gallery.mp4, which
repeat a minute that has been made.
"""

import itertools
import sys
import wave
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import numpy as np

from semo_av.formats.storage import whole_file
from semo_av.media.audio import read_samples
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.media.probe import probe

_FPS, _RATE_HZ = 30, 48_000
_ENCODING = {"preset": "veryfast", "b": "5M", "maxrate": "6M", "bufsize": "10M"}


def _clip_frames(clips: Iterable[Path]) -> Iterator[tuple[av.VideoFrame, np.ndarray]]:
    """Each frame with its share of the sound."""
    for path in clips:
        with av.open(path) as clip:
            pictures = list(clip.decode(video=0))
        with av.open(path) as clip:
            resampler = av.AudioResampler("flt", "mono", _RATE_HZ)
            sound = np.hstack(
                [part.to_ndarray() for frame in clip.decode(audio=0) for part in resampler.resample(frame)]
            )
        length = len(pictures) * _RATE_HZ // _FPS
        yield from zip(pictures, np.pad(sound[0], (0, length))[:length].reshape(len(pictures), 1, -1), strict=True)


def _write_minute(path: Path, frames: Iterable[tuple[av.VideoFrame, np.ndarray]], encoding: dict[str, str]) -> None:
    with av.open(path, "w", format="mp4") as output:
        video = output.add_stream("libx264", rate=_FPS, options=encoding)
        video.width, video.height = 1920, 1080
        audio = output.add_stream("aac", rate=_RATE_HZ, layout="mono")
        for index, (picture, samples) in enumerate(itertools.islice(frames, 60 * _FPS)):
            planes = picture.reformat(video.width, video.height, "yuv420p", interpolation="BICUBIC").to_ndarray()
            output.mux(video.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
            block = av.AudioFrame.from_ndarray(samples, format="flt", layout="mono")
            block.rate, block.pts = _RATE_HZ, index * samples.size
            output.mux(audio.encode(block))
        output.mux([*video.encode(), *audio.encode()])


def minute_of_video(data: Path, path: Path) -> None:
    """The first Javanese clips, as 1080p30 H.264 at 5 Mbit/s."""
    _write_minute(path, _clip_frames(sorted(data.glob("javanese/*.mp4"))), _ENCODING)


def other_minute(data: Path, path: Path) -> None:
    """Another person's clips, with two B-frames between the frames that must be decoded, as many cameras write."""
    clips = sorted(data.glob("javanese/05-*.mp4"))
    _write_minute(path, _clip_frames(clips), _ENCODING | {"profile": "high", "bf": "2", "g": "60"})


def gallery_minute(data: Path, path: Path) -> None:
    """Nine people in a grid, with the first one's sound."""

    def tiled(seats: tuple[tuple[av.VideoFrame, np.ndarray], ...]) -> tuple[av.VideoFrame, np.ndarray]:
        tiles = np.array([picture.to_ndarray(format="rgb24", width=640, height=360) for picture, _ in seats])
        grid = tiles.reshape(3, 3, 360, 640, 3).swapaxes(1, 2).reshape(1080, 1920, 3)
        return av.VideoFrame.from_ndarray(grid, format="rgb24"), seats[0][1]

    people = (itertools.cycle(sorted(data.glob(f"javanese/{person:02d}-*.mp4"))) for person in range(1, 10))
    _write_minute(path, map(tiled, zip(*map(_clip_frames, people), strict=False)), _ENCODING | {"g": "75"})


def repeat_minute(minute: Path, path: Path, times: int) -> None:
    """Join by stream copy. The cache knows only whole files and times in them, so repeats gain nothing from it."""
    with av.open(path, "w", format="mp4") as output:
        with av.open(minute) as source:
            copies = [output.add_stream_from_template(stream) for stream in source.streams]
        for repeat in range(times):
            with av.open(minute) as source:
                for packet in source.demux():
                    if packet.pts is not None and packet.pts >= 0:
                        shift = round(60 * repeat / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = copies[packet.stream.index]
                        output.mux(packet)


def hour_of_speech(data: Path, path: Path) -> None:
    """CREMA-D's clips end to end, no two the same, as 16 kHz WAV."""
    clips = sorted(data.glob("crema-d/**/*.opus"))
    left = 3600 * SAMPLE_RATE_HZ
    with wave.open(str(path), "wb") as output:
        output.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
        for block in (block for clip in clips for block in read_samples(probe(clip))):
            output.writeframes((np.clip(block[:left], -1, 1) * 32767).astype("<i2").tobytes())
            if (left := left - len(block)) <= 0:
                return


if __name__ == "__main__":
    folder, target = map(Path, sys.argv[1:])
    makers = {"minute": minute_of_video, "other": other_minute, "gallery": gallery_minute, "hour": hour_of_speech}
    with whole_file(target) as partial:
        if target.stem in makers:
            makers[target.stem](folder, partial)
        else:
            times, name = target.stem.split("-")
            repeat_minute(target.with_stem(name.removesuffix("s")), partial, int(times))
