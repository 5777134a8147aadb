"""The performance comparisons. Each function yields rows of one table, from runs made side by side."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path

from PIL import Image

from benchmarks.stopwatch import ROOT, SEMO_AV, footage, median_runs, run

_STILLS = 1000
Rows = Iterator[list[str]]
PLAIN = (sys.executable, ROOT / "benchmarks" / "plain_script.py")
ANALYZE = (*SEMO_AV, "analyze", "-o", "out")
_PEERS = ROOT / "benchmarks" / "peer_scripts.py"


def _faster(work: str, ours_s: float, peer: str, peer_s: float) -> list[str]:
    return [work, f"{ours_s:.1f} s", f"{peer}, {peer_s:.1f} s", f"{peer_s / ours_s:.2f}× as fast"]


def _as_much(work: str, ours: str, other: str, ratio: float) -> list[str]:
    return [work, ours, other, f"{ratio:.3g}× as much"]


def _against_the_plain_script(work: str, video: Path) -> Generator[list[str], None, float]:
    plain, every, default = median_runs([(*PLAIN, video), (*ANALYZE, video, "--fps", "all"), (*ANALYZE, video)], 3)
    yield _faster(work, default.wall_s, "plain script", plain.wall_s)
    yield _faster("The same, `--fps all`", every.wall_s, "plain script", plain.wall_s)
    return default.wall_s


def minute(data: Path, peers: Path) -> Rows:
    video = footage(data, "minute.mp4")
    default_s = yield from _against_the_plain_script("A minute of 1080p", video)
    fer = run([peers, _PEERS, "fer", video])
    yield _faster("The same, default settings", default_s, "`fer`, projected", fer.wall_s + float(fer.out))


def other(data: Path, peers: Path) -> Rows:
    yield from _against_the_plain_script("Another minute, with B-frames", footage(data, "other.mp4"))


def stills(data: Path, peers: Path) -> Rows:
    """The London Set's pictures, each saved several times at another quality, so that no two files are the same."""
    sources = sorted(data.glob("london/*/*.jpg"))
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(_STILLS):
            with Image.open(sources[number % len(sources)]) as picture:
                picture.save(Path(scratch, f"{number}.jpg"), quality=95 - number // len(sources))
        files = sorted(Path(scratch).iterdir())
        ours, fer = run([*ANALYZE, *files, "--no-report"]), run([peers, _PEERS, "fer-stills", *files])
    yield _faster(f"{_STILLS:,} pictures, `--no-report`", ours.wall_s, "`fer`, projected", fer.wall_s + float(fer.out))


def gallery(data: Path, peers: Path) -> Rows:
    footage(data, "gallery.mp4")
    short, long = (
        run([sys.executable, "-m", "benchmarks.speed_gallery", footage(data, f"{n}-gallery.mp4"), "-o", "out"])
        for n in (6, 60)
    )
    memory = f"{long.peak_mb:.0f} MB", f"6 minutes, {short.peak_mb:.0f} MB", long.peak_mb / short.peak_mb
    yield _as_much("60 minutes of nine faces: memory of the largest process", *memory)


def clips(data: Path, peers: Path) -> Rows:
    folder = data / "javanese"
    files = sorted(folder.glob("*.mp4"))
    plain, default, every = median_runs([(*PLAIN, *files), (*ANALYZE, *files), (*ANALYZE, *files, "--fps", "all")], 1)
    yield _faster(f"{len(files)} short clips, with a report for each", default.wall_s, "plain script", plain.wall_s)
    yield _faster("The same, `--fps all`", every.wall_s, "plain script", plain.wall_s)


def sound(data: Path, peers: Path) -> Rows:
    speech = footage(data, "hour.wav")
    smile, ours = median_runs([(peers, _PEERS, "opensmile", speech), (*ANALYZE, speech)], 1)
    yield _faster("An hour of speech", ours.wall_s, "openSMILE ComParE", smile.wall_s)


def cold(data: Path, peers: Path) -> Rows:
    clip = data / "javanese" / "01-01-03_01.mp4"
    plain, ours = median_runs([(*PLAIN, clip), (*ANALYZE, clip)], 5)
    compared = f"{ours.wall_s:.2f} s", f"plain script, {plain.wall_s:.2f} s", ours.wall_s / plain.wall_s
    yield _as_much("A three-second clip, from a cold start", *compared)


def hour(data: Path, peers: Path) -> Rows:
    minutes = 60
    footage(data, "minute.mp4")
    short_video, long_video = (footage(data, f"{length}-minutes.mp4") for length in (minutes // 10, minutes))
    short = run([*ANALYZE, short_video])
    with tempfile.TemporaryDirectory() as scratch:
        long = run([*ANALYZE, long_video], Path(scratch))
        rescored = [
            run([*ANALYZE, long_video, "--rules", _edited_rules(Path(scratch), n)], Path(scratch)) for n in range(3)
        ]
    again_s = sorted(one.wall_s for one in rescored)[1]
    times = f"{long.wall_s:.0f} s", f"{minutes // 10} minutes, {short.wall_s:.1f} s", long.wall_s / short.wall_s
    yield _as_much(f"{minutes} minutes of 1080p: time", *times)
    memory = f"{long.peak_mb:.0f} MB", f"{minutes // 10} minutes, {short.peak_mb:.0f} MB", long.peak_mb / short.peak_mb
    yield _as_much(f"{minutes} minutes of 1080p: memory of the largest process", *memory)
    rescoring = f"{again_s:.1f} s", f"first run, {long.wall_s:.0f} s", again_s / long.wall_s
    yield _as_much("The same after a rule edit, with its report", *rescoring)


def _edited_rules(folder: Path, number: int) -> Path:
    rules = folder / f"rules-{number}"
    rules.mkdir()
    rule = f"{{id: mine, emotion: happiness, when: {{pitch_level: {{is: high, weight: {number + 1}}}}}}}"
    (rules / "rules.yaml").write_text(f"extends: default\nrules:\n  - {rule}\n", encoding="utf-8")
    return rules


def mixture(data: Path, peers: Path) -> Rows:
    skew_s, gaussian_s = map(float, run([sys.executable, "-m", "benchmarks.mixture_speed"]).out.split())
    compared = f"{1000 * skew_s:.1f} ms", f"`GaussianMixture`, {1000 * gaussian_s:.1f} ms", skew_s / gaussian_s
    yield _as_much("An iteration of the skew mixture (10,000 × 20, four parts)", *compared)


def sampling(data: Path, peers: Path) -> Rows:
    """Rows of a table of its own: what the default rate of sampling costs in accuracy. It may use your cache."""
    manifest = ROOT / "data_manifests" / "javanese.csv"
    for fps in ("all", "10"):
        with tempfile.TemporaryDirectory() as scratch:
            options = ("--root", str(data / "javanese"), "--fps", fps, "-o", scratch)
            subprocess.run([*SEMO_AV, "evaluate", manifest, *options], check=True, stdout=subprocess.DEVNULL)
            conditions = json.loads(Path(scratch, "metrics.json").read_bytes())["conditions"]
        yield [f"`--fps {fps}`", *(f"{conditions[name]['uar']:.1%}" for name in ("voice", "face", "fused"))]
