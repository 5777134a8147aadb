"""The rule set's settings that a baseline and the trained sources go by."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self


@dataclass(frozen=True)
class Assumptions:
    """Each is the setting of that name, which rules/thesis/settings.yaml explains."""

    mostly_neutral_share: float
    mostly_neutral_penalty: float
    stray_emotion_share: float
    varied_from_utterances: float
    wider_population: float
    held_emotion_weight: float
    decibel_share: float
    worded_share: float

    @classmethod
    def of(cls, settings: Mapping[str, float]) -> Self:
        return cls(*(settings[field.name] for field in fields(cls)))
