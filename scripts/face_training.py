"""The face network in PyTorch, and its training on upright faces."""

import math
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from scripts.face_augmentation import carried, damaged, jittered, places, sample, turned, turns
from semo_av.emotions import EMOTIONS
from semo_av.face.embedding_extractor import HALF_COLUMNS, HALVES
from semo_av.face.halves import FLAT_LEVELS, HALF_SHAPE, WINDOWS

_WIDTHS = (16, 32, 64, 128)

_WHOLE, _WHOLE_PX = (-1.35, -0.95, 1.35, 1.95), 72
_NOSE_RELIEF = 0.3
_HALF_LOSS = 0.3
"""Each half must also do by itself, as it has to where the other is covered."""
_BATCH = 128


class UprightFaces(NamedTuple):
    pictures: Tensor
    """Shape (faces, 1, rows, columns), in bytes."""
    noses: Tensor
    """Shape (faces, 2): the place of the base of the nose."""
    targets: Tensor
    """Shape (faces, emotions): shares that sum to one."""

    @classmethod
    def of(cls, tiles: Tensor, maps: Tensor, noses: Tensor, targets: Tensor) -> "UprightFaces":
        """Each map leads from a place on the face to its tile, which runs from -1 to 1."""
        at = carried(places(maps.new_tensor([_WHOLE]), _WHOLE_PX, _WHOLE_PX), maps)
        return cls(_in_bytes(sample(tiles[:, None] / 255, at)), noses, targets)

    def take(self, rows: Tensor) -> "UprightFaces":
        return UprightFaces(*(column[rows] for column in self))

    def draw(self, chances: Tensor, count: int, *, blended: float) -> "UprightFaces":
        """Half of them are mirrored, and a share are blends of two."""
        pictures, noses, targets = self.take(torch.multinomial(chances, count, replacement=True))
        pictures[::2], noses[::2, 0] = pictures[::2].flip(-1), -noses[::2, 0]
        # Neighbours in this order hold their heads alike, so that their blend is again a face.
        order = (noses[:, 1].div(0.06).round() + noses[:, 0]).argsort()
        pictures, noses, targets = pictures[order] / 255, noses[order], targets[order]
        share = 0.5 * torch.rand_like(noses[:, :1]) * (torch.rand_like(noses[:, :1]) < blended)
        pictures = torch.lerp(pictures, pictures.roll(1, 0), share[:, :, None, None])
        return UprightFaces(_in_bytes(pictures), noses, torch.lerp(targets, targets.roll(1, 0), share))

    def halves(self) -> Tensor:
        """As `cut_halves` gives them, but misplaced, turned and damaged: shape (faces, 2, rows, columns)."""
        pictures, turn, cut = self.pictures / 255, turns(self.noses[:, 0]), []
        for follows_nose, window in enumerate(places(self.noses.new_tensor(WINDOWS), *HALF_SHAPE)):
            at = jittered(window[None], len(pictures)) + follows_nose * self.noses[:, None, None]
            at[..., :1] += follows_nose * _NOSE_RELIEF * turn
            at, background = turned(at, turn)
            corner, far = at.new_tensor(_WHOLE).view(2, 2)
            cut.append(damaged(sample(pictures, 2 * (at - corner) / (far - corner) - 1), background))
        deviation, mean = torch.std_mean(halves := torch.cat(cut, dim=1), (2, 3), correction=0, keepdim=True)
        return (halves - mean) / (deviation + FLAT_LEVELS / 255)


def _in_bytes(pictures: Tensor) -> Tensor:
    return (255 * pictures).round().clamp(0, 255).byte()


def _convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs))


class Stage(nn.Module):
    """Halves the picture's sides, and refines the result by one residual block."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.shrink = _convolution(inputs, outputs, 2)
        self.first, self.second = _convolution(outputs, outputs), _convolution(outputs, outputs)

    def forward(self, maps: Tensor) -> Tensor:
        maps = self.shrink(maps).relu()
        return (maps + self.second(self.first(maps).relu())).relu()


class HalfNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = _convolution(1, _WIDTHS[0])
        self.stages = nn.Sequential(*(Stage(*pair) for pair in pairwise(_WIDTHS)))
        cells = math.prod(HALF_SHAPE) // 4 ** len(self.stages)
        self.embed = nn.Sequential(
            nn.Linear(cells * _WIDTHS[-1], HALF_COLUMNS, bias=False), nn.BatchNorm1d(HALF_COLUMNS)
        )
        self.head = nn.Linear(HALF_COLUMNS, len(EMOTIONS))

    def forward(self, half: Tensor) -> Tensor:
        return self.embed(self.stages(self.stem(half).relu()).flatten(1))


class TwoHalves(nn.Module):
    def __init__(self, *, bfloat16: bool = False) -> None:
        super().__init__()
        self.bfloat16 = bfloat16
        self.halves = nn.ModuleList(HalfNetwork() for _ in HALVES)
        # The halves partly say the same, so their sum counts for less than both.
        self.together = nn.Parameter(torch.tensor(0.7))

    def forward(self, halves: Tensor) -> Tensor:
        """Shape (3, faces, emotions): the log scores of both halves together, of the upper and of the lower."""
        with torch.autocast(halves.device.type, torch.bfloat16, enabled=self.bfloat16):
            upper, lower = (net.head(net(halves[:, at, None])).float() for at, net in enumerate(self.halves))
        return torch.stack([self.together * (upper + lower), upper, lower])


def train(network: TwoHalves, faces: UprightFaces, chances: Tensor, steps: int, rate: float, blended: float) -> None:
    """One round, in which the learning rate rises to ``rate`` and falls to nothing."""
    optimiser = torch.optim.AdamW(network.train().parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.08, cycle_momentum=False)
    for _ in range(steps):
        drawn = faces.draw(chances, _BATCH, blended=blended)
        together, upper, lower = (cross_entropy(scores, drawn.targets) for scores in network(drawn.halves()))
        optimiser.zero_grad()
        (together + _HALF_LOSS * (upper + lower)).backward()
        optimiser.step()
        schedule.step()
    network.eval()
