"""analysis.json: the reasons, and all that is needed to say how a result was made."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.reasons import Reason, explain
from semo_av.analysis.result import RecordingAnalysis
from semo_av.analysis.tables import Table
from semo_av.analysis.timeline import winners
from semo_av.extractor import library_version
from semo_av.formats.face_at import places_cell
from semo_av.formats.storage import growing_document
from semo_av.fusion import Judgement
from semo_av.outputs.stretches import is_certain
from semo_av.paths import link_to
from semo_av.version import __version__

FORMAT_VERSION = 3
"""In version 1, the links to other files are absolute paths. Until version 3, a trial without a face has one
entry in ``tracks``, however many people speak, and no verdict says whether it is certain."""
RECORD = "analysis.json"
_LIBRARIES = ("ai-edge-litert", "av", "numpy", "opencv-python-headless", "praat-parselmouth")


@contextmanager
def record_writer(
    path: Path, recording: RecordingAnalysis, settings: dict[str, Any]
) -> Iterator[Callable[[CaseResult], None]]:
    """Yield a function that adds a result. An hour's reasons are too many to hold for several people at once."""
    case, method = recording.tracks[0].case, recording.method
    content = {
        "recording": {
            "path": case.trial.name,
            "location": link_to(recording.path, path.parent),
            "content_hash": case.content_hash,
            **{name: getattr(case.info, name) for name in ("kind", "duration_s", "width", "height", "fps", "channels")},
            "missing_s": case.missing_s,
        },
        "settings": settings,
        "versions": versions(),
        "hashes": method.fingerprints,
        "emotions": method.emotions,
        "units": {key: unit.name for key, unit in method.rules.face_units.items()},
        "notes": recording.notes,
    }
    with growing_document(path, "analysis", FORMAT_VERSION, content, "tracks") as add:
        yield lambda result: add(_track(result, path.parent))


@cache
def versions() -> dict[str, str]:
    return {"semo-av": __version__} | {name: library_version(name) for name in _LIBRARIES}


def _track(result: CaseResult, folder: Path) -> dict[str, Any]:
    trial, words, row = result.case.trial, result.case.trial.transcript, result.summary
    spans = zip(
        *(times.round(6).tolist() for times in result.spans),
        judged(result.judgement, result.reasons, result.segments),
        strict=True,
    )
    return {
        "row": trial.row,
        "person": row["person"][0],
        "track": result.case.track,
        "speaker": result.case.speaker,
        "speakers": result.case.speakers,
        "audio_track": result.case.info.audio_track or None,
        "identified": result.case.identified,
        "trial": {
            "start_s": trial.start_s,
            "end_s": trial.end_s if trial.end_s < math.inf else None,
            "neutral": link_to(trial.neutral, folder) if isinstance(trial.neutral, Path) else trial.neutral,
            "label": trial.label or None,
            "columns": trial.columns,
            "study": trial.study,
            "transcript": {"file": link_to(words, folder)} if isinstance(words, Path) else words or None,
            "face_track": _cell(trial.track, trial.joined),
            "face_at": places_cell(trial.face_at) or None,
            "voice_track": _cell(trial.speaker, trial.joined_speakers),
            "speakers": link_to(trial.speakers, folder) if isinstance(trial.speakers, Path) else trial.speakers,
            "audio_track": trial.audio_track,
            "audio_channel": trial.channel,
            "segments_file": trial.segments and link_to(trial.segments, folder),
            "segments_tier": trial.tier,
        },
        "baseline": {"voice": row["voice_baseline"][0], "face": row["face_baseline"][0]},
        "verdict": judged(result.verdict, explain(result.verdict), row)[0],
        "segments": [
            {"segment": number, "start_s": start_s, "end_s": end_s} | verdict
            for number, (start_s, end_s, verdict) in enumerate(spans, 1)
        ],
    }


def _cell(number: int | None, joined: tuple[int, ...]) -> int | str | None:
    return "+".join(map(str, (number, *joined))) if joined else number


def judged(judgement: Judgement, reasons: list[list[Reason]], table: Table) -> list[dict[str, Any]]:
    scores = judgement.scores()
    reliability = np.array([part.reliability for part in judgement.parts]).reshape(len(judgement.parts), len(scores))
    sources = [part.source for part in judgement.parts]
    return [
        {
            "emotion": judgement.emotions[best] if best >= 0 else None,
            "confidence": confidence if best >= 0 else None,
            "certain": certain if best >= 0 else None,
            "score": row[best] if best >= 0 else None,
            "scores": dict(zip(judgement.emotions, row, strict=True)) if best >= 0 else None,
            "reliability": dict(zip(sources, trust, strict=True)),
            "reasons": [vars(reason) for reason in why],
        }
        for best, confidence, certain, row, trust, why in zip(
            winners(scores).tolist(),
            table["confidence"].round(6).tolist(),
            is_certain(table).tolist(),
            scores.tolist(),
            reliability.T.round(4).tolist(),
            reasons,
            strict=True,
        )
    ]
