"""How well people are told apart and given their speech, on composites of the Javanese clips.

    python -m benchmarks.people JAVANESE_FOLDER [--tuning] [--fps N] [--casts N]

Thresholds were chosen on sentences 1 and 2 (--tuning). The default is sentences 3 and 4, by the same ten people.
"""

import argparse
import itertools
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.composites import FPS, SCENES, Scene, Truth, compose
from semo_av.errors import SemoError
from semo_av.face.track import FaceTrack
from semo_av.measuring.measurements import Measurements, Request
from semo_av.measuring.run import measure_all
from semo_av.people.cast import Cast

_SWAP_S = 0.5
_PEOPLE = range(1, 11)
_FIRST_SEED = 200


def cast(folder: Path, sentences: str, scene: Scene, seed: int, among: Sequence[int] = _PEOPLE) -> list[list[Path]]:
    """Random people for a scene, each with their clips in a random order."""
    random = np.random.default_rng([seed, *scene.speakers])
    people = random.permutation(among)[: max(scene.speakers) + 1]
    clips = [sorted(folder.glob(f"{person:02d}-0[{sentences}]-*.mp4")) for person in people]
    return [[own[index] for index in random.permutation(len(own))] for own in clips]


def _casts(folder: Path, sentences: str, scene: Scene) -> list[list[list[Path]]]:
    pools = [_PEOPLE] * scene.casts if scene.casts else itertools.combinations(_PEOPLE, 2)
    return [cast(folder, sentences, scene, seed, among) for seed, among in enumerate(pools, _FIRST_SEED)]


def _frames(time_s: np.ndarray, truth: Truth) -> np.ndarray:
    return np.minimum(np.round(time_s * FPS).astype(int), len(truth.speaker) - 1)


def _frames_on_each_person(track: FaceTrack, truth: Truth, size: tuple[int, int]) -> np.ndarray:
    """A face that lies where two pictures overlap counts for neither."""
    centre = ((track.box[:, :2] + track.box[:, 2:]) / 2 * size)[:, None]
    boxes = truth.boxes[_frames(track.time_s, truth)]
    inside = ((boxes[..., :2] < centre) & (centre < boxes[..., 2:])).all(axis=-1)
    return inside[inside.sum(axis=1) == 1].sum(axis=0)


def score(found: Cast, truth: Truth) -> Counter[str]:
    measured, tracks = found.measured, list(found.faces.values())
    size = (measured.info.width, measured.info.height)
    frames = np.array([_frames_on_each_person(track, truth, size) for track in tracks])
    owner = frames.argmax(axis=1)
    in_view = np.isfinite(truth.boxes[_frames(measured.frame_time_s, truth), :, 0])
    frame_s = measured.info.duration_s / len(measured.frame_time_s)
    heard = []
    for member in (member for member in found.members if member.sound):
        said_by = truth.speaker[_frames(member.sound.voice.contour_time_s, truth)]
        own = member.track and owner[list(found.faces).index(member.track)]
        heard.append(own == said_by if member.track else ~in_view.any(axis=0)[said_by])
    right = np.concatenate(heard)
    return Counter(
        people=int(in_view.any(axis=0).sum()),
        swaps=int(((frames * frame_s > _SWAP_S).sum(axis=1) > 1).sum()),
        extra_tracks=len(owner) - len(set(owner)),
        in_view=int(in_view.sum()),
        found=sum(len(track.time_s) for track in tracks),
        speech=len(right),
        speech_right=int(right.sum()),
    )


def _measure(paths: list[Path], fps: float | None) -> list[Cast]:
    results = [result for _, result in measure_all([Request(path, fps=fps) for path in paths], cache=False)]
    for result in results:
        if isinstance(result, SemoError):
            raise result
    return [Cast.of(result) for result in results if isinstance(result, Measurements)]


def _row(name: str, total: Counter[str]) -> str:
    found, right = total["found"] / total["in_view"], total["speech_right"] / total["speech"]
    return f"| {name} | {total['people']} | {total['swaps']} | {total['extra_tracks']} | {found:.1%} | {right:.1%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--fps", type=float, default=10)
    parser.add_argument(
        "--casts", type=int, help="at most so many of each scene, and as many plain clips of each person"
    )
    options = parser.parse_args()
    sentences = "12" if options.tuning else "34"
    print("| Scene | People | Swaps | Extra tracks | Faces found | Speech right |\n|---|--:|--:|--:|--:|--:|")
    for name, scene in SCENES.items():
        with tempfile.TemporaryDirectory() as scratch:
            casts = _casts(options.folder, sentences, scene)[: options.casts]
            paths = [Path(scratch, f"{number}.mp4") for number in range(len(casts))]
            truths = [compose(path, scene, clips) for path, clips in zip(paths, casts, strict=True)]
            print(_row(name, sum(map(score, _measure(paths, options.fps), truths), Counter())), flush=True)
    plain = (sorted(options.folder.glob(f"{person:02d}-*.mp4"))[: options.casts] for person in _PEOPLE)
    clips = _measure([path for own in plain for path in own], options.fps)
    lone = sum(len(clip.faces) == 1 for clip in clips)
    kept = sum(all(member.track for member in clip.members) for clip in clips)
    print(f"\nOf {len(clips)} plain clips, {lone} give one track, and {kept} give it all of their speech.")


if __name__ == "__main__":
    main()
