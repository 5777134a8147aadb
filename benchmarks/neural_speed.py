"""Time and memory of `semo-av analyze` with a neural model, on EmoDB's sentences one after another.

python -m benchmarks.neural_speed DATA MINUTES --model whisper
"""

import argparse
import itertools
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.io import wavfile

from semo_av.media.audio import read_samples
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.media.probe import probe

PAUSE = SAMPLE_RATE_HZ // 2


def write_speech(path: Path, data: Path, length_s: float) -> None:
    clips, parts, wanted = (
        itertools.cycle(sorted((data / "emodb").glob("*.flac"))),
        [],
        round(length_s * SAMPLE_RATE_HZ),
    )
    while sum(map(len, parts)) < wanted:
        parts += [*read_samples(probe(next(clips))), np.zeros(PAUSE, np.float32)]
    wavfile.write(path, SAMPLE_RATE_HZ, np.concatenate(parts)[:wanted])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("minutes", type=float)
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        write_speech(speech := Path(folder, "speech.wav"), arguments.data, length_s := 60 * arguments.minutes)
        command = [Path(sys.executable).with_name("semo-av"), "analyze", speech, "-o", Path(folder, "out"), *options]
        began_s = time.perf_counter()
        subprocess.run([*command, "--no-cache", "--no-report"], check=True, capture_output=True)
        wall_s, used = time.perf_counter() - began_s, resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{wall_s:.1f} s, {length_s / wall_s:.1f} times real time; {used.ru_utime + used.ru_stime:.1f} s of CPU")
    print(f"largest process: {used.ru_maxrss / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB")
