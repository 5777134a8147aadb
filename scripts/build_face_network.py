"""Rebuild the shipped face network and its head from FER+ and the London set. It needs torch and onnx.

Run ``python -m scripts.build_face_network DATA`` in the repository's root.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from scripts.face_checks import embeddings
from scripts.face_corpora import TILE_PX, London, Photographs, ferplus
from scripts.face_export import to_onnx
from scripts.face_head import shipped_head
from scripts.face_training import TwoHalves, UprightFaces, train
from semo_av.arrays import FloatArray
from semo_av.emotions import EMOTIONS
from semo_av.face.embedding_extractor import NETWORK_FILE, embedding_extractor
from semo_av.sources.face_network import FaceNetworkSource
from semo_av.sources.registry import save_sources
from semo_av.sources.source import Need

_ROUNDS = ((5000, 5e-3, 0.3, 0.0), (8000, 4e-3, 0.5, 0.015))
"""Steps, the highest learning rate, the share of blended faces, and how often London's are drawn."""
_SMILE_VOTES, _SHARPENING, _EVENING = 2, 1.5, 0.6


def vote_weights(votes: FloatArray, among: FloatArray) -> FloatArray:
    """Each face's worth in each emotion. Stray votes count less; smiles, and emotions rare ``among``, count more."""

    def shares(rows: FloatArray) -> FloatArray:
        sharp = (rows * np.where(np.array(EMOTIONS) == "happiness", _SMILE_VOTES, 1)) ** _SHARPENING
        return sharp / sharp.sum(axis=1, keepdims=True)

    return shares(votes) / shares(among).mean(axis=0) ** _EVENING


def trained_network(unposed: Photographs, london: London, length: float, *, bfloat16: bool) -> TwoHalves:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    faces = Photographs._make(map(np.concatenate, zip(unposed, *london.small.values(), strict=True)))
    weights = vote_weights(faces.votes, unposed.votes)
    maps = faces.axes * 2 / TILE_PX - [0, 0, 1]
    columns = faces.tiles, maps, faces.noses, weights / weights.sum(axis=1, keepdims=True)
    parts = zip(
        *(torch.tensor(column, dtype=torch.float32, device=device).split(1000) for column in columns), strict=True
    )
    upright = UprightFaces(*map(torch.cat, zip(*(UprightFaces.of(*part) for part in parts), strict=True)))
    worth, portraits = weights[: len(unposed.votes)].sum(axis=1), len(weights) - len(unposed.votes)
    torch.manual_seed(0)
    network = TwoHalves(bfloat16=bfloat16).to(device, memory_format=torch.channels_last)
    for steps, rate, blended, share in _ROUNDS:
        chances = torch.tensor(np.r_[worth / worth.sum(), np.full(portraits, share / portraits)], device=device)
        train(network, upright, chances, round(length * steps), rate, blended)
    return network


def save(network: TwoHalves, unposed: Photographs, held_out: Photographs, path: Path) -> None:
    """The head and ``model.json`` go beside the network."""
    path.write_bytes(model := to_onnx(network))
    layers = torch.stack([torch.vstack([half.head.weight.T, half.head.bias]) for half in network.halves])
    taught = vote_weights(unposed.votes, unposed.votes).sum(axis=0)
    head = shipped_head((network.together * layers).detach().numpy(), taught, embeddings(model, held_out), held_out)
    save_sources([FaceNetworkSource(head, (Need.of(embedding_extractor(path)),))], path.parent)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ferplus/ and london/")
    parser.add_argument("--length", type=float, default=1, help="a factor on the number of training steps")
    parser.add_argument(
        "--bfloat16", action="store_true", help="faster on processors that have this type, and far slower on others"
    )
    given = parser.parse_args()
    training, validation = (ferplus(given.data, split).usable() for split in ("train", "validation"))
    trained = trained_network(training, London.measure(given.data).training, given.length, bfloat16=given.bfloat16)
    save(trained, training, validation, NETWORK_FILE)
