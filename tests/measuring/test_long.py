import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import semo_av
from semo_av.face.track import FaceTrack
from semo_av.measuring.measurements import Request
from semo_av.measuring.run import measure_all
from semo_av.people.faces import link

DEMO = Path(__file__).parents[2] / "examples" / "demo.mp4"


def test_a_long_recording_s_frames_are_written_whole_without_being_held(monkeypatch, tmp_path):
    """Synthetic: the demo's face is repeated for twelve minutes at 30 frames a second, in two seats."""
    [(request, demo)] = measure_all([Request(DEMO, voice=False, fps=10)])
    time_s = np.arange(12 * 60 * 30) / 30
    [face] = link(demo.faces)
    rows = np.arange(len(time_s)) // 3 % len(face.time_s)
    track = FaceTrack(time_s, face.box[rows], face.measures[rows])
    long = replace(demo, info=replace(demo.info, duration_s=12 * 60), frame_time_s=time_s)
    monkeypatch.setattr("semo_av.people.cast.link", lambda _: (track, track))
    monkeypatch.setattr("semo_av.batch.gathering.measure_all", lambda *_, **__: iter([(request, long)]))
    analysis = semo_av.analyze(DEMO)
    assert len(analysis.summary) == 2

    tracemalloc.start()
    semo_av.save(analysis, tmp_path, export="parquet", report=False)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    frames = analysis.frames
    assert peak_bytes < 4 * frames.size

    for written in (
        pd.read_csv(tmp_path / "demo" / "frames.csv"),
        pd.read_parquet(tmp_path / "demo" / "frames.parquet"),
    ):
        assert list(written.columns) == list(frames.columns)
        for name in ("track", "time_s", "p_happiness", "mouth_width_rel"):
            np.testing.assert_allclose(written[name], frames[name].astype(float), atol=1e-5)
