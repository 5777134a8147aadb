"""Long test recordings, joined from the corpora: python -m benchmarks.footage DATA_FOLDER FILE

The file's name says which: minute.mp4, N-minutes.mp4 (that minute N times over) or hour.wav.
"""

import itertools
import sys
import wave
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from semo_av.formats.storage import whole_file
from semo_av.media.audio import read_samples
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.media.probe import probe

_FPS, _RATE_HZ = 30, 48_000
_ENCODING = {"preset": "veryfast", "b": "5M", "maxrate": "6M", "bufsize": "10M"}


def _clip_frames(clips: list[Path]) -> Iterator[tuple[av.VideoFrame, np.ndarray]]:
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


def minute_of_video(data: Path, path: Path) -> None:
    """The first Javanese clips, as 1080p30 H.264 at 5 Mbit/s."""
    frames = itertools.islice(_clip_frames(sorted(data.glob("javanese/*.mp4"))), 60 * _FPS)
    with av.open(path, "w", format="mp4") as output:
        video = output.add_stream("libx264", rate=_FPS, options=_ENCODING)
        video.width, video.height = 1920, 1080
        audio = output.add_stream("aac", rate=_RATE_HZ, layout="mono")
        for index, (picture, samples) in enumerate(frames):
            planes = picture.reformat(video.width, video.height, "yuv420p", interpolation="BICUBIC").to_ndarray()
            output.mux(video.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
            block = av.AudioFrame.from_ndarray(samples, format="flt", layout="mono")
            block.rate, block.pts = _RATE_HZ, index * samples.size
            output.mux(audio.encode(block))
        output.mux([*video.encode(), *audio.encode()])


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
    with whole_file(target) as partial:
        if target.name == "minute.mp4":
            minute_of_video(folder, partial)
        elif target.name == "hour.wav":
            hour_of_speech(folder, partial)
        else:
            repeat_minute(target.with_name("minute.mp4"), partial, int(target.name.split("-")[0]))
