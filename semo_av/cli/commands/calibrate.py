"""semo-av calibrate"""

from pathlib import Path
from typing import Annotated

import typer

import semo_av
from semo_av.cli import options as opt


def command(
    recording: Annotated[Path, typer.Argument(help="A recording in which the person is neutral, and speaks a little.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.json", help="The baseline to write.")],
    start: opt.Start = None,
    end: opt.End = None,
    track: opt.Track = None,
    face_at: opt.FaceAt = None,
    voice_track: opt.VoiceTrack = None,
    speakers: opt.Speakers = None,
    audio_track: opt.AudioTrack = None,
    channel: opt.Channel = None,
    cache: opt.Cache = True,
) -> None:
    """Save a person's neutral face and voice, to use as --neutral or in a manifest's neutral column."""
    calibration = semo_av.calibrate(**locals())
    utterances = len(calibration.voice.start_s) if calibration.voice else 0
    print(f"{output}: {'no' if calibration.face is None else 'a'} neutral face, and {utterances} neutral utterance(s)")
