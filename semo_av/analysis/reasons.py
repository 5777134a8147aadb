"""Why a span got its emotion: contributions that add up to its score exactly."""

from dataclasses import dataclass

import numpy as np

from semo_av.fusion import Judgement, winners
from semo_av.rules.schema import REGIONS

PRIOR = "prior"
_ORDER = {region: rank for rank, region in enumerate((*REGIONS, "model", PRIOR))}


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

    They come in the thesis's order of examining: mouth, brows, eyes, the rest of the face, the voice and the prior.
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
    log_prior = judgement.prior()
    for span in np.flatnonzero((chosen >= 0) & log_prior.any(axis=1)).tolist():
        name, contribution = judgement.emotions[chosen[span]], float(log_prior[span, chosen[span]])
        text = f"{name} is {'common' if contribution > 0 else 'rare'}"
        spans[span].append(Reason(PRIOR, PRIOR, PRIOR, text, None, name, contribution))
    return [sorted(reasons, key=lambda reason: (_ORDER[reason.region], -reason.contribution)) for reasons in spans]


def headline(reasons: list[Reason], most: int = 3) -> str:
    """The few conditions that speak most for the emotion, in a line. Where none does, that is the prior."""
    totals: dict[str, float] = {}
    for reason in reasons:
        if reason.strength is not None or not reason.rule:
            totals[reason.text] = totals.get(reason.text, 0) + reason.contribution
    ranked = sorted(totals, key=lambda text: -totals[text])
    usual = (reason.text for reason in reasons if reason.source == PRIOR and reason.contribution > 0)
    return "; ".join(text for text in ranked[:most] if totals[text] >= 0.05) or next(usual, "")
