"""How often an utterance's contours take each of many fixed shapes.

The shapes are random, as in random convolutional kernel methods for time series: no one of them means anything, but
together they describe rhythm and melody in ways that averages miss. Nothing in them is learnt from data.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semo_av.arrays import BoolArray, FloatArray

_TAPS = np.array([-4, -2, -1, 0, 1, 2, 4])


@dataclass(frozen=True)
class PatternBank:
    count: int
    spacing: int
    """Frames between the nearest taps; a shape spans eight times as many."""
    chances: tuple[float, ...]
    """How readily each contour is drawn into a shape."""
    most_contours: int

    @cached_property
    def _filters(self) -> tuple[FloatArray, FloatArray]:
        # NumPy promises that RandomState's stream never changes. Trained models depend on it.
        random, contours = np.random.RandomState(self.spacing), len(self.chances)
        ranks = (random.exponential(size=(self.count, contours)) / self.chances).argsort().argsort()
        drawn = ranks < random.randint(self.most_contours - 2, self.most_contours + 1, (self.count, 1), np.int64)
        taper = np.exp(-0.5 * (np.arange(-3, 4) / random.uniform(0.5, 3, (self.count, 1))) ** 2)
        shapes = random.normal(size=(self.count, len(_TAPS), contours)) * taper[:, :, None] * drawn[:, None]
        weights = shapes.reshape(self.count, -1).T
        thresholds = random.uniform(-0.2, 1.2, self.count)
        return (weights / np.linalg.norm(weights, axis=0)).astype(np.float32), thresholds.astype(np.float32)

    @property
    def drawn(self) -> BoolArray:
        """Shape (shapes, contours): which contours each shape reads."""
        return np.abs(self._filters[0]).T.reshape(self.count, len(_TAPS), -1).sum(axis=1) > 0

    def respond(self, contours: FloatArray) -> FloatArray:
        """Each shape's mean match beyond its threshold, in (frames, contours) of about unit spread."""
        weights, thresholds = self._filters
        frames = np.clip(np.arange(0, len(contours), 2)[:, None] + _TAPS * self.spacing, 0, len(contours) - 1)
        match = contours.astype(np.float32)[frames].reshape(len(frames), -1) @ weights - thresholds
        return np.sqrt(np.maximum(match, 0).mean(axis=0))
