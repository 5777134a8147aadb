"""The shipped head: the trained halves' own last layers, made even across emotions, with norms for their scores."""

import numpy as np

from scripts.face_corpora import Photographs
from scripts.face_norms import Move
from semo_av.arrays import FloatArray
from semo_av.baseline.norms import Norms
from semo_av.emotions import EMOTIONS, NEUTRAL
from semo_av.models.face_head import FaceHead, half_scores, score_names

_SLIGHT_SMILES = 0.8
"""Added to the mouth's score for happiness. FER+'s voters call many a slight smile neutral."""
_OF_BUILD = 0.6
"""The share of the variance among neutral faces that is put down to the person. FER+ cannot show it."""
# These are chosen with the fusion weights, on the same Javanese people.
_SPEECH_SHARES = np.array([0.65, 0.5])
_MUTED_BY_SPEECH = 0.8
"""The share of a posed expression that a talker does not show. A face near its rest then says less for neutral."""
_TALKERS_SMILES = -1.2
"""Added to the mouth's score for happiness in speech, which spreads the lips and hardly mutes a real smile."""


def shipped_head(layers: FloatArray, taught_shares: FloatArray, embeddings: FloatArray, faces: Photographs) -> FaceHead:
    """``layers`` are as `FaceHead.weights`. ``embeddings`` are those of ``faces``, which training has not seen."""
    weights, happiness = layers.copy(), np.array(EMOTIONS) == "happiness"
    weights[:, -1] -= np.log(taught_shares) / len(weights)
    weights[1, -1] += _SLIGHT_SMILES * happiness
    weights -= weights.mean(axis=2, keepdims=True)
    scores = half_scores(embeddings, weights).reshape(len(embeddings), -1)
    # Each half's scores sum to zero, which without a floor would leave their covariance singular.
    floor = Move(np.zeros(scores.shape[1]), 0.01 * np.eye(scores.shape[1]))
    voted = [Move.of(scores[faces.voted(emotion)]).plus(floor) for emotion in EMOTIONS]
    rest = voted[EMOTIONS.index(NEUTRAL)]
    moves = [one.beyond(rest) for one in voted]
    norms = Norms(
        names=score_names(EMOTIONS),
        neutral=rest.mean,
        scale=np.ones(len(rest.mean)),
        between=_OF_BUILD * rest.covariance,
        states=EMOTIONS,
        shifts=np.array([move.mean for move in moves]),
        within=np.array([move.covariance + (1 - _OF_BUILD) * rest.covariance for move in moves]),
        prior=np.ones(len(EMOTIONS)),
    )
    shifts = -_MUTED_BY_SPEECH * _SPEECH_SHARES[:, None] * rest.mean.reshape(len(weights), -1)
    shifts[1] += _TALKERS_SMILES * (happiness - happiness.mean())
    return FaceHead(EMOTIONS, weights.astype(np.float32), norms, _SPEECH_SHARES, shifts)
