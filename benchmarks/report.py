"""What report.html costs: python -m benchmarks.report [FOLDER]

The long recordings are synthetic: the demo's measurements, over and over.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from semo_av.analysis.method import load_method
from semo_av.analysis.result import RecordingAnalysis
from semo_av.batch.cases import cases_of
from semo_av.batch.run import interpret
from semo_av.face.track import FaceTrack
from semo_av.formats.manifest import Trial
from semo_av.measuring.measurements import Measurements, Request, Sound
from semo_av.measuring.run import measure_all
from semo_av.outputs.report import Report
from semo_av.people.cast import Cast
from semo_av.people.faces import link
from semo_av.voice.measures import VoiceMeasures

DEMO = Path(__file__).parents[1] / "examples" / "demo.mp4"


def repeated_demo(duration_s: float) -> RecordingAnalysis:
    [(_, once)] = measure_all([Request(DEMO, fps=10.0)])
    assert isinstance(once, Measurements) and once.voice
    [track], voice, starts_s = link(once.faces), once.voice, np.arange(0, duration_s, once.info.duration_s)
    later = [
        replace(voice, start_s=voice.start_s + s, end_s=voice.end_s + s, contour_time_s=voice.contour_time_s + s)
        for s in starts_s
    ]
    rows = np.tile(np.arange(len(track.time_s)), len(starts_s))
    snapshots = {time_s + s: jpeg for s in starts_s for time_s, jpeg in track.snapshots.items()}
    info, [sound] = replace(once.info, duration_s=len(starts_s) * once.info.duration_s), once.sounds
    sound = Sound(replace(sound.microphone, info=info), VoiceMeasures.concatenate(later))
    frame_time_s = np.add.outer(starts_s, once.frame_time_s).ravel()
    measured = replace(once, info=info, frame_time_s=frame_time_s, sounds=(sound,))
    face = FaceTrack(np.add.outer(starts_s, track.time_s).ravel(), track.box[rows], track.measures[rows], snapshots)
    cases = cases_of(Trial(DEMO, DEMO.name, end_s=duration_s), Cast.among(measured, [face]), "both")
    return next(interpret(cases, load_method(), "single"))


def write_report(page: Path, recording: RecordingAnalysis) -> None:
    report = Report(recording)
    report.add(recording.tracks[0])
    report.write(page, {})


def main(folder: Path) -> None:
    for name, duration_s in (("first", 3), ("clip", 3), ("minute", 60), ("hour", 3600), ("three-hours", 10800)):
        recording, page = repeated_demo(duration_s), folder / name / "report.html"
        segments = len(recording.parts("segments")[0]["segment"])
        recording.parts("frames"), recording.parts("summary")  # The tables are made with or without a report.
        began_s = time.process_time()
        write_report(page, recording)
        cost_ms = 1000 * (time.process_time() - began_s)
        print(
            f"{name:12}{duration_s:6} s{segments:6} segments{cost_ms:6.0f} CPU ms{page.stat().st_size / 1000:7.0f} kB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
