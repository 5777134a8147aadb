"""How true each condition is, row by row, and what that adds to each emotion."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from semo_av.arrays import FloatArray, IntArray
from semo_av.rules.ruleset import SPEAKING, Condition, RuleSet, RuleSource, Unit, shares
from semo_av.rules.schema import Ramp


def ramp_truth(ramp: Ramp, values: FloatArray) -> FloatArray:
    truth = (values - ramp.start) / (ramp.to - ramp.start)
    if ramp.fade_from is not None and ramp.fade_to is not None:
        truth = np.minimum(truth, (values - ramp.fade_to) / (ramp.fade_from - ramp.fade_to))
    return truth.clip(0, 1)


class Readings:
    """Cues over some rows (frames or utterances), and the units and conditions that follow from them.

    A missing cue makes a condition missing, not false, so ``not`` never turns absence of data into evidence.
    """

    def __init__(
        self,
        rules: RuleSet,
        cue: Callable[[str], FloatArray],
        steady: Callable[[Unit, FloatArray], FloatArray] = lambda unit, values: values,
        derives: Container[str] | None = None,
    ) -> None:
        """``cue`` gives every name but the units in ``derives``, by default all. ``steady`` filters those in time."""
        self._rules, self._cue, self._steady = rules, cue, steady
        self._derives = rules.units if derives is None else derives
        self._known: dict[str, FloatArray] = {}

    def __getitem__(self, name: str) -> FloatArray:
        """A cue, or a unit by its id in key form."""
        if name not in self._known:
            unit = self._rules.units[name] if name in self._derives else None
            self._known[name] = self._steady(unit, self._unit(unit)) if unit else self._cue(name)
        return self._known[name]

    def _unit(self, unit: Unit) -> FloatArray:
        parts = np.array([share * self.truth(part) for part, share in zip(unit.when, shares(unit), strict=True)])
        if len(parts) == 1:
            return parts[0].clip(0, 1)
        return np.where(np.isnan(parts).all(axis=0), np.nan, np.nansum(parts, axis=0)).clip(0, 1)

    def truth(self, condition: Condition) -> FloatArray:
        if not condition.parts:
            values = self[condition.subject]
            return ramp_truth(condition.ramp, values) if condition.ramp else values
        parts = map(self.truth, condition.parts)
        if condition.subject == "all":
            return reduce(np.minimum, parts)
        either = reduce(np.fmax, parts)
        return either if condition.subject == "any" else 1 - either

    def truths(self, conditions: Sequence[Condition], rows: int) -> FloatArray:
        """Shape (rows, conditions). What is missing adds nothing."""
        table = np.empty((rows, len(conditions)), np.float32)
        for column, condition in enumerate(conditions):
            table[:, column] = self.truth(condition)
        return np.nan_to_num(table, copy=False)

    def reliability(self, modality: str) -> FloatArray:
        """Each condition that fails takes away the share that its weight gives."""
        kept = (
            1 - np.clip(condition.weight, 0, 1) * (1 - np.nan_to_num(self.truth(condition), nan=1))
            for condition in self._rules.reliability[modality]
        )
        return reduce(np.multiply, kept)


@dataclass(frozen=True)
class Term:
    """One line of an explanation."""

    rule: str
    text: str
    region: str
    column: int | None
    """Where its truth stands among the source's activations; `None` for a rule's base, which always holds."""
    is_sign: bool = False
    """Whether it is a sign of the emotion, rather than a starting score or a model's score."""


@dataclass(frozen=True)
class Scorecard:
    """A source's score as a sum: each term's truth times its row of `effects`."""

    terms: tuple[Term, ...]
    effects: FloatArray
    """Shape (terms, emotions)."""
    conditions: tuple[Condition, ...] = ()
    """For rules, the distinct conditions: one for each column of activations."""

    def scores(self, activations: FloatArray) -> FloatArray:
        """From shape (rows, columns) to (rows, emotions)."""
        weights = self.weights(activations.shape[1])
        return activations @ weights[:-1].astype(activations.dtype, copy=False) + weights[-1]

    def weights(self, columns: int) -> FloatArray:
        """Shape (columns + 1, emotions): the terms' effects added up by column. The last row holds the bases."""
        weights = np.zeros((columns + 1, self.effects.shape[1]))
        np.add.at(weights, self._columns, self.effects)
        return weights

    @cached_property
    def _columns(self) -> IntArray:
        return np.array([-1 if term.column is None else term.column for term in self.terms], int)

    def term_truths(self, activations: FloatArray) -> FloatArray:
        """From shape (rows, columns) to (rows, terms)."""
        padded = np.hstack([activations, np.ones((len(activations), 1), activations.dtype)])
        return padded[:, self._columns]


def scorecard(rules: RuleSet, source: RuleSource, emotions: Sequence[str]) -> Scorecard:
    columns: dict[Condition, int] = {}
    terms, effects = [], []
    for rule in rules.rules:
        if rule.source != source:
            continue
        lines = [(Term(rule.keys.id, "starting score", "other", None), rule.keys.base)] if rule.keys.base else []
        for condition, share in zip(rule.when, shares(rule), strict=True):
            column = columns.setdefault(condition.unweighted(), len(columns))
            # Speech by itself shows no emotion. A weight on it makes up for the mouth's units, which speech hides.
            is_sign = condition.subject != SPEAKING.name
            text = rules.phrase(condition) if is_sign else f"starting score while {rules.phrase(condition)}"
            lines.append((Term(rule.keys.id, text, rules.region(condition), column, is_sign), share))
        for term, share in lines:
            terms.append(term)
            effects.append([share * rule.keys.weight * (emotion in rule.keys.emotion) for emotion in rules.emotions])
    table = np.array(effects).reshape(len(terms), len(rules.emotions))
    return Scorecard(tuple(terms), spread(table, tuple(rules.emotions), emotions), tuple(columns))


def spread(scores: FloatArray, known: Sequence[str], emotions: Sequence[str]) -> FloatArray:
    """Rearrange columns from ``known`` to ``emotions``. An emotion that a source does not know gets its mean score."""
    index: Mapping[str, int] = {emotion: column for column, emotion in enumerate(known)}
    padded = np.hstack([scores, scores.mean(axis=1, keepdims=True)])
    return padded[:, [index.get(emotion, -1) for emotion in emotions]]
