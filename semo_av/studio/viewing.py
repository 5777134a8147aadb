"""Results in the form in which the Review page draws them."""

import math
from collections import Counter
from typing import Any

import numpy as np
from scipy.special import softmax

from semo_av.analysis.action_units import PRESENT, action_units, facs_column
from semo_av.arrays import FloatArray
from semo_av.formats.markers import MARKERS, read_markers
from semo_av.measuring.session_facts import RECORDING
from semo_av.media.discovery import is_session
from semo_av.outputs.palette import emotion_colours
from semo_av.outputs.report import REPORT
from semo_av.outputs.stretches import LONG_S
from semo_av.outputs.study.page import INDEX
from semo_av.studio.reports import report_name
from semo_av.studio.results import BOX, SEGMENT_TEXTS, Entry, Results, column
from semo_av.studio.routing import numbers

MOST_POINTS = 12_000
"""A longer timeline is thinned for display."""
_MOST_UNITS = 10
_ACTIVE = 0.1
_COVERED = {"upper_covered": "eyes covered", "lower_covered": "mouth covered"}


def view(results: Results, entry: Entry) -> dict[str, Any]:
    """All that is shown of one person in one trial, but for the user's labels."""
    record, workspace = results.record, results.workspace
    texts = results.table("segments.csv", entry)
    present = [name for name in SEGMENT_TEXTS if name in texts.column_names]
    by_number = {row["segment"]: row for row in texts.select(["segment", *present]).to_pylist()}
    return {
        "title": results.recording.name,
        **{name: record["recording"][name] for name in ("kind", "duration_s")},
        "colours": emotion_colours(record["emotions"]),
        "notes": record["notes"],
        "baseline": entry["baseline"],
        **{name: record["settings"].get(name) for name in ("prior", "neutral")},
        "label": results.cells_of(entry).get("label"),
        **outcome(results, [entry]),
        "segments": [_with_confidence(one) | by_number.get(one["segment"], {}) for one in entry["segments"]],
        "frames": _frames(results, entry),
        "markers": _markers(results),
        "report": report_name(workspace, results.folder / REPORT),
        "study_report": report_name(workspace, results.folder.parent / INDEX),
        **_media(results, entry),
    }


def outcome(results: Results, entries: list[Entry]) -> dict[str, Any]:
    """The verdict of one short trial. Anything longer has no one emotion, and gets each one's share of its time."""
    trial, seconds, uncertain_s = entries[0]["trial"], Counter[str](), 0.0
    length_s = (trial["end_s"] or results.duration_s) - trial["start_s"]
    for segment in (one for entry in entries for one in entry["segments"] if one["emotion"]):
        seconds[segment["emotion"]] += (segment_s := segment["end_s"] - segment["start_s"])
        uncertain_s += segment_s * (segment.get("certain") is False)
    shares = {emotion: part / seconds.total() for emotion, part in seconds.most_common()}
    verdict = _with_confidence(entries[0]["verdict"])
    return {
        "verdict": {key: verdict[key] for key in ("emotion", "confidence", "certain")},
        "shares": (shares or None) if entries[1:] or length_s > LONG_S else None,
        "uncertain_share": uncertain_s / (seconds.total() or 1),
    }


def _with_confidence(judged: dict[str, Any]) -> dict[str, Any]:
    """Results from before 0.3 do not say whether they are certain."""
    scores = judged["scores"]
    confidence = float(softmax([*scores.values()])[list(scores).index(judged["emotion"])]) if scores else None
    return {"confidence": confidence, "certain": None} | judged


def _frames(results: Results, entry: Entry) -> dict[str, Any]:
    table = results.table("frames.csv", entry)
    step = math.ceil(len(table) / MOST_POINTS) or 1

    def thinned(name: str) -> FloatArray:
        return column(table, name)[::step]

    names = results.record.get("units", {})
    keys = (name.removeprefix("unit_") for name in table.column_names if name.startswith("unit_"))
    units = {names.get(key, key): thinned(f"unit_{key}") for key in keys}
    shown = sorted(units, key=lambda name: -_bearing(entry, name, units[name]))[:_MOST_UNITS]
    columns = {f"{key} {unit.name}": facs_column(key) for key, unit in action_units().items()}
    facs = {title: thinned(name) for title, name in columns.items() if name in table.column_names}
    states = {"speaking": thinned("speaking")} if results.part_of(entry) else {}
    states |= {title: thinned(name) for name, title in _COVERED.items() if name in table.column_names}
    return {
        "time_s": numbers(thinned("time_s"), 3),
        "p": {emotion: numbers(thinned(f"p_{emotion}"), 2) for emotion in results.record["emotions"]},
        "pitch_hz": numbers(100 * 2 ** (thinned("pitch_st") / 12), 0),
        "states": {name: numbers(values, 0) for name, values in states.items() if (values > 0).any()},
        "box": numbers(np.transpose([thinned(edge) for edge in BOX]), 3),
        "units": {name: numbers(units[name], 2) for name in units if name in shown and (units[name] > _ACTIVE).any()},
        "facs": {title: numbers(values, 1) for title, values in facs.items() if (values >= PRESENT).any()},
    }


def _bearing(entry: Entry, name: str, values: FloatArray) -> float:
    """Units that moved the scores rank first, and then those that varied."""
    reasons = (reason for one in entry["segments"] for reason in one["reasons"] if reason["text"] == name)
    return sum(abs(reason["contribution"]) for reason in reasons) + 0.01 * float(np.nan_to_num(values).var())


def _markers(results: Results) -> list[dict[str, Any]]:
    is_inside = results.workspace.holds(results.recording / MARKERS)
    return [marker._asdict() for marker in read_markers(results.recording)] if is_inside else []


def _media(results: Results, entry: Entry) -> dict[str, Any]:
    """What the page asks for to play the recording, or why it cannot."""
    recording, workspace = results.recording, results.workspace
    path = recording / RECORDING if is_session(recording) else recording
    if not path.exists():
        kept = "This session kept its measurements, and no picture or sound."
        return {"no_media": kept if is_session(recording) else "The recording is no longer where it was."}
    if not workspace.holds(path):
        return {"no_media": "The recording is outside the studio's folder. Open a folder that holds it too."}
    sound = {"channel": entry["trial"]["audio_channel"], "audio_track": entry.get("audio_track")}
    return {"media": workspace.name(path.resolve()), "stretch": sound}
