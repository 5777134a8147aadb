"""The ways in which a training face is varied: its place, its turn, the light and the camera.

A place on a face is given in eye distances from the point between the eyes, x to the right and y down.
"""

import torch
from torch import Tensor
from torch.nn.functional import conv2d, grid_sample, interpolate, pad

_TURNED_SHARE, _MOST_TURN = 0.35, 1.1
"""The turn is the tangent of the head's yaw."""
_ROUNDNESS = 0.6


def places(windows: Tensor, rows: int, columns: int) -> Tensor:
    """Shape (windows, rows, columns, 2): the pixels' centres in windows given as left, top, right and bottom."""
    across, down = ((torch.arange(count, device=windows.device) + 0.5) / count for count in (columns, rows))
    shares = torch.stack(torch.meshgrid(across, down, indexing="xy"), dim=-1)
    return windows[:, None, None, :2] + shares * (windows[:, 2:] - windows[:, :2])[:, None, None]


def _uniform(like: Tensor, low: float, high: float) -> Tensor:
    return low + (high - low) * torch.rand(len(like), 1, 1, 1, device=like.device)


def _chance(like: Tensor, share: float) -> Tensor:
    return _uniform(like, 0, 1) < share


def _smooth_noise(like: Tensor, channels: int, size: tuple[int, ...]) -> Tensor:
    return interpolate(torch.randn(len(like), channels, 3, 3, device=like.device), size, mode="bicubic")


def sample(pictures: Tensor, at: Tensor) -> Tensor:
    """``at`` runs from -1 to 1 across each picture."""
    return grid_sample(pictures, at, mode="bicubic", padding_mode="border", align_corners=False)


def carried(at: Tensor, maps: Tensor) -> Tensor:
    """Places after each face's affine map, of shape (faces, 2, 3)."""
    maps = maps[:, None, None]
    return at[..., :1] * maps[..., 0] + at[..., 1:] * maps[..., 1] + maps[..., 2]


def jittered(at: Tensor, count: int) -> Tensor:
    """The same places as a mesh that is a little off would give them, on a face of a slightly different build."""
    spread = at.new_tensor([[0.045, 0.04, 0.035], [0.04, 0.06, 0.03]])
    maps = torch.eye(2, 3, device=at.device) + spread * torch.randn(count, 2, 3, device=at.device)
    return carried(at, maps) + 0.012 * _smooth_noise(maps, 2, at.shape[1:3]).permute(0, 2, 3, 1)


def _relief(x: Tensor, y: Tensor) -> Tensor:
    """How far the nose and the mouth stand out from the round of a typical face."""
    nose = 0.33 * torch.exp(-((x / 0.17) ** 2) - ((y - 0.52) / torch.where(y < 0.52, 0.45, 0.15)) ** 2)
    return (
        nose + 0.17 * torch.exp(-((x / 0.7) ** 2) - ((y - 1) / 0.6) ** 2) + 0.1 * torch.exp(-(((y + 0.3) / 0.2) ** 2))
    )


def turned(at: Tensor, turn: Tensor) -> tuple[Tensor, Tensor]:
    """Where each place of a turned face lies on the same face seen from the front, and which are past its edge."""
    x, y = at[..., :1], at[..., 1:]
    front = x - 0.35 * turn
    for _ in range(3):
        level = x - turn * (_ROUNDNESS / 4 + _relief(front, y))
        room = 1 - 4 * _ROUNDNESS * turn * level
        front = (front + 2 * level / (1 + room.clamp(min=0).sqrt())) / 2
    return torch.cat([front, y], dim=-1), (room < 0).permute(0, 3, 1, 2)


def turns(nose_x: Tensor) -> Tensor:
    """A random turn for some of the faces that look ahead."""
    ahead = nose_x.abs()[:, None, None, None] < 0.15
    return _uniform(nose_x, -_MOST_TURN, _MOST_TURN) * (_chance(nose_x, _TURNED_SHARE) & ahead)


def damaged(halves: Tensor, background: Tensor) -> Tensor:
    """Another light, camera and background, and now and then something in the way."""
    halves = torch.where(background, _uniform(halves, 0, 1), halves).clamp(0.004, 1)
    halves = halves ** torch.exp(_uniform(halves, -0.6, 0.6))
    halves = halves * torch.exp(_uniform(halves, 0, 0.22) * _smooth_noise(halves, 1, halves.shape[2:]))
    taps = halves.new_tensor([0.25, 0.5, 0.25])
    blurred = conv2d(pad(halves, (1, 1, 1, 1), mode="replicate"), torch.outer(taps, taps)[None, None])
    halves = torch.lerp(halves, blurred, _uniform(halves, -1.1, 1.1))
    halves = halves + _uniform(halves, 0, 0.025) * _chance(halves, 0.3) * torch.randn_like(halves)
    x, y = places(halves.new_tensor([[0, 0, 1, 1]]), *halves.shape[2:])[:, None].unbind(-1)
    hidden = ((x - _uniform(halves, 0, 1)).abs() < _uniform(halves, 0.05, 0.25)) & _chance(halves, 0.25)
    hidden = hidden & ((y - _uniform(halves, -0.1, 1.1)).abs() < _uniform(halves, 0.1, 0.35))
    return torch.where(hidden, _uniform(halves, 0, 1), halves)
