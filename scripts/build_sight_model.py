"""Train the network that tells covered eyes and mouths, and misfitted meshes: python -m scripts.build_sight_model DATA

It learns from the FER+ training split and every second person of the London Set, bare and with synthetic things drawn
over them. ferplus_covers.csv adds model-made labels for the FER+ faces that most look covered; the rest count as seen.
It takes about five minutes on one core, and needs PyTorch and onnx.
"""

import csv
import sys
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch
from torch import nn

from scripts import occluders
from scripts.occluders import SIDE_PX, Random
from semo_av.face.detection import detect
from semo_av.face.mesh import Region, fit_mesh
from semo_av.face.sight import EYES, MODEL, VIEW_PX, network_input, upright_view
from semo_av.media.pictures import read_picture
from semo_av.media.video import frame_from_array

_SAMPLES, _EPOCHS, _BATCH = 128_000, 5, 128
_POOL_SHARES = (0.8, 0.1, 0.1)
"""Of FER+, of its labelled faces, and of London's sharper ones."""
_THINGS = {occluders.mask: 0.22, occluders.hand: 0.53, occluders.thing: 0.15, occluders.glasses: 0.1}
_SEEN_UP_TO, _COVERED_FROM = np.array([0.1, 0.25]), np.array([0.9, 0.65])
"""The hidden share of an eye and of the mouth. Between the two, either answer will do."""
_LABELS = {"": 0.0, "seen": 0.0, "covered": 1.0, "unsure": np.nan}


class Example(NamedTuple):
    view: Any
    points: Any
    covered: tuple[float, ...]


def _example(picture: Any, region: Region | None, covered: tuple[float, ...] = (0, 0)) -> Example | None:
    frame = frame_from_array(picture, 0)
    mesh = fit_mesh(frame, region or detect(frame, (0, 0, frame.width, frame.height))[0], tolerance=0.05)
    if mesh is None or mesh.presence < 3:
        return None
    view, points = upright_view(mesh.crop, mesh.crop_landmarks)
    return Example(view, points.astype(np.complex64), covered)


def _pools(data: Path) -> list[list[Example]]:
    with Path(__file__).with_name("ferplus_covers.csv").open() as stream:
        labels = {int(row["face"]): (_LABELS[row["upper"]], _LABELS[row["lower"]]) for row in csv.DictReader(stream)}
    with (data / "ferplus" / "votes.csv").open() as stream:
        votes = list(csv.DictReader(stream))
    sheets = np.array([read_picture(path) for path in sorted(data.glob("ferplus/faces-*.jpg"))])
    tiles = sheets.reshape(-1, 48, 50, 48, 3).swapaxes(1, 2).reshape(-1, 48, 48, 3)
    ferplus = {
        face: _example(tiles[face], Region(24, 25, 68, 0), labels.get(face, (0, 0)))
        for face, row in enumerate(votes)
        if row["split"] == "train" and int(row["not_a_face"]) < 3
    }
    portraits = (path for look in ("neutral", "smiling") for path in sorted(data.glob(f"london/{look}/*"))[::2])
    london = [_example(read_picture(path), None) for path in portraits]
    return [list(filter(None, pool)) for pool in (ferplus.values(), map(ferplus.get, labels), london)]


def _filmed(random: Random, face: Any, turn: float = 0, shift_px: float = 2.4, zoom: float = 1) -> Any:
    """As another camera and a less exact mesh would show it."""
    middle = (SIDE_PX - 1) / 2
    matrix = cv2.getRotationMatrix2D((middle, middle), turn + random.normal(0, 4), zoom * random.lognormal(0, 0.06))
    squeeze = random.lognormal(0, 0.06)
    matrix[0] *= squeeze
    matrix[:, 2] += random.normal((middle * (1 - squeeze), 0), shift_px)
    face = cv2.warpAffine(face, matrix, face.shape, borderMode=cv2.BORDER_REPLICATE) ** random.lognormal(0, 0.25)
    if random.random() < 0.6:
        face = face + random.uniform(-1, 0.8) * (face - cv2.GaussianBlur(face, (0, 0), random.uniform(1, 2.2)))
    if random.random() < 0.3:
        face = face + random.uniform(0, 0.04) * random.standard_normal(face.shape, np.float32)
    return network_input(255 * face.clip(0, 1) * (random.uniform(0.2, 1) if random.random() < 0.2 else 1))


def _sample(random: Random, example: Example) -> tuple[Any, list[float]]:
    """A picture, and whether its upper half is covered, its lower half is, and it is well fitted. NaN is unknown."""
    face, covered = example.view.astype(np.float32) / 255, np.array(example.covered, float)
    if random.random() < 0.55 and covered.sum() == 0:
        kind = list(_THINGS)[random.choice(len(_THINGS), p=list(_THINGS.values()))]
        face, hidden = occluders.draw(random, face, example.points, kind)
        covered = np.select([hidden >= _COVERED_FROM, hidden <= _SEEN_UP_TO], [1, 0], np.nan)
    if (chance := random.random()) > 0.14:
        return _filmed(random, face), [*covered, 1]
    if chance < 0.04:  # The mesh takes an inverted face's eyes for eyes, and its forehead for a mask.
        rows = round(2 * example.points[EYES].imag.mean()) - np.arange(SIDE_PX)
        return _filmed(random, face[rows.clip(0, SIDE_PX - 1)], 0, 3, random.uniform(1, 1.3)), [np.nan, np.nan, 0]
    if chance < 0.1:
        turn = random.choice([90, 180, 180, 270]) + random.normal(0, 12)
        return _filmed(random, face, turn, 6, random.lognormal(0, 0.15)), [np.nan, np.nan, 0]
    if chance < 0.13:
        return _filmed(random, face, random.uniform(0, 360), 20, random.uniform(1.8, 3)), [np.nan, np.nan, 0]
    return _filmed(random, occluders.cloth(random).clip(0, 1), random.uniform(0, 360)), [np.nan, np.nan, 0]


def _network() -> nn.Module:
    layers: list[nn.Module] = []
    before = 1
    for channels, stride, size in ((16, 2, 5), (32, 2, 3), (32, 1, 3), (48, 2, 3), (48, 1, 3), (64, 2, 3)):
        layers += [
            nn.Conv2d(before, channels, size, stride, size // 2, bias=False),
            nn.BatchNorm2d(channels),
            nn.ReLU(),
        ]
        before = channels
    return nn.Sequential(*layers, nn.Flatten(), nn.Dropout(0.2), nn.Linear(before * (VIEW_PX // 16) ** 2, 3))


def _train(pictures: torch.Tensor, answers: torch.Tensor) -> nn.Module:
    network = _network().to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, _EPOCHS * _SAMPLES // _BATCH, pct_start=0.15)
    for rows in torch.cat([torch.randperm(_SAMPLES) for _ in range(_EPOCHS)]).split(_BATCH):
        batch, wanted = pictures[rows, None].float(), answers[rows]
        batch[::2] = batch[::2].flip(3)
        with torch.autocast("cpu", torch.bfloat16):
            log_odds = network(batch)
        loss = nn.functional.binary_cross_entropy_with_logits(log_odds.float(), wanted.nan_to_num(), wanted.isfinite())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return network.eval().to(memory_format=torch.contiguous_format)


def main(data: Path) -> None:
    random, pools = np.random.default_rng(0), _pools(data)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    pictures, answers = np.empty((_SAMPLES, VIEW_PX, VIEW_PX), np.float16), np.empty((_SAMPLES, 3), np.float32)
    for row, number in enumerate(random.choice(len(pools), _SAMPLES, p=_POOL_SHARES)):
        pictures[row], answers[row] = _sample(random, pools[number][random.integers(len(pools[number]))])
    network = _train(torch.from_numpy(pictures), torch.from_numpy(answers))
    torch.onnx.export(network, (torch.zeros(1, 1, VIEW_PX, VIEW_PX),), MODEL, opset_version=13, dynamo=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
