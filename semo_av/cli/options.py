"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

_MEASURING, _CHOOSING = "Measuring", "Choosing what counts"
_NEURAL = "Words and neural models"

Output = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to write to.")]
Rules = Annotated[str | None, Option("--rules", metavar="NAME|DIR", help="The rule set: default, thesis, or yours.")]
Model = Annotated[
    str | None, Option("--model", metavar="NAME|DIR", help="The model: default, whisper, none, or yours.")
]
Prior = Annotated[
    Literal["everyday", "balanced"] | None,
    Option(
        case_sensitive=False,
        metavar="KIND",
        help="How common each emotion is taken to be: mostly neutral as in 'everyday' life, or 'balanced' as among "
        "actors.",
    ),
]
Modality = Annotated[Literal["voice", "face", "both"], Option(case_sensitive=False, help="What to go by.")]
Neutral = Annotated[
    str | None,
    Option(
        metavar="WHAT",
        help="What is neutral: 'first' (the first frame with a face), a range such as 0-5, a recording, "
        "a saved baseline, or 'none'.",
    ),
]
Baseline = Annotated[
    Literal["adapted", "single", "population"],
    Option(
        case_sensitive=False,
        metavar="KIND",
        help="Without --neutral: 'adapted' to a person's recordings, each 'single' one alone, or the 'population'.",
    ),
]
Fps = Annotated[str, Option(metavar="N|all", help="Frames a second to measure.", rich_help_panel=_MEASURING)]
Jobs = Annotated[int | None, Option(min=1, help="Worker processes; by default one a core.", rich_help_panel=_MEASURING)]
Cache = Annotated[bool, Option(help="Reuse and keep measurements.", rich_help_panel=_MEASURING)]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Measure on this Dask cluster.", rich_help_panel=_MEASURING)
]
Root = Annotated[
    Path | None, Option(metavar="DIR", help="The folder that a manifest's paths start from.", rich_help_panel=_CHOOSING)
]
Start = Annotated[str | None, Option(metavar="TIME", help="From this time: 90 or 1:30.", rich_help_panel=_CHOOSING)]
End = Annotated[str | None, Option(metavar="TIME", help="Up to this time.", rich_help_panel=_CHOOSING)]
Track = Annotated[
    str | None, Option(metavar="N", help="Only this face and its speech; 1+3 joins two.", rich_help_panel=_CHOOSING)
]
FaceAt = Annotated[
    str | None,
    Option(metavar="'X Y SECONDS'", help="Only the face that is there at that time.", rich_help_panel=_CHOOSING),
]
VoiceTrack = Annotated[
    str | None, Option(metavar="N", help="Only this voice; 1+2 joins two.", rich_help_panel=_CHOOSING)
]
Speakers = Annotated[
    str | None,
    Option(
        metavar="N|FILE",
        help="How many voices there are, or who speaks when (RTTM or WebVTT). By default they are found.",
        rich_help_panel=_CHOOSING,
    ),
]
AudioTrack = Annotated[
    int | None, Option(min=1, help="Which sound track; by default the one with speech.", rich_help_panel=_CHOOSING)
]
Channel = Annotated[int | None, Option(min=1, help="Only this audio channel.", rich_help_panel=_CHOOSING)]
Person = Annotated[str | None, Option(help="Only this person's rows of a manifest.", rich_help_panel=_CHOOSING)]
Segments = Annotated[
    Path | None,
    Option(metavar="FILE", help="Your own segments: CSV, TextGrid or ELAN.", rich_help_panel=_CHOOSING),
]
Tier = Annotated[str | None, Option(help="The tier of --segments to use.", rich_help_panel=_CHOOSING)]
Transcribe = Annotated[
    bool,
    Option("--transcribe", help="Write down the words, and weigh English ones as evidence.", rich_help_panel=_NEURAL),
]
Transcript = Annotated[
    Path | None, Option(metavar="FILE", help="Your own transcript: SRT or WebVTT.", rich_help_panel=_NEURAL)
]
Language = Annotated[
    str | None,
    Option(metavar="CODE", help="The language spoken, such as en; by default it is detected.", rich_help_panel=_NEURAL),
]
Recognizer = Annotated[
    str | None,
    Option(
        metavar="NAME|DIR",
        help="The Whisper that transcribes; by default openai/whisper-base.",
        rich_help_panel=_NEURAL,
    ),
]
Encoder = Annotated[
    str | None,
    Option(
        metavar="NAME|DIR",
        help="The Whisper under --model whisper; by default openai/whisper-small.",
        rich_help_panel=_NEURAL,
    ),
]
Report = Annotated[bool, Option(help="Write report.html.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace an output that differs.")]
Groups = Annotated[
    list[str] | None,
    Option(
        "--groups",
        metavar="NAME,...",
        help="Of energy, pitch, spectral, mfcc, functionals, patterns, voice, units, and openSMILE's is13 and egemaps.",
    ),
]
Chosen = Annotated[
    Path | None, Option("--selection", metavar="DIR", help="Train on the features that 'semo-av select' chose.")
]
