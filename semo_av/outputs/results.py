"""A run's folder: the study's tables, and a folder of files for each recording."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from os.path import exists
from pathlib import Path
from typing import Any

import numpy as np

from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.result import Analysis, RecordingAnalysis
from semo_av.analysis.study import mixed_baselines
from semo_av.analysis.tables import Table, joined
from semo_av.batch.gathering import Progress
from semo_av.errors import InputError, UsageError, unknown
from semo_av.formats.markers import Marker, read_markers
from semo_av.outputs.catalog import FILE_EXPORTS, PERSON_TABLES, RECORDING_TABLES, Export
from semo_av.outputs.folders import (
    Replacement,
    is_foreign,
    locked,
    recording_folders,
    refuse_held,
    replacing,
    source_mark,
)
from semo_av.outputs.record import RECORD, record_writer
from semo_av.outputs.report import REPORT, Report
from semo_av.outputs.study.page import INDEX, StudyReport
from semo_av.outputs.tables import AddRows, csv_writer, parquet_writer

_OVERLAYS = ("overlay", "overlay-mesh", "overlay-units")
EXPORTS = (*FILE_EXPORTS, "parquet", *_OVERLAYS)
_MOST_PARTS = 200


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
        if self.overlays and not self.faces:
            raise UsageError("an overlay shows faces, so it cannot be exported with --no-faces")

    @property
    def overlays(self) -> list[str]:
        """They make one file, with what each of them names after its hyphen."""
        return [name.partition("-")[2] for name in _OVERLAYS if name in self.exports]

    def table_writers(self, files: Replacement, table: str) -> list[AbstractContextManager[AddRows]]:
        formats = {"csv": csv_writer} | ({"parquet": parquet_writer} if "parquet" in self.exports else {})
        return [writer(files / f"{table}.{suffix}") for suffix, writer in formats.items()]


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

    Args:
        analysis: What `analyze` returned.
        folder: Where to write. Earlier results of the same inputs are replaced.
        export: Further formats, as a list or with commas: ``elan``, ``textgrid``, ``vtt``, ``rttm``, ``openface``,
            ``landmarks``, ``parquet``, ``overlay``, ``overlay-mesh`` and ``overlay-units``.
        report: Whether to write index.html and each recording's report.html.
        faces: Whether the reports may show pictures of faces.
        bins: The length of a time bin in seconds, for bins.csv.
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
    study, notes = _Study(wanted), list[str]()
    # Where recordings have gone since the last run, its tables cannot be made again, and so they are kept.
    with locked(output), replacing(output, source_mark(*filter(exists, paths)), rows="summary.csv") as files:
        writers = {table: wanted.table_writers(files, table) for table in study.tables}
        folders = recording_folders(output, paths)
        for folder in (output, *folders.values()):
            refuse_held(folder)
        for recording in recordings:
            for text in study.new_notes(recording):
                note(text)
            folder = folders[recording.path.resolve()]
            if recording.tracks:
                notes += _write_recording(folder, recording, wanted, progress, study.follow)
            study.add(recording, folder.name)
            written(recording)
        for table, parts in study.tables.items():
            _write_table(writers[table], parts)
        mixed = mixed_baselines(study.tables["summary"])
        if study.report and is_foreign(output / INDEX):
            notes.append(f"{output / INDEX}: semo-av did not write this file, so the study's report is left out.")
        elif study.report and study.tables["summary"]:
            summary = joined(study.tables["summary"])
            study.report.write(files / INDEX, summary, wanted.settings, [*study.notes, *mixed])
    for text in dict.fromkeys(notes + files.notes + mixed):
        note(text)


class _Study:
    """What is kept of each recording until the last one is written."""

    def __init__(self, wanted: Wanted) -> None:
        self._bin_s = wanted.bin_s
        self.tables: dict[str, list[Table]] = {"summary": []} | ({"bins": []} if wanted.bin_s else {})
        self.report = StudyReport() if wanted.report else None
        self.notes: list[str] = []
        """On how the manifests and folders were read."""

    def new_notes(self, recording: RecordingAnalysis) -> list[str]:
        trials = [result.case.trial for result in recording.tracks] + [failure.trial for failure in recording.failures]
        new = [text for text in dict.fromkeys(t for trial in trials for t in trial.notes) if text not in self.notes]
        self.notes += new
        return new

    def follow(self, result: CaseResult, markers: Sequence[Marker]) -> None:
        """Take what needs a person's readings."""
        if self._bin_s:
            self.tables["bins"].append(result.bins(self._bin_s))
        if self.report:
            self.report.follow(result, markers)

    def add(self, recording: RecordingAnalysis, folder: str) -> None:
        name = np.array([folder if recording.tracks else None], object)
        self.tables["summary"] += [row | {"results": name} for row in recording.parts("summary")]
        for parts in self.tables.values():
            if len(parts) > _MOST_PARTS:  # A part of one row takes a hundred times the memory of its values.
                parts[:] = [joined(parts)]
        if self.report:
            self.report.add(recording, folder)


def _write_table(writers: Iterable[AbstractContextManager[AddRows]], parts: Sequence[Table]) -> None:
    for writer in writers if parts else ():
        with writer as add:
            add(parts)


def _write_recording(
    folder: Path,
    recording: RecordingAnalysis,
    wanted: Wanted,
    progress: Progress,
    follow: Callable[[CaseResult, Sequence[Marker]], None],
) -> list[str]:
    markers, notes = _markers(recording)
    tables: dict[str, list[Table | None]] = {name: [] for name in PERSON_TABLES}
    report = Report(recording, faces=wanted.faces) if wanted.report else None
    with replacing(folder, source_mark(recording.path), rows="segments.csv") as files:
        with ExitStack() as streams:
            frames = [streams.enter_context(writer) for writer in wanted.table_writers(files, "frames")]
            record = streams.enter_context(record_writer(files / RECORD, recording, wanted.settings))
            # One person at a time, because the readings of a long recording take far more memory than its measurements.
            for result in recording.tracks:
                for piece in result.frame_pieces():
                    for add in frames:
                        add([piece])
                for name, make in PERSON_TABLES.items():
                    tables[name].append(make(result))
                record(result)
                person = result.case.person
                within = [marker for marker in markers if person.start_s <= marker.time_s <= person.end_s]
                follow(result, within)
                if report:
                    report.add(result, within)
                if recording.tracks[1:]:
                    result.release()
        for name, parts in (tables | {name: [make(recording)] for name, make in RECORDING_TABLES.items()}).items():
            if some := [part for part in parts if part]:
                _write_table(wanted.table_writers(files, name), some)
        if report:
            report.write(files / REPORT, wanted.settings)
        exports = [export for name, export in FILE_EXPORTS.items() if name in wanted.exports]
        for name, write in exports + ([_overlay(recording, wanted.overlays, progress)] if wanted.overlays else []):
            try:
                notes += write(files / name, recording) or ()
            except InputError as error:
                notes.append(f"{name} was not written: {error}")
    return notes + files.notes


def _markers(recording: RecordingAnalysis) -> tuple[list[Marker], list[str]]:
    """A live session's, and a note if they cannot be read."""
    try:
        return read_markers(recording.path), []
    except InputError as error:
        return [], [f"{error}; the reports show no markers."]


def _overlay(recording: RecordingAnalysis, layers: Sequence[str], progress: Progress) -> Export:
    from semo_av.outputs.overlay import write_overlay, write_overlay_picture

    info = recording.tracks[0].case.info
    if info.kind == "picture":
        return Export("overlay.png", partial(write_overlay_picture, layers=layers))
    # A live session is a folder that may hold measurements alone.
    if info.width and (info.kind == "sequence" or not info.path.is_dir()):
        return Export("overlay.mp4", partial(write_overlay, progress=progress, layers=layers))
    note = f"{recording.path}: it is not a video, a picture or a sequence, so it gets no overlay."
    return Export("overlay.mp4", lambda path, recording: [note])
