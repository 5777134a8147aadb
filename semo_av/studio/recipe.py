"""How a recording's results were made, so that they can be made again: their trials, options, rules and model."""

from dataclasses import replace
from pathlib import Path

from semo_av.analysis.method import Prior
from semo_av.baseline.personal import Mode
from semo_av.batch.options import Options
from semo_av.formats.manifest import Trial, path_cell, trial_of
from semo_av.formats.sheets import Row
from semo_av.outputs.record import RECORD
from semo_av.paths import follow_link
from semo_av.studio.labels import Cells
from semo_av.studio.library import list_folder
from semo_av.studio.results import Entry, Results
from semo_av.version import __version__

_AS_WRITTEN = ("face_track", "face_at", "voice_track", "audio_channel", "audio_track", "segments_tier")


def row_of(results: Results, entry: Entry, manifest: Path) -> Cells:
    """The entry's trial, as a row of that manifest."""

    def file(link: str) -> str:
        return path_cell(follow_link(link, results.folder), manifest)

    trial, own = entry["trial"], dict(results.cells_of(entry))
    match neutral := trial["neutral"]:
        case [start_s, end_s]:
            neutral = f"{start_s:.10g}-{end_s:.10g}"
        case str() if neutral not in ("first", "none"):
            neutral = file(neutral)
    same_trial = (one for one in results.entries if one["row"] == entry["row"])
    transcript, speakers = trial.get("transcript"), trial.get("speakers")
    return {
        "path": path_cell(results.recording, manifest),
        "person": next((one["person"] or "" for one in same_trial if one.get("identified", True)), ""),
        "emotion": own.pop("label", ""),
        "start": f"{trial['start_s']:.10g}" if trial["start_s"] else "",
        "end": f"{trial['end_s']:.10g}" if trial["end_s"] else "",
        "neutral": neutral or "",
        "speakers": file(speakers) if isinstance(speakers, str) else str(speakers or ""),
        "segments_file": file(trial["segments_file"]) if trial["segments_file"] else "",
        "transcript": file(transcript["file"]) if isinstance(transcript, dict) else transcript or "",
        **{name: str(trial.get(name) or "") for name in _AS_WRITTEN},
        **own,
    }


def trials_of(rows: list[Cells], manifest: Path) -> list[Trial]:
    return [replace(trial_of(Row(manifest, line, row), manifest.parent), row=line) for line, row in enumerate(rows, 1)]


def pooled_trials(results: Results) -> list[Trial]:
    """The results' own trials, and then the run's other trials of the same people, which share their baselines."""
    manifest, people = results.workspace.root / RECORD, {entry["person"] for entry in results.entries} - {None}
    wanted = {key for key, listed in results.study.items() if listed.person in people and key[0]}
    folders = {results.folder.with_name(name) for name, _ in wanted} - {results.folder}
    is_pooled = options_of(results).baseline == "adapted"
    others = [Results(results.workspace, one) for one in sorted(folders) if is_pooled and (one / RECORD).is_file()]
    found = {(results, entry["row"]): entry for entry in results.entries}
    for other in others:
        found |= {(other, one["row"]): one for one in other.entries if (other.folder.name, one["row"]) in wanted}
    trials = trials_of([row_of(owner, entry, manifest) for (owner, _), entry in found.items()], manifest)
    studies = (entry["trial"].get("study", 0) for entry in found.values())
    return [replace(trial, study=study) for trial, study in zip(trials, studies, strict=True)]


def options_of(results: Results) -> Options:
    """A session's baseline is the given one, and what that lacks is the population's."""
    settings = results.record["settings"]
    baseline: Mode = "population" if settings["baseline"] == "given" else settings["baseline"]
    return Options(settings["modality"], baseline, settings["fps"])


def prior_of(results: Results) -> Prior:
    """Results that state none are from a release that took every emotion as equally common."""
    return "everyday" if results.record["settings"].get("prior") == "everyday" else "balanced"


def method_names(results: Results) -> tuple[str | None, str | None]:
    """The studio's names for the rules and the model; `None` for one that is not in its folder."""
    library, settings = list_folder(results.workspace), results.record["settings"]

    def find(name: str, known: list[str]) -> str | None:
        # The record has the name as it was typed, from another folder perhaps, or only its last part.
        ending = [one for one in known if f"/{one}".endswith(f"/{Path(name).name}")]
        return name if name in known else ending[0] if len(ending) == 1 else None

    return find(settings["rules"], library["rules"]), find(settings["model"], library["models"])


def differences(results: Results, rules: str | None, model: str | None, failures: list[str]) -> list[str]:
    """Why these results would not come out the same again."""
    settings, release = results.record["settings"], results.record["versions"]["semo-av"]
    causes = [
        *(
            f"with --{kind} {settings[kind]}, which is not in the studio's folder"
            for kind, found in (("rules", rules), ("model", model))
            if not found
        ),
        *([f"by semo-av {release}"] if release != __version__ else []),
        *(["with --transcribe"] if "recognizer" in settings else []),
        *(f"with a trial that cannot be read now ({failure})" for failure in failures[:1]),
    ]
    return [f"The timeline here may differ from the stored results, which were made {', and '.join(causes)}."] * bool(
        causes
    )
