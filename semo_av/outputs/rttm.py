"""Who speaks when, for diarization tools."""

from pathlib import Path

from semo_av.analysis.result import RecordingAnalysis
from semo_av.formats.rttm import Turn, rttm_lines
from semo_av.formats.storage import write_text


def write_rttm(path: Path, recording: RecordingAnalysis) -> None:
    """A voice without a name is called by its number, and by its channel where the channels were analysed apart."""
    turns = set()
    for case in (result.case for result in recording.tracks):
        parts = {"voice": case.speaker, "track": case.trial.audio_track, "channel": case.trial.channel}
        name = case.name or " ".join(f"{word} {number}" for word, number in parts.items() if number)
        turns |= {Turn(start_s, end_s, name) for start_s, end_s in case.turns_s.tolist()}
    write_text(path, rttm_lines(recording.path, turns))
