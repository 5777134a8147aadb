"""A run's folder: the study's tables, and a folder of files for each recording."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from semo_av.analysis.result import RecordingAnalysis
from semo_av.analysis.study import mixed_baselines
from semo_av.analysis.tables import Table
from semo_av.outputs.folders import locked, recording_folders, refuse_foreign, rewriting, source_mark
from semo_av.outputs.record import RECORD, write_record
from semo_av.outputs.tables import write_csv


@dataclass(frozen=True)
class Wanted:
    """What to write, beyond the tables."""

    report: bool = True
    bin_s: float | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    """The run's options, for the record."""


def write_results(
    output: Path,
    paths: Sequence[Path],
    recordings: Iterable[RecordingAnalysis],
    wanted: Wanted,
    written: Callable[[RecordingAnalysis], None] = lambda recording: None,
    note: Callable[[str], None] = lambda text: None,
) -> None:
    """Write each recording as it comes, and the study's tables last. ``paths`` are those of all the recordings."""
    study: dict[str, list[Table]] = {"summary.csv": []} | ({"bins.csv": []} if wanted.bin_s else {})
    with locked(output):
        refuse_foreign(output, study)
        folders = recording_folders(output, paths)
        with rewriting(output, study, source_mark(*paths), keep=True) as notes:
            for recording in recordings:
                folder = folders[recording.path.resolve()]
                if recording.tracks:
                    notes += write_recording(folder, recording, wanted)
                name = np.array([folder.name if recording.tracks else None], object)
                study["summary.csv"] += [row | {"results": name} for row in recording.parts("summary")]
                if wanted.bin_s:
                    study["bins.csv"] += [track.bins(wanted.bin_s) for track in recording.tracks]
                written(recording)
            for file, parts in study.items():
                if parts:
                    write_csv(output / file, parts)
    for text in notes + mixed_baselines(study["summary.csv"]):
        note(text)


def write_recording(folder: Path, recording: RecordingAnalysis, wanted: Wanted) -> list[str]:
    """The record comes last, so a folder without one is unfinished."""
    writers: Mapping[str, Callable[[Path], None]] = {
        "segments.csv": lambda path: write_csv(path, recording.parts("segments")),
        "frames.csv": lambda path: write_csv(path, recording.parts("frames")),
        RECORD: lambda path: write_record(path, recording, wanted.settings),
    }
    with rewriting(folder, writers, source_mark(recording.path)) as notes:
        for name, write in writers.items():
            write(folder / name)
    return notes
