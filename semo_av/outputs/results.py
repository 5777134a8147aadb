"""A run's folder: the study's tables, and a folder of files for each recording."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from os.path import exists
from pathlib import Path
from typing import Any

import numpy as np

from semo_av.analysis.result import Analysis, RecordingAnalysis
from semo_av.analysis.study import mixed_baselines
from semo_av.analysis.tables import Table, joined
from semo_av.batch.gathering import Progress
from semo_av.errors import InputError, UsageError, unknown
from semo_av.outputs.exports import write_elan, write_textgrid, write_vtt
from semo_av.outputs.folders import locked, recording_folders, refuse_foreign, rewriting, source_mark
from semo_av.outputs.record import RECORD, write_record
from semo_av.outputs.tables import write_csv, write_parquet

EXPORTS = ("elan", "textgrid", "vtt", "parquet", "overlay")
_MOST_PARTS = 200
_SEGMENT_FILES = {
    "elan": ("segments.eaf", write_elan),
    "textgrid": ("segments.TextGrid", write_textgrid),
    "vtt": ("segments.vtt", write_vtt),
}


@dataclass(frozen=True)
class Wanted:
    """What to write, beyond the tables."""

    report: bool = True
    bin_s: float | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    """The run's options, for the record."""
    faces: bool = True
    """Whether the report may show faces."""
    exports: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        for name in sorted(self.exports - set(EXPORTS)):
            raise UsageError(unknown("export", name, EXPORTS))
        if "overlay" in self.exports and not self.faces:
            raise UsageError("an overlay shows faces, so it cannot be exported with --no-faces")

    @property
    def table_formats(self) -> dict[str, Callable[..., None]]:
        return {"csv": write_csv} | ({"parquet": write_parquet} if "parquet" in self.exports else {})


def parse_exports(names: str | Iterable[str]) -> frozenset[str]:
    """
    >>> sorted(parse_exports(["ELAN, vtt", "parquet"]))
    ['elan', 'parquet', 'vtt']
    """
    return frozenset((names if isinstance(names, str) else ",".join(names)).replace(",", " ").casefold().split())


def save(
    analysis: Analysis,
    folder: str | PathLike[str],
    *,
    export: str | Iterable[str] = (),
    report: bool = True,
    faces: bool = True,
    bins: float | None = None,
) -> list[str]:
    """Write the files that ``semo-av analyze`` writes, and return what it would warn of in writing them.

    ``export`` names any of elan, textgrid, vtt, parquet and overlay, and ``bins`` is a time bin in seconds.
    """
    recordings, notes = analysis.recordings, list[str]()
    if bins is not None:
        analysis.bins(bins)  # A bad length is refused before earlier results are cleared away.
    wanted = Wanted(report, bins, analysis.settings, faces, parse_exports(export))
    write_results(Path(folder), [recording.path for recording in recordings], recordings, wanted, note=notes.append)
    return notes


def write_results(
    output: Path,
    paths: Sequence[Path],
    recordings: Iterable[RecordingAnalysis],
    wanted: Wanted,
    written: Callable[[RecordingAnalysis], None] = lambda recording: None,
    note: Callable[[str], None] = lambda text: None,
    progress: Progress = lambda done_s, total_s: None,
) -> None:
    """Write each recording as it comes, and the study's tables last. ``paths`` are those of all the recordings."""
    study: dict[str, list[Table]] = {"summary": []} | ({"bins": []} if wanted.bin_s else {})
    files = {
        f"{table}.{kind}": (write, study[table]) for table in study for kind, write in wanted.table_formats.items()
    }
    with locked(output):
        refuse_foreign(output, files)
        folders = recording_folders(output, paths)
        # Where recordings have gone since the last run, its tables cannot be made again, and so they are kept.
        with rewriting(output, files, source_mark(*filter(exists, paths)), keep=True) as notes:
            for recording in recordings:
                folder = folders[recording.path.resolve()]
                if recording.tracks:
                    notes += _write_recording(folder, recording, wanted, progress)
                name = np.array([folder.name if recording.tracks else None], object)
                study["summary"] += [row | {"results": name} for row in recording.parts("summary")]
                if wanted.bin_s:
                    study["bins"] += [track.bins(wanted.bin_s) for track in recording.tracks]
                for parts in study.values():
                    if len(parts) > _MOST_PARTS:  # A part of one row takes a hundred times the memory of its values.
                        parts[:] = [joined(parts)]
                written(recording)
            for file, (write, parts) in files.items():
                if parts:
                    write(output / file, parts)
    for text in notes + mixed_baselines(study["summary"]):
        note(text)


def _write_recording(folder: Path, recording: RecordingAnalysis, wanted: Wanted, progress: Progress) -> list[str]:
    """The record comes last, so a folder without one is unfinished."""
    worded = any(track.case.person.transcript is not None for track in recording.tracks)
    writers: dict[str, Callable[..., None]] = {
        f"{table}.{kind}": partial(write, parts=recording.frame_pieces(), piecewise=True)
        if table == "frames"
        else partial(write, parts=recording.parts(table))
        for table in ("segments", "frames", *(["transcript"] if worded else []))
        for kind, write in wanted.table_formats.items()
    }
    for file, write_segments in (entry for export, entry in _SEGMENT_FILES.items() if export in wanted.exports):
        writers[file] = partial(write_segments, recording=recording)
    if wanted.report:
        from semo_av.outputs.report import REPORT, write_report

        writers[REPORT] = partial(write_report, recording=recording, settings=wanted.settings, faces=wanted.faces)
    overlay = _overlay_writer(recording, progress) if "overlay" in wanted.exports else {}
    writers |= overlay | {RECORD: partial(write_record, recording=recording, settings=wanted.settings)}
    with rewriting(folder, writers, source_mark(recording.path)) as notes:
        for name, write in writers.items():
            try:
                write(folder / name)
            except InputError as error:  # Only an overlay reads the recording again, and it may have gone.
                notes.append(f"{name} was not written: {error}")
    if "overlay" in wanted.exports and not overlay:
        notes.append(f"{recording.path}: it is not a video, a picture or a sequence, so it gets no overlay.")
    return notes


def _overlay_writer(recording: RecordingAnalysis, progress: Progress) -> dict[str, Callable[..., None]]:
    from semo_av.outputs.overlay import write_overlay, write_overlay_picture

    info = recording.tracks[0].case.info
    if info.kind == "picture":
        return {"overlay.png": partial(write_overlay_picture, recording=recording)}
    # A live session is a folder that may hold measurements alone.
    has_pixels = info.width and (info.kind == "sequence" or not info.path.is_dir())
    return {"overlay.mp4": partial(write_overlay, recording=recording, progress=progress)} if has_pixels else {}
