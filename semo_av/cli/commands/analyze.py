"""semo-av analyze"""

from typing import TYPE_CHECKING, Annotated

import typer

from semo_av.cli import options as opt
from semo_av.cli.head_start import head_start
from semo_av.cli.terminal import print_timeline, warn
from semo_av.progress import progress_bar

if TYPE_CHECKING:
    from semo_av.analysis.result import RecordingAnalysis

_MOST_TIMELINES = 5


def command(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT", help="Videos, sound files, pictures, folders or manifests.")
    ],
    output: opt.Output,
    rules: opt.Rules = None,
    model: opt.Model = None,
    prior: opt.Prior = None,
    modality: opt.Modality = "both",
    neutral: opt.Neutral = None,
    baseline: opt.Baseline = "adapted",
    report: opt.Report = True,
    faces: Annotated[bool, typer.Option(help="Show faces in report.html.")] = True,
    export: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FORMATS",
            help="Also write: elan, textgrid, vtt, rttm, parquet, openface, landmarks, overlay, overlay-mesh, "
            "overlay-units.",
        ),
    ] = None,
    bin_s: Annotated[
        float | None, typer.Option("--bins", min=0.1, metavar="SECONDS", help="Also write bins.csv, a row a time bin.")
    ] = None,
    start: opt.Start = None,
    end: opt.End = None,
    track: opt.Track = None,
    face_at: opt.FaceAt = None,
    voice_track: opt.VoiceTrack = None,
    speakers: opt.Speakers = None,
    audio_track: opt.AudioTrack = None,
    channel: opt.Channel = None,
    segments: opt.Segments = None,
    tier: opt.Tier = None,
    person: opt.Person = None,
    root: opt.Root = None,
    transcript: opt.Transcript = None,
    transcribe: opt.Transcribe = False,
    language: opt.Language = None,
    recognizer: opt.Recognizer = None,
    encoder: opt.Encoder = None,
    fps: Annotated[
        str | None,
        typer.Option(
            metavar="N|all",
            help="Frames a second to measure: 10, or all with --export openface.",
            rich_help_panel="Measuring",
        ),
    ] = None,
    jobs: opt.Jobs = None,
    cache: opt.Cache = True,
    scheduler: opt.Scheduler = None,
) -> None:
    """Say which emotion each person expresses, when, and why."""
    given = dict(locals())
    head_start(inputs, jobs, cache=cache, scheduler=scheduler)

    from semo_av.batch.options import DEFAULT_FPS
    from semo_av.batch.run import Run
    from semo_av.formats.manifest import Trial
    from semo_av.outputs.results import Wanted, parse_exports, write_results

    exports = parse_exports(export or ())
    run = Run.of(inputs, given | {"fps": fps or ("all" if "openface" in exports else DEFAULT_FPS)})
    paths = [(item if isinstance(item, Trial) else item.trial).path for item in run.trials]
    wanted = Wanted(report, bin_s, run.settings, faces, exports)
    failures = []

    def show(recording: "RecordingAnalysis") -> None:
        for result in recording.tracks:
            print_timeline(result, brief=len(paths) > _MOST_TIMELINES)
        for note in recording.notes:
            warn(f"{recording.path}: {note}")
        for message in dict.fromkeys(failure.message for failure in recording.failures):
            failures.append(message)
            warn(message)

    with progress_bar(
        "Measuring and drawing" if any("overlay" in name for name in exports) else "Measuring"
    ) as progress:
        write_results(output, paths, run.recordings(progress), wanted, show, warn, progress)
    opening = "; start with index.html" if report and len(paths) > 1 else ""
    warn(f"Results are in {output}{opening}" + (f"; {len(failures)} failed." if failures else ""))
    raise typer.Exit(1 if failures else 0)
