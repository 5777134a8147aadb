"""Simulated clips of people who rest, speak, blink, turn their heads and show expressions, as face measures."""

import numpy as np

from scripts.face_sources import PEAK_PITCH, FaceShapes, London
from semo_av.arrays import FloatArray
from semo_av.emotions import NEUTRAL
from semo_av.face.catalog import MEASURE_NAMES

COLUMN = {name: column for column, name in enumerate(MEASURE_NAMES)}
_OPENING, _WIDTH, _TEETH = COLUMN["mouth_opening"], COLUMN["mouth_width"], COLUMN["teeth"]
_LIPS = [_OPENING, _WIDTH]
LINES = [COLUMN[name] for name in ("nose_wrinkles", "brow_furrows", "smile_lines")]
_MOUTH = np.array([name.startswith(("mouth", "lip", "jaw", "nose_width")) or "_lip_" in name for name in COLUMN])

# Assumed, not measured, because face-shapes has no pixels. They follow the FACS units that define each emotion: the
# share of the gap between the lips that teeth fill, and the mean rise, in dB, of each of the skin's lines.
_PIXELS = {
    "anger": (0.5, (0.8, 3.0, 0.4)),
    "disgust": (0.55, (3.0, 3.3, 2.5)),
    "fear": (0.55, (0.4, 1.5, 1.5)),
    "happiness": (0.8, (0.2, 0.0, 3.2)),
    "neutral": (0.5, (0.0, 0.0, 0.0)),
    "sadness": (0.3, (0.4, 1.7, 0.3)),
    "surprise": (0.2, (0.0, 0.0, 0.0)),
}
# How far the camera and the sitter's habits move the resting head and gaze, and the skin's age its lines.
_SETTING = {"head_yaw": 10, "head_roll": 5, "head_nearness": 60, "gaze_yaw": 8, "gaze_pitch": 4} | dict.fromkeys(
    ("nose_wrinkles", "brow_furrows", "smile_lines"), 3
)
_SWAY = {"head_pitch": 2, "head_roll": 3, "head_nearness": 3, "gaze_yaw": 3, "gaze_pitch": 2}


class Simulator:
    """Rows are measures in the order of the catalog. Everything but `people` is a change from a person's rest."""

    def __init__(self, shapes: FaceShapes, london: London, seed: int = 0) -> None:
        self.rng = np.random.default_rng(seed)
        self.london = london
        measured = {emotion: shapes.measured(emotion, 1000, self.rng) for emotion in shapes.sequences}
        moves = {emotion: np.nan_to_num(peak - rest) for emotion, (rest, peak) in measured.items()}
        self._means = {emotion: rows.mean(axis=0) for emotion, rows in moves.items()}
        self._styles = {emotion: rows - self._means[emotion] for emotion, rows in moves.items()}
        styles = [self._styles[emotion] for emotion in PEAK_PITCH]
        self._style_sd = np.vstack(styles).std(axis=0)
        # In speech the rest of the mouth follows parting or spreading lips in any of the ways that it does in
        # expressions: by the jaw in surprise, by the upper lip in disgust.
        self._articulations = np.array([np.linalg.lstsq(rows[:, _LIPS], rows)[0] * _MOUTH for rows in styles])
        self._mouth_styles = np.vstack(
            [rows * _MOUTH - rows[:, _LIPS] @ way for rows, way in zip(styles, self._articulations, strict=True)]
        )
        neutral = london.pictures["neutral"]
        rests = measured[NEUTRAL][0]
        self._rests = np.where(np.isnan(rests), self._draw(neutral, len(rests)), rests)
        self._rests[:, COLUMN["head_nearness"]] = neutral[:, COLUMN["head_nearness"]].mean()

    def _draw(self, rows: FloatArray, count: int) -> FloatArray:
        return np.nan_to_num(rows[self.rng.integers(len(rows), size=count)])

    def _spread(self, deviations: dict[str, float], count: int) -> FloatArray:
        return self.rng.normal(size=(count, len(COLUMN))) * [deviations.get(name, 0) for name in COLUMN]

    def _either_way(self, ahead: str, back: str, amounts: FloatArray) -> FloatArray:
        changes = [self._draw(self.london.change(name), len(amounts)) for name in (ahead, back)]
        return np.where(amounts[:, None] > 0, *changes) * np.abs(amounts[:, None])

    def people(self, count: int) -> FloatArray:
        """Resting faces of both sources, before cameras of any height and aspect."""
        faces = np.vstack([self._draw(self._rests, count), self._draw(self.london.pictures["neutral"], count)])
        camera = self._either_way("squeezed", "flattened", self.rng.normal(0, 0.45, count))
        camera += self._either_way("down", "up", self.rng.normal(0, 0.7, count))
        camera += self._draw(self.london.change("small"), count) * self.rng.random((count, 1))
        return self._draw(faces, count) + camera + self._spread(_SETTING, count)

    def pose(self, count: int, size: float = 1) -> FloatArray:
        """Turns of the head, with what they do to the other measures."""
        turned = self._draw(self.london.change("aside"), count) * np.abs(self.rng.normal(0, 0.35, (count, 1)))
        turned[:, [COLUMN["head_yaw"], COLUMN["gaze_yaw"]]] *= self.rng.choice([-1, 1], (count, 1))
        tilted = self._either_way("down", "up", self.rng.normal(0, 0.35, count))
        return size * (turned + tilted + self._spread(_SWAY, count))

    def expression(self, emotion: str, count: int, *, doubt: float = 0) -> FloatArray:
        """Posed peaks; for neutral, the drift between two moments of rest.

        ``doubt`` adds heavy tails and independent noise, for the ways in which new people differ from the few behind
        the statistics.
        """
        style = self._draw(self._styles[emotion], count)
        style += doubt * self._style_sd * self.rng.normal(size=style.shape) * (0.5 if emotion == NEUTRAL else 1)
        style *= np.exp(self.rng.normal(0, doubt / 2, (count, 1)))
        moves = self._means[emotion] + style
        moves[:, _OPENING] = moves[:, _OPENING].clip(self.rng.normal(-0.3, 0.5, count))
        teeth_share, lines = _PIXELS[emotion]
        moves[:, _TEETH] = self._teeth(moves[:, _OPENING], teeth_share)
        # Smooth skin, blur and flat light hide the lines of some faces altogether.
        shown = self.rng.gamma(3, 0.45, (count, 3)) * (self.rng.random((count, 1)) < 0.6)
        moves[:, LINES] = shown * lines + self.rng.normal(0, 0.7 if emotion == NEUTRAL else 1, (count, 3))
        return moves

    def _teeth(self, opening: FloatArray, share: float) -> FloatArray:
        return (opening * self.rng.normal(share, 0.25, opening.shape).clip(0, 1)).clip(0, 22)

    def smiles(self, count: int) -> FloatArray:
        """London's smiles, many of them slight."""
        return self._draw(self.london.change("smiling"), count)

    def blinks(self, count: int) -> FloatArray:
        return self._draw(self.london.change("blink"), count) * self.rng.uniform(0.7, 1.5, (count, 1))

    def speech(self, count: int, frames: int) -> FloatArray:
        """Shape (count, frames, measures): a mouth caught at a new sound in each frame."""
        opening = self.rng.beta(1.5, 2.5, (count, frames)) * self.rng.uniform(20, 55, (count, 1))
        opening += self.rng.uniform(-4, 8, (count, 1)).clip(0)  # Some talkers seldom shut their lips.
        width = self.rng.normal(0, 3, (count, 1)) + self.rng.normal(0, 5, (count, frames))
        moves = np.stack([opening, width], axis=2) @ self._draw(self._articulations, count)
        moves += 0.5 * self._draw(self._mouth_styles, count)[:, None]
        moves += 0.5 * self._draw(self._mouth_styles, count * frames).reshape(moves.shape)
        moves[:, :, _OPENING], moves[:, :, _TEETH] = opening, self._teeth(opening, 0.5)
        return moves
