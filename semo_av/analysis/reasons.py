"""Why a span got its emotion: contributions that add up to its score exactly."""

from dataclasses import dataclass

import numpy as np

from semo_av.analysis.timeline import winners
from semo_av.fusion import Judgement
from semo_av.rules.schema import REGIONS

_ORDER = {region: rank for rank, region in enumerate((*REGIONS, "model"))}


@dataclass(frozen=True)
class Reason:
    source: str
    rule: str
    region: str
    text: str
    strength: float | None
    """How true the condition is, from 0 to 1; `None` for a model's score or a rule's starting score."""
    emotion: str
    contribution: float
    """What it adds to the emotion's log score, reliability and fusion weight included."""

    def __str__(self) -> str:
        strength = "" if self.strength is None else f", {self.strength:.1f}"
        return f"{self.text}{strength}: {self.contribution:+.1f} for {self.emotion}"


def explain(judgement: Judgement, emotion: str | None = None) -> list[list[Reason]]:
    """For each span, every contribution to its winning emotion, or to ``emotion``.

    They come in the thesis's order of examining: mouth, brows, eyes, the rest of the face, and then the voice.
    """
    best = winners(judgement.scores())
    chosen = best if emotion is None else np.where(best < 0, -1, judgement.emotions.index(emotion))
    spans: list[list[Reason]] = [[] for _ in range(judgement.spans)]
    for part in judgement.parts:
        truths = part.card.term_truths(part.activations)
        contributions = (judgement.say(part) * (chosen >= 0))[:, None] * truths * part.card.effects[:, chosen].T
        found = np.nonzero(contributions)
        for span, index, truth, contribution in zip(
            *(column.tolist() for column in (*found, truths[found], contributions[found])), strict=True
        ):
            term = part.card.terms[index]
            strength = truth if term.is_sign else None
            name = judgement.emotions[chosen[span]]
            spans[span].append(Reason(part.source, term.rule, term.region, term.text, strength, name, contribution))
    return [sorted(reasons, key=lambda reason: (_ORDER[reason.region], -reason.contribution)) for reasons in spans]


def headline(reasons: list[Reason], most: int = 3) -> str:
    """The few conditions that speak most for the emotion, in a line."""
    totals: dict[str, float] = {}
    for reason in reasons:
        if reason.strength is not None or not reason.rule:
            totals[reason.text] = totals.get(reason.text, 0) + reason.contribution
    ranked = sorted(totals, key=lambda text: -totals[text])
    return "; ".join(text for text in ranked[:most] if totals[text] >= 0.05)
