"""A network of one hidden layer, whose scores join the mixtures' in the shipped voice model."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from semo_av.arrays import FloatArray

_FOR_A_STRANGER = 0.7
"""The factor on the scores of a voice whose offset is unknown."""


@dataclass(frozen=True)
class VoiceNetwork:
    inputs: FloatArray
    """Shape (features, units): from standardised features to what drives each hidden unit."""
    biases: FloatArray
    outputs: FloatArray
    """Shape (units + 1, emotions); the last row is the constant."""
    usual_drives: FloatArray
    """Shape (emotions, units): each emotion's mean drive in a person who has no offset."""
    familiar: FloatArray
    """The mean square of the standardised features up to which speech is like the training speech."""

    def offset(self, mean_features: FloatArray, shares: FloatArray) -> FloatArray:
        """What a person's voice and microphone add to the drives, if their speech holds these shares of emotions."""
        return mean_features @ self.inputs - shares @ self.usual_drives

    def scores(self, drives: FloatArray, trust: float) -> FloatArray:
        """``trust`` is the share of the person's offset that was taken off the drives."""
        driven = drives + self.biases
        sharpness = _FOR_A_STRANGER + trust * (1 - _FOR_A_STRANGER)
        return sharpness * ((driven * ndtr(driven)) @ self.outputs[:-1] + self.outputs[-1])

    def familiarity(self, standardised: FloatArray) -> FloatArray:
        """The factor on each utterance's scores: one for speech like the training speech, and less as it differs."""
        return self.familiar / np.maximum(np.mean(standardised**2, axis=1), self.familiar)
