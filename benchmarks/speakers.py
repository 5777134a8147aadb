"""How well voices are told apart, and what it costs.

    python -m benchmarks.speakers DATA_FOLDER [readers] [lone] [meetings] [speed]

No reader, actor or meeting here was used to learn the speaker model.
"""

import argparse
import itertools
import sys
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.conversations import LONG_READERS, is_test_reader, read_sound, take_turns, telephone, write_wav
from benchmarks.stopwatch import ROOT, SEMO_AV, run
from scripts.corpus_listings import corpus_listing
from semo_av.formats.rttm import Turn, read_turns
from semo_av.measuring.measurements import Measurements, Request
from semo_av.measuring.run import measure_all
from semo_av.media.info import SAMPLE_RATE_HZ
from semo_av.people.cast import Cast
from semo_av.people.voices import Stretches
from semo_av.voice import voiceprints
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.extract import find_utterances, measure_voice

_PAIRS, _TAKES = 16, 28
_STEP_S, _COLLAR_S, _TALKS_S = 0.01, 0.25, 3
_HIGH_VOICE_ST = 8.5
"""About 165 Hz. The readers' sex is not recorded, so those above it stand for women."""


def casts_of(path: Path, counts: Sequence[int | None]) -> list[Cast]:
    """For each number of speakers that is given, or not."""
    found = []
    for _, measured in measure_all([Request(path, face=False)], jobs=1):
        assert isinstance(measured, Measurements), measured
        found = [Cast.of(measured, count) for count in counts]
    return found


def _activity(spans: Sequence[np.ndarray], time_s: np.ndarray) -> np.ndarray:
    """Shape (people, steps)."""
    rows = [((own[:, :1] <= time_s) & (time_s < own[:, 1:])).any(axis=0) for own in spans]
    return np.array(rows, bool).reshape(len(spans), len(time_s))


def errors_s(cast: Cast, turns: Sequence[Turn], collar_s: float = 0.0) -> np.ndarray:
    """The true speech, then what was missed, falsely heard, and given to the wrong voice, as NIST counts them."""
    time_s = np.arange(0, cast.measured.info.duration_s, _STEP_S) + _STEP_S / 2
    edges_s = np.array([turn[:2] for turn in turns]).reshape(-1, 1)
    time_s = time_s[(np.abs(time_s - edges_s) >= collar_s).all(axis=0)]
    names = {turn.name for turn in turns}
    true = _activity([np.array([turn[:2] for turn in turns if turn.name == name]) for name in names], time_s)
    found = _activity([member.spans_s for member in cast.members], time_s)
    shared = true.astype(int) @ found.T
    right, spoken, heard = shared[linear_sum_assignment(-shared)].sum(), true.sum(axis=0), found.sum(axis=0)
    missed, false = (spoken - heard).clip(0).sum(), (heard - spoken).clip(0).sum()
    return _STEP_S * np.array([spoken.sum(), missed, false, np.minimum(spoken, heard).sum() - right])


def _conversations(data: Path) -> Iterator[tuple[str, list[tuple[np.ndarray, list[Turn]]]]]:
    paths = [path for path in sorted((data / "librispeech").glob("*.opus")) if is_test_reader(path)]
    readers = {
        name: np.concatenate([read_sound(path) for path in own])
        for name, own in itertools.groupby(paths, lambda path: path.stem.split("-")[0])
    }
    long = [readers.pop(name)[: 40 * SAMPLE_RATE_HZ] for name in LONG_READERS]
    short = [samples for samples in readers.values() if len(samples) > 10 * SAMPLE_RATE_HZ]
    pitch = CUE_NAMES.index("pitch_level")
    high = [one for one in short if np.nanmedian(measure_voice([one]).cues[:, pitch]) > _HIGH_VOICE_ST]
    random = np.random.default_rng(0)

    def some(voices: list[np.ndarray], size: int, count: int) -> list[list[np.ndarray]]:
        return [[voices[n] for n in random.choice(len(voices), size, replace=False)] for _ in range(count)]

    yield "Two readers, 40 s each", [take_turns(two, n) for n, two in enumerate(itertools.combinations(long, 2))]
    yield "Two readers, 13 s each", [take_turns(two, n) for n, two in enumerate(some(short, 2, 2 * _PAIRS))]
    yield "Four readers, 13 s each", [take_turns(four, n) for n, four in enumerate(some(short, 4, _PAIRS // 2))]
    calls = [take_turns(two, n, (0.8, 4), 0.3) for n, two in enumerate(some(high, 2, _PAIRS))]
    yield "Two high voices, quick turns, simulated telephone", [(telephone(sound), turns) for sound, turns in calls]


def readers(data: Path, scratch: Path) -> None:
    print("| Conversation | Recordings | Number found | Speech right | With `--speakers` |\n|---|--:|--:|--:|--:|")
    for name, talks in _conversations(data):
        counted, totals = 0, np.zeros((2, 4))
        for number, (sound, turns) in enumerate(talks):
            count = len({turn.name for turn in turns})
            casts = casts_of(write_wav(scratch / f"{name} {number}.wav", sound), [None, count])
            counted += len(casts[0].members) == count
            totals += [errors_s(cast, turns) for cast in casts]
        found, given = 1 - totals[:, 3] / (totals[:, 0] - totals[:, 1])
        print(f"| {name} | {len(talks)} | {counted} | {found:.1%} | {given:.1%} |", flush=True)


def _lone_speakers(data: Path) -> Iterator[tuple[str, str, str, Path]]:
    """Each recording's corpus, person, emotion and path."""
    for corpus in ("ravdess", "javanese"):
        yield from ((corpus, one.person, one.label, one.path) for one in corpus_listing(data, corpus, None).trials)
    yield from (("ased", path.stem[-2:], path.stem[0], path) for path in sorted((data / "ased").rglob("*.opus")))
    for path in filter(is_test_reader, sorted((data / "librispeech").glob("*.opus"))):
        yield "librispeech", path.stem.split("-")[0], "", path


def lone(data: Path, _: Path) -> None:
    print("| One speaker, emotion by emotion | People | Kept as one |\n|---|--:|--:|")
    for corpus, clips in itertools.groupby(_lone_speakers(data), lambda clip: clip[0]):
        kept = []
        for _, own in itertools.groupby(sorted(clips), lambda clip: clip[1]):
            takes = sorted(sorted(own, key=lambda clip: zlib.crc32(clip[3].name.encode()))[:_TAKES])
            sounds = [part for *_, path in takes for part in (read_sound(path), np.zeros(SAMPLE_RATE_HZ // 2))]
            prints = voiceprints.measure(find_utterances([np.concatenate(sounds)], 0.0, (0.0, np.inf)))
            kept.append(not Stretches(prints).voices().any())
        print(f"| {corpus} | {len(kept)} | {sum(kept)} |", flush=True)


def meetings(data: Path, _: Path) -> None:
    totals = np.zeros((4, 4))
    for path in sorted((data / "ami").glob("*.opus")):
        turns = read_turns(data / "ami" / "turns.rttm", path)
        spoken_s = [
            sum(one.end_s - one.start_s for one in turns if one.name == name) for name in {one.name for one in turns}
        ]
        casts = casts_of(path, [1, None, max(sum(own_s >= _TALKS_S for own_s in spoken_s), 1), len(spoken_s)])
        totals += [errors_s(cast, turns, _COLLAR_S) for cast in casts]
    print("| AMI | Missed | False | Wrong voice | Diarization error |\n|---|--:|--:|--:|--:|")
    names = (
        "All as one voice",
        "Number found",
        f"Given: those who speak {_TALKS_S} s or more",
        "Given: everyone heard",
    )
    for name, (speech_s, *wrong_s) in zip(names, totals, strict=True):
        print(f"| {name} | " + " | ".join(f"{one / speech_s:.1%}" for one in (*wrong_s, sum(wrong_s))) + " |")


def speed(data: Path, scratch: Path, minutes: int = 10) -> None:
    """Sixteen readers take turns of 2 to 6 s, so that many utterances must be cut."""
    paths = sorted((data / "librispeech").glob("*.opus"))
    pairs = ([read_sound(path) for path in paths[n : n + 2]] for n in itertools.cycle(range(0, 16, 2)))
    parts: list[np.ndarray] = []
    while sum(map(len, parts)) < minutes * 60 * SAMPLE_RATE_HZ:
        parts.append(take_turns(next(pairs), len(parts))[0])
    path = write_wav(scratch / "talk.wav", np.concatenate(parts))
    ours = [*SEMO_AV, "analyze", path, "-o", "out"]
    commands = {
        "semo-av": ours,
        "semo-av `--speakers 1`": [*ours, "--speakers", 1],
        "openSMILE ComParE": [sys.executable, ROOT / "benchmarks" / "peer_scripts.py", "opensmile", path],
    }
    print(f"| {minutes} minutes of turns | CPU time |\n|---|--:|")
    for name, done in zip(commands, map(run, commands.values()), strict=True):
        print(f"| {name} | {done.cpu_s:.1f} s |", flush=True)


def main() -> None:
    sections = {section.__name__: section for section in (readers, lone, meetings, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sections", nargs="*", choices=[[], *sections], metavar="section")
    options = parser.parse_args()
    for name in options.sections or sections:
        with tempfile.TemporaryDirectory() as scratch:
            sections[name](options.data, Path(scratch))
        print()


if __name__ == "__main__":
    main()
