"""Rebuild the tables of docs/methods/synchrony.md: how often synchrony is found where it is, and where it is not."""

import tempfile
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

import semo_av
from benchmarks.composites import Scene, compose
from benchmarks.pages import markdown, rebuild
from semo_av.analysis.conversation import SIGNALS
from semo_av.analysis.synchrony import STEP_S, fluctuation, lagged_synchrony

PAGE = Path(__file__).parents[1] / "docs" / "methods" / "synchrony.md"
PAIRS, TURNS = 200, 12


def _wander(random: np.random.Generator, steps: int) -> np.ndarray:
    values = lfilter([1], [1, -0.95], random.normal(size=steps + 100))[100:]
    return values / values.std()


def _simulated_pair(random: np.random.Generator, steps: int, shared: float) -> tuple[float, float, bool, bool]:
    """The plain correlation, ours at no lag, whether p is 0.05 or less, and whether the lag is right too."""
    talks = np.repeat(np.arange(steps) % 2, random.integers(15, 60, steps))[:steps].astype(float)
    common, lag = _wander(random, steps + 20), random.integers(21)
    raw, left = [], []
    for own, first in ((talks, 20), (1 - talks, 20 - lag)):
        feeling = shared**0.5 * common[first : first + steps] + (1 - shared) ** 0.5 * _wander(random, steps)
        raw.append(feeling + 3 * np.convolve(own, np.ones(5) / 5, "same"))
        left.append(fluctuation(raw[-1], own))
    found = lagged_synchrony(*left)
    is_found = found.p <= 0.05
    return np.corrcoef(raw)[0, 1], found.at_once, is_found, is_found and abs(found.peak_lag_s - lag * STEP_S) < 0.25


def simulated(_: Path) -> str:
    random, rows = np.random.default_rng(0), []
    for seconds in (20, 60, 300):
        unrelated, following = (
            np.mean([_simulated_pair(random, round(seconds / STEP_S), shared) for _ in range(PAIRS)], axis=0)
            for shared in (0, 0.5)
        )
        rows.append(
            [f"{seconds} s", *(f"{r:+.2f}" for r in unrelated[:2]), f"{unrelated[2]:.1%}", f"{following[3]:.0%}"]
        )
    head = [
        "Unrelated: plain correlation",
        "Unrelated: `r0`",
        "Unrelated: *p* ≤ 0.05",
        "Following: found, lag within 0.2 s",
    ]
    return markdown(["Length", *head], rows)


def strangers(data: Path) -> str:
    random, rows = np.random.default_rng(0), []
    scene = Scene((640, 360), (0, 1) * (TURNS // 2), lambda _: {0: (20, 0, 1), 1: (330, 0, 1)})
    for people in np.arange(1, 11).reshape(-1, 2):
        clips = [list(random.permutation(sorted(data.glob(f"javanese/{one:02}-*.mp4")))) for one in people]
        with tempfile.TemporaryDirectory() as folder:
            compose(path := Path(folder, "pair.mp4"), scene, clips)
            analysis = semo_av.analyze(path, prior="balanced", cache=False, jobs=1)
        fused = analysis.frames.pivot_table("valence", "time_s", "track").corr().iloc[0, 1]
        pair = analysis.pairs.iloc[0]
        chances = ", ".join(f"{pair[f'{name}_p']:.2f}" for name in SIGNALS)
        rows.append(
            [f"{people[0]} and {people[1]}", len(analysis.turns), f"{fused:+.2f}", f"{pair.valence_r0:+.2f}", chances]
        )
    head = [
        f"Turns found, of {TURNS}",
        "Plain correlation of `valence`",
        "`valence_r0`",
        "*p* of smile, valence, arousal",
    ]
    return markdown(["People", *head], rows)


if __name__ == "__main__":
    rebuild(PAGE, [simulated, strangers], __doc__)
