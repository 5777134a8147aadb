"""analysis.json: the reasons, and all that is needed to say how a result was made."""

import math
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from semo_av.analysis.reasons import Reason, explain
from semo_av.analysis.result import CaseResult, RecordingAnalysis
from semo_av.analysis.timeline import winners
from semo_av.extractor import library_version
from semo_av.formats.storage import write_document
from semo_av.fusion import Judgement
from semo_av.paths import link_to
from semo_av.version import __version__

FORMAT_VERSION = 2
"""In version 1, the links to other files are absolute paths."""
RECORD = "analysis.json"
_LIBRARIES = ("ai-edge-litert", "av", "numpy", "opencv-python-headless", "praat-parselmouth")
_MOST_INDENTED_SEGMENTS = 20


def write_record(path: Path, recording: RecordingAnalysis, settings: dict[str, Any]) -> None:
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
        "tracks": [_track(track, path.parent) for track in recording.tracks],
    }
    # Indenting takes Python's slow encoder, and nobody reads a long record by eye.
    short = sum(track.judgement.spans for track in recording.tracks) <= _MOST_INDENTED_SEGMENTS
    write_document(path, "analysis", FORMAT_VERSION, content, indent=1 if short else None)


@cache
def versions() -> dict[str, str]:
    return {"semo-av": __version__} | {name: library_version(name) for name in _LIBRARIES}


def _track(result: CaseResult, folder: Path) -> dict[str, Any]:
    trial, row = result.case.trial, result.summary
    spans = zip(
        *(times.round(6).tolist() for times in result.spans), _judged(result.judgement, result.reasons), strict=True
    )
    return {
        "row": trial.row,
        "person": trial.person or None,
        "track": result.case.track,
        "trial": {
            "start_s": trial.start_s,
            "end_s": trial.end_s if trial.end_s < math.inf else None,
            "neutral": link_to(trial.neutral, folder) if isinstance(trial.neutral, Path) else trial.neutral,
            "face_track": trial.track,
            "audio_channel": trial.channel,
            "segments_file": trial.segments and link_to(trial.segments, folder),
            "segments_tier": trial.tier,
        },
        "baseline": {"voice": row["voice_baseline"][0], "face": row["face_baseline"][0]},
        "verdict": _judged(result.verdict, explain(result.verdict))[0],
        "segments": [
            {"segment": number, "start_s": start_s, "end_s": end_s} | judged
            for number, (start_s, end_s, judged) in enumerate(spans, 1)
        ],
    }


def _judged(judgement: Judgement, reasons: list[list[Reason]]) -> list[dict[str, Any]]:
    scores = judgement.scores()
    reliability = np.array([part.reliability for part in judgement.parts]).reshape(len(judgement.parts), len(scores))
    sources = [part.source for part in judgement.parts]
    return [
        {
            "emotion": judgement.emotions[best] if best >= 0 else None,
            "score": row[best] if best >= 0 else None,
            "scores": dict(zip(judgement.emotions, row, strict=True)) if best >= 0 else None,
            "reliability": dict(zip(sources, trust, strict=True)),
            "reasons": [vars(reason) for reason in why],
        }
        for best, row, trust, why in zip(
            winners(scores).tolist(), scores.tolist(), reliability.T.round(4).tolist(), reasons, strict=True
        )
    ]
