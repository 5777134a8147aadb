"""Make examples/demo.mp4, a synthetic video: a portrait moved along its mesh, with synthesised speech.

Its expressions and prosody are exaggerated so that they are easy to read: it shows the outputs, not the accuracy.
Run ``python -m examples.make_demo`` in the repository's root. It needs the espeak-ng program.
"""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
import parselmouth
from parselmouth.praat import call
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter

from examples.portrait import Portrait
from semo_av.arrays import FloatArray, Image

RATE_HZ = 16_000
FPS = 25
DURATION_S = 12.0


@dataclass(frozen=True)
class Scene:
    emotion: str
    start_s: float
    end_s: float
    text: str
    words_per_minute: int
    pitch_hz: tuple[float, ...]
    """The contour, at even steps from the first word to the last."""
    level: float
    effort: float
    """From -1, a soft and dull voice, to 1, a pressed and bright one."""


SCENES = (
    Scene("neutral", 0.0, 3.4, "This is a synthetic recording.", 155, (185, 195, 180, 178, 160), 0.04, -0.3),
    Scene("happiness", 3.4, 6.2, "What a lovely day it is!", 165, (230, 300, 260, 380, 330, 200), 0.07, -0.2),
    Scene("surprise", 6.2, 8.6, "Is that really true?", 200, (240, 420, 220, 260, 450), 0.07, -0.2),
    Scene("sadness", 8.6, DURATION_S, "And now it is all over.", 100, (180, 176, 168, 165, 152), 0.025, -0.93),
)
_SPEECH_DELAY_S = 0.6


def speak(scene: Scene) -> FloatArray:
    """The scene's words, spoken by eSpeak and given their pitch contour by Praat."""
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "speech.wav")
        options = ["-v", "en-us+f3", "-z", "-s", str(scene.words_per_minute), "-w", path]
        subprocess.run(["espeak-ng", *options, scene.text], check=True)
        sound = parselmouth.Sound(path).resample(RATE_HZ)
    manipulation = call(sound, "To Manipulation", 0.01, 100, 500)
    contour = call("Create PitchTier", "contour", 0, sound.duration)
    for time_s, pitch_hz in zip(np.linspace(0, sound.duration, len(scene.pitch_hz)), scene.pitch_hz, strict=True):
        call(contour, "Add point", time_s, pitch_hz)
    call([contour, manipulation], "Replace pitch tier")
    samples = call(manipulation, "Get resynthesis (overlap-add)").values[0]
    samples = lfilter([1, -max(scene.effort, 0)], [1, min(scene.effort, 0)], samples)
    return samples * scene.level / samples.std()


def soundtrack() -> FloatArray:
    samples = np.random.default_rng(0).normal(0, 2e-4, round(DURATION_S * RATE_HZ))
    for scene in SCENES:
        speech, start = speak(scene), round((scene.start_s + _SPEECH_DELAY_S) * RATE_HZ)
        samples[start : start + len(speech)] += speech
    return samples


def pictures(samples: FloatArray) -> Iterator[Image]:
    """The portrait making each scene's expression, with a head that sways and a mouth that follows the sound."""
    portrait = Portrait.sample()
    loudness = samples.reshape(-1, RATE_HZ // FPS).std(axis=1)
    time_s = np.arange(len(loudness)) / FPS
    moves = {"open": np.zeros(len(time_s))}
    for scene in SCENES:
        during = (scene.start_s <= time_s) & (time_s < scene.end_s)
        moves["open"] += gaussian_filter1d(0.3 * during * loudness / scene.level, 0.7)
        if scene.emotion in portrait.moves:
            moves[scene.emotion] = gaussian_filter1d(during.astype(float), 0.12 * FPS)
    moves |= {"yaw": 3 * np.sin(1.1 * time_s), "pitch": 1.5 * np.sin(1.7 * time_s), "roll": np.sin(0.8 * time_s)}
    for frame in range(len(time_s)):
        yield portrait.show(**{name: amounts[frame] for name, amounts in moves.items()})


def write_video(path: Path, images: Iterable[Image], samples: FloatArray) -> None:
    with av.open(path, "w", options={"movflags": "faststart"}) as container:
        container.metadata["comment"] = "Synthetic: a public-domain photograph, warped, with synthesised speech."
        video = container.add_stream("libx264", FPS, options={"crf": "25"})
        audio = container.add_stream("aac", RATE_HZ, layout="mono", bit_rate=48_000)
        for index, image in enumerate(images):
            if index == 0:
                video.height, video.width = image.shape[:2]
            container.mux(video.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
            block = samples.reshape(-1, 1, RATE_HZ // FPS)[index].astype(np.float32)
            sound = av.AudioFrame.from_ndarray(block, format="flt", layout="mono")
            sound.sample_rate, sound.pts = RATE_HZ, index * block.size
            container.mux(audio.encode(sound))
        container.mux([*video.encode(), *audio.encode()])


if __name__ == "__main__":
    track = soundtrack()
    write_video(Path(__file__).with_name("demo.mp4"), pictures(track), track)
