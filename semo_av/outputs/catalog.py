"""What a recording's folder can hold besides segments and frames. A new export or table is one line here."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.result import RecordingAnalysis
from semo_av.analysis.tables import Table
from semo_av.outputs.exports import write_elan, write_textgrid, write_vtt
from semo_av.outputs.landmarks import write_landmarks
from semo_av.outputs.openface import write_openface
from semo_av.outputs.rttm import write_rttm


class Export(NamedTuple):
    file: str
    write: Callable[[Path, RecordingAnalysis], list[str] | None]
    """It may return notes, write nothing, or raise `InputError` to say why the file cannot be made."""


FILE_EXPORTS = {
    "elan": Export("segments.eaf", write_elan),
    "textgrid": Export("segments.TextGrid", write_textgrid),
    "vtt": Export("segments.vtt", write_vtt),
    "openface": Export("openface.csv", write_openface),
    "landmarks": Export("landmarks.parquet", write_landmarks),
    "rttm": Export("speakers.rttm", write_rttm),
}
PERSON_TABLES: dict[str, Callable[[CaseResult], Table | None]] = {
    "segments": lambda result: result.segments,
    "episodes": lambda result: result.episodes,
    "transcript": lambda result: None if result.case.person.transcript is None else result.transcript,
}
"""Each is asked for while the person's readings are in memory. Where all give `None`, there is no file."""
RECORDING_TABLES: dict[str, Callable[[RecordingAnalysis], Table | None]] = {
    "turns": lambda recording: recording.conversations.table("turns"),
    "pairs": lambda recording: recording.conversations.table("pairs"),
}
