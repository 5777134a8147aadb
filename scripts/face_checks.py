"""Faces that test the shipped face sources: samples of face-shapes, and photographs that nothing was fitted on."""

from pathlib import Path

import cv2
import numpy as np

from scripts.face_corpora import FaceShapes, Photographs, ferplus
from scripts.face_norms import COLUMNS, NAMES, measured
from scripts.face_weights import LabelledFaces, strangers, truths
from semo_av.analysis.method import Method, load_method
from semo_av.arrays import FloatArray
from semo_av.emotions import EMOTIONS
from semo_av.face.embedding import EmbeddingNetwork
from semo_av.face.embedding_extractor import NETWORK_FILE
from semo_av.face.halves import cut_halves
from semo_av.models.face_head import FaceHead
from semo_av.models.neural.stored import SHIPPED
from semo_av.rules.scoring import scorecard
from semo_av.training.fusion_weights import Lesson

# Assumed, because face-shapes has no pixels: the share of the gap between the lips that teeth fill.
_TEETH = {"happiness": 0.8, "sadness": 0.3, "surprise": 0.2}


def rule_scores(method: Method, faces: LabelledFaces) -> FloatArray:
    card = scorecard(method.rules, "face_rules", EMOTIONS)
    return card.scores(truths(method.rules, method.face_norms, faces, card.conditions))


def posed_samples(shapes: FaceShapes, count: int) -> tuple[FloatArray, FloatArray]:
    """Synthetic changes from rest to a posed peak, with no lines in the skin, and their emotions as rows of targets."""
    rng, changes = np.random.default_rng(1), []
    for emotion in EMOTIONS:
        rest, peak = shapes.measured(emotion, count, rng)
        change = np.nan_to_num(peak - rest)[:, COLUMNS]
        change[:, NAMES.index("teeth")] = change[:, NAMES.index("mouth_opening")].clip(0) * _TEETH.get(emotion, 0.5)
        changes.append(change + rng.normal(0, 0.5, change.shape))
    return np.vstack(changes), np.repeat(np.eye(len(EMOTIONS)), count, axis=0)


def embeddings(network: bytes, faces: Photographs) -> FloatArray:
    embed = EmbeddingNetwork(network)
    pictures = (np.asarray(cv2.cvtColor(tile, cv2.COLOR_GRAY2RGB), np.uint8) for tile in faces.tiles)
    return np.array([embed(cut_halves(*face)) for face in zip(pictures, faces.axes, faces.noses, strict=True)])


def held_out_faces(data: Path, worth: float) -> list[Lesson]:
    """For the fusion weights, each counting as ``worth`` trials. Talkers alone would leave the face too timid.

    The network cannot read face-shapes, which has no pixels, so posed samples teach only what the rules are worth.
    """
    method, head = load_method(), FaceHead.load(SHIPPED / "face")
    faces, norms = ferplus(data, "validation").usable(), method.face_norms
    targets = np.eye(len(EMOTIONS))[faces.votes.argmax(axis=1)]
    targets *= worth / len(EMOTIONS) / targets.sum(axis=0)
    by_rules = rule_scores(method, strangers(norms, measured(faces.measures), targets))
    by_network = head.scores(embeddings(NETWORK_FILE.read_bytes(), faces)).sum(axis=1)
    changes, shown = posed_samples(FaceShapes.load(data), 150)
    posed = rule_scores(method, LabelledFaces(changes, norms.neutral + changes, shown))
    return [
        Lesson(("face_rules", "face_network"), np.stack([by_rules, by_network], axis=2), targets),
        Lesson(("face_rules",), posed[..., None], shown * worth / len(shown)),
    ]
