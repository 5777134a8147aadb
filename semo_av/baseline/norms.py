"""How measures vary between people and with expression, and where that puts one person's neutral point.

A sample is ``neutral + the person's offset + the shift of an expression state + noise``. Averaging a person's
samples would mistake a held smile for their resting face. Here each sample is first explained by a state, and only
what no state explains moves the neutral point.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import digamma, gammaln, softmax, xlogy

from semo_av.arrays import FloatArray
from semo_av.emotions import NEUTRAL
from semo_av.errors import InputError
from semo_av.extractor import Extractor
from semo_av.formats.storage import read_document, write_document

FORMAT_VERSION = 2
"""From 2, the file states its extractor's version."""
_ARRAYS = ("neutral", "scale", "between", "shifts", "within", "prior")
_MAX_ITERATIONS = 30


@dataclass(frozen=True)
class Reference:
    """One person's neutral value of each measure, and the standard deviation of our doubt about it."""

    centre: FloatArray
    doubt: FloatArray


@dataclass(frozen=True, eq=False)
class Norms:
    names: tuple[str, ...]
    neutral: FloatArray
    """The population's neutral value of each measure."""
    scale: FloatArray
    """One step of each measure in the rules."""
    between: FloatArray
    """Covariance of people's neutral points, their cameras and microphones included."""
    states: tuple[str, ...]
    shifts: FloatArray
    """Shape (states, measures): each state's move away from neutral."""
    within: FloatArray
    """Shape (states, measures, measures): one person's covariance in each state."""
    prior: FloatArray
    """Dirichlet counts for a person's mix of states. Below one, material of a single state is no surprise."""
    version: int | None = None
    """Of the extractor that measured `names`; `None` for today's."""

    def positions(self, extractor: Extractor) -> list[int]:
        """Where its measures stand among today's columns."""
        return extractor.positions(self.names, self.version or extractor.version)

    @classmethod
    def fit(
        cls,
        names: Sequence[str],
        samples: FloatArray,
        people: Sequence[str],
        states: Sequence[str],
        *,
        shrinkage: float = 0.05,
    ) -> Self:
        """Fit from labelled samples of shape (n, measures). Without a neutral state, the states' mean is neutral."""
        samples = fill_missing(samples, np.zeros(len(names)))
        state_names, state = np.unique(np.asarray(states), return_inverse=True)
        person = np.unique(np.asarray(people), return_inverse=True)[1]
        design = np.hstack([np.eye(len(state_names))[state], np.eye(person.max() + 1)[person]])
        # A slight ridge on people gives to the states whatever both could explain.
        ridge = np.diag(np.r_[np.zeros(len(state_names)), np.full(person.max() + 1, 1e-3)])
        means, offsets = np.split(np.linalg.solve(design.T @ design + ridge, design.T @ samples), [len(state_names)])
        residuals = samples - means[state] - offsets[person]
        floor = np.diag(1e-3 * samples.var(axis=0) + 1e-9)
        pooled = _covariance(residuals, shrinkage) + floor
        counts = np.bincount(state)
        own_share = counts / (counts + 4 * len(names))
        within = [
            share * (_covariance(residuals[state == k], shrinkage) + floor) + (1 - share) * pooled
            for k, share in enumerate(own_share)
        ]
        neutral = means[state_names == NEUTRAL][0] if NEUTRAL in state_names else means.mean(axis=0)
        return cls(
            names=tuple(names),
            neutral=neutral,
            scale=np.sqrt(np.diag(pooled) + means.var(axis=0)),
            between=_covariance(offsets, shrinkage) + pooled / len(offsets),
            states=tuple(str(name) for name in state_names),
            shifts=means - neutral,
            within=np.array(within),
            prior=np.full(len(state_names), 0.5),
        )

    def population(self) -> Reference:
        return Reference(self.neutral, np.sqrt(np.diag(self.between)))

    def calibrate(self, samples: FloatArray) -> Reference:
        """The neutral point from samples known to be neutral, shrunk toward the population where they are few."""
        if not len(samples):
            return self.population()
        noise = self.within[self.states.index(NEUTRAL)] if NEUTRAL in self.states else self.within.mean(axis=0)
        gain = np.linalg.solve(self.between + noise / len(samples), self.between).T
        offset = gain @ (fill_missing(samples, self.neutral).mean(axis=0) - self.neutral)
        return Reference(self.neutral + offset, np.sqrt(np.diag(self.between - gain @ self.between).clip(0)))

    def estimate(self, samples: FloatArray, weights: FloatArray | None = None) -> Reference:
        """The neutral point from unlabelled samples. A weight is a sample's worth in independent samples.

        Variational EM starts once from each guess "all of it is this state" and once from an even mix. The results
        are averaged by their evidence, so what stays ambiguous shows as doubt.
        """
        if not len(samples):
            return self.population()
        weights = np.ones(len(samples)) if weights is None else weights
        offsets, variances, evidence = self._search(fill_missing(samples, self.neutral) - self.neutral, weights)
        belief = softmax(evidence)
        offset = belief @ offsets
        return Reference(self.neutral + offset, np.sqrt(belief @ (variances + (offsets - offset) ** 2)))

    def _search(self, centred: FloatArray, weights: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Each start's offset, its variances and its evidence. Indices: guess g, sample n, state k, measures d, e."""
        precisions, log_norms, between_precision = self.precisions
        residuals = centred[None] - self.shifts[:, None]
        pulls = residuals @ precisions
        fit_at_zero = log_norms - 0.5 * np.einsum("knd,knd->nk", residuals, pulls)
        flat_pulls = pulls.transpose(1, 0, 2).reshape(-1, centred.shape[1])
        flat_precisions = precisions.reshape(len(precisions), -1)
        guesses = np.vstack([np.eye(len(self.states)), np.full(len(self.states), 1 / len(self.states))])
        # One sample has one state, so the pure guesses are already its exact posterior.
        shares = np.repeat(guesses[: -1 if len(centred) == 1 else None, None], len(centred), axis=1)
        for _ in range(_MAX_ITERATIONS):
            mass = shares * weights[:, None]
            counts = mass.sum(axis=1)
            covariance = np.linalg.inv(between_precision + np.tensordot(counts, precisions, 1))
            offsets = np.einsum("gde,ge->gd", covariance, mass.reshape(len(mass), -1) @ flat_pulls)
            moments = (covariance + offsets[:, :, None] * offsets[:, None]).reshape(len(mass), -1)
            fit = fit_at_zero + (offsets @ flat_pulls.T).reshape(shares.shape)
            fit -= 0.5 * (moments @ flat_precisions.T)[:, None]
            updated = softmax(fit + digamma(self.prior + counts)[:, None], axis=2)
            if len(centred) == 1 or np.abs(updated - shares).mean(axis=1).max() < 1e-3:
                break
            shares = updated
        evidence = (
            (mass * fit - xlogy(mass, mass / weights[:, None])).sum(axis=(1, 2))
            + gammaln(self.prior + counts).sum(axis=1)
            + 0.5 * (np.linalg.slogdet(covariance)[1] - moments @ between_precision.ravel())
        )
        return offsets, np.einsum("gdd->gd", covariance), evidence

    @cached_property
    def precisions(self) -> tuple[FloatArray, FloatArray, FloatArray]:
        """The inverses of `within`, the logs of their normalising factors, and the inverse of `between`."""
        return np.linalg.inv(self.within), -0.5 * np.linalg.slogdet(self.within)[1], np.linalg.inv(self.between)

    @cached_property
    def stranger_precisions(self) -> tuple[FloatArray, FloatArray]:
        """The first two of `precisions` for a person whose offset is unknown."""
        spreads = self.between + self.within
        return np.linalg.inv(spreads), -0.5 * np.linalg.slogdet(spreads)[1]

    def to_dict(self) -> dict[str, Any]:
        return {"names": self.names, "states": self.states} | {key: getattr(self, key).tolist() for key in _ARRAYS}

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> Self:
        arrays: Any = {key: np.array(content[key], dtype=float) for key in _ARRAYS}
        return cls(names=tuple(content["names"]), states=tuple(content["states"]), **arrays)

    def save(self, path: Path, extractor: Extractor) -> None:
        measured = {"extractor": extractor.name, "version": self.version or extractor.version}
        write_document(path, "norms", FORMAT_VERSION, measured | self.to_dict(), indent=None)

    @classmethod
    def load(cls, path: Path, extractor: Extractor) -> Self:
        document = read_document(path, "norms", FORMAT_VERSION)
        try:
            norms = replace(cls.from_dict(document), version=int(document.get("version", 1)))
            norms.positions(extractor)
            n, k = len(norms.names), len(norms.states)
            for key, shape in zip(_ARRAYS, [(n,), (n,), (n, n), (k, n), (k, n, n), (k,)], strict=True):
                if getattr(norms, key).shape != shape or not np.isfinite(getattr(norms, key)).all():
                    raise ValueError(f"'{key}' is not {shape} numbers")
            if min(*norms.scale, *norms.prior) <= 0:
                raise ValueError("a scale or a prior is not positive")
            np.linalg.cholesky([norms.between, *norms.within])  # It refuses what is no covariance.
        except (KeyError, TypeError, ValueError, ArithmeticError) as error:
            raise InputError(f"{path}: the norms are damaged ({error!r}); train the model again") from error
        return norms


def _covariance(residuals: FloatArray, shrinkage: float) -> FloatArray:
    full = residuals.T @ residuals / len(residuals)
    return (1 - shrinkage) * full + shrinkage * np.diag(np.diag(full))


def fill_missing(samples: FloatArray, fallback: FloatArray) -> FloatArray:
    """Replace each missing value by its measure's mean, or by the fallback where the measure is never present."""
    seen = np.isfinite(samples)
    counts = seen.sum(axis=0)
    means = np.where(counts, np.where(seen, samples, 0).sum(axis=0, dtype=float) / np.maximum(counts, 1), fallback)
    return np.where(seen, samples, means)
