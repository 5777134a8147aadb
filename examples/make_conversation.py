"""Make examples/conversation.opus, a synthetic interview in two voices, and conversation.rttm, which has its turns.

Run ``python -m examples.make_conversation`` in the repository's root. It needs the espeak-ng program.
"""

import subprocess
import tempfile
from pathlib import Path

import av
import numpy as np
from scipy.io import wavfile

from semo_av.arrays import FloatArray
from semo_av.formats.rttm import Turn, rttm_lines
from semo_av.media.audio import to_mono_16k
from semo_av.media.info import SAMPLE_RATE_HZ

VOICES = {"Interviewer": "en-gb+m3", "Participant": "en-us+f3"}
LINES = (
    ("Interviewer", 0.5, "Thank you for coming. How was your week?"),
    ("Participant", 0.6, "It was a busy one, but I slept well on most nights."),
    ("Interviewer", 0.15, "What kept you so busy, if I may ask?"),
    ("Participant", 0.15, "We moved to a new flat, and the boxes are still in the hall."),
    ("Interviewer", 0.7, "And did anybody help you with the move?"),
    ("Participant", 0.5, "My brother came on Sunday and stayed for dinner."),
)
"""Who speaks, after how long a pause. The shortest are too short to end an utterance."""


def say(text: str, voice: str) -> FloatArray:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "speech.wav"
        subprocess.run(["espeak-ng", "-v", voice, "-z", "-s", "165", "-w", path, text], check=True)
        rate_hz, samples = wavfile.read(path)
    speech = to_mono_16k(np.trim_zeros(samples), rate_hz)
    return 0.05 * speech / speech.std()


def main() -> None:
    path, parts, turns = Path(__file__).with_name("conversation.opus"), [], []
    for name, pause_s, text in LINES:
        parts += [np.zeros(round(pause_s * SAMPLE_RATE_HZ)), say(text, VOICES[name])]
        end_s = sum(map(len, parts)) / SAMPLE_RATE_HZ
        turns.append(Turn(end_s - len(parts[-1]) / SAMPLE_RATE_HZ, end_s, name))
    samples = np.concatenate([*parts, np.zeros(SAMPLE_RATE_HZ // 2)])
    samples = (samples + np.random.default_rng(0).normal(0, 2e-4, len(samples))).astype(np.float32)
    with av.open(path, "w") as output:
        stream = output.add_stream("libopus", rate=SAMPLE_RATE_HZ, layout="mono", bit_rate=24_000)
        frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
        frame.rate, frame.pts = SAMPLE_RATE_HZ, 0
        output.mux([*stream.encode(frame), *stream.encode()])
    path.with_suffix(".rttm").write_text(rttm_lines(path, turns), "utf-8")


if __name__ == "__main__":
    main()
