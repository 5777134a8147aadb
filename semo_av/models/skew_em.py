"""EM for the skew-normal mixture. Both steps are closed forms, so the objective cannot fall."""

from dataclasses import dataclass

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.models.skew_density import HALF_NORMAL_MEAN, LOG_2_PI, SkewComponents, density_terms

_TINY = 10 * np.finfo(float).eps
_LARGEST_STARTING_SKEWNESS = 0.9  # No skew-normal has a skewness above 0.9953.


@dataclass(frozen=True)
class Limits:
    """What keeps a component from collapsing onto a few points or a half-space."""

    min_variance: float
    max_skew: float
    """The largest length of Δ in the space where Γ is the identity. Zero gives Gaussian components."""
    prior_weight: float
    prior_covariance: FloatArray


@dataclass(frozen=True)
class Expectations:
    """What the E step knows of the hidden variables. Arrays have shape (k, n)."""

    objective: float
    """The log-likelihood and the log prior, over the total sample weight."""
    masses: FloatArray
    """Responsibilities times sample weights."""
    latent: FloatArray
    """The mean of |u₀|."""
    latent_squared: FloatArray


def expect(x: FloatArray, weights: FloatArray, components: SkewComponents, limits: Limits) -> Expectations:
    """The E step: given x, |u₀| is a normal truncated at zero, whose first two moments are all that is needed."""
    log_joint, slants, log_cdf = density_terms(x, components)
    peak = log_joint.max(axis=0)
    joint = np.exp(log_joint - peak)
    total = joint.sum(axis=0)
    shifted = slants + np.exp(-(slants**2 + LOG_2_PI) / 2 - log_cdf)
    scales = components.latent_scales[:, None]
    objective = (weights @ (peak + np.log(total)) + _log_prior(components, limits)) / weights.sum()
    return Expectations(objective, joint * (weights / total), scales * shifted, scales**2 * (1 + slants * shifted))


def maximise(x: FloatArray, expected: Expectations, limits: Limits) -> SkewComponents:
    """The M step: a weighted regression of x on |u₀| for each component."""
    totals = expected.masses.sum(axis=1) + _TINY
    shares = expected.masses / totals[:, None]
    means, covariances = _moments(x, shares, totals, limits)
    latent_means = np.einsum("kn,kn->k", shares, expected.latent)
    data_share = totals / (totals + limits.prior_weight)
    variances = (np.einsum("kn,kn->k", shares, expected.latent_squared) - latent_means**2) * data_share
    cross = (shares * (expected.latent - latent_means[:, None])) @ x * data_share[:, None]
    skews, residuals = _regress(covariances, cross, variances, limits)
    return SkewComponents(totals / totals.sum(), means - latent_means[:, None] * skews, skews, residuals)


def start(x: FloatArray, masses: FloatArray, limits: Limits) -> SkewComponents:
    """Components that match each cluster's first three moments. EM would never leave a start with no skew."""
    totals = masses.sum(axis=1) + _TINY
    shares = masses / totals[:, None]
    means, covariances = _moments(x, shares, totals, limits)
    covariances = _floor(covariances, limits.min_variance)
    deviations = np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))
    third = np.array([share @ (x - mean) ** 3 for share, mean in zip(shares, means, strict=True)])
    skewness = np.clip(third / deviations**3, -_LARGEST_STARTING_SKEWNESS, _LARGEST_STARTING_SKEWNESS)
    skews = np.cbrt(2 * skewness / (4 - np.pi)) * deviations / HALF_NORMAL_MEAN

    # The marginal skews need not fit together: shrink them until they explain at most 3/4 of any variance.
    latent_variance = 1 - HALF_NORMAL_MEAN**2
    explained = latent_variance * _squared_lengths(skews, covariances)
    skews *= np.sqrt(0.75 / np.maximum(explained, 0.75))[:, None]
    skews, residuals = _regress(covariances, latent_variance * skews, np.full(len(totals), latent_variance), limits)
    return SkewComponents(totals / totals.sum(), means - HALF_NORMAL_MEAN * skews, skews, residuals)


def climb(
    x: FloatArray, weights: FloatArray, components: SkewComponents, limits: Limits, *, tol: float, max_iter: int
) -> tuple[SkewComponents, list[float], bool]:
    """Run EM. Returns the components, the objective after each iteration, and whether it converged."""
    expected = expect(x, weights, components, limits)
    history = []
    for _ in range(max_iter):
        before = expected.objective
        components = maximise(x, expected, limits)
        expected = expect(x, weights, components, limits)
        history.append(expected.objective)
        if abs(expected.objective - before) < tol:
            return components, history, True
    return components, history, False


def _moments(x: FloatArray, shares: FloatArray, totals: FloatArray, limits: Limits) -> tuple[FloatArray, FloatArray]:
    """Each component's mean, and its covariance shrunk toward the prior's."""
    means = shares @ x
    covariances = np.empty((len(means), x.shape[1], x.shape[1]))
    for k, roots in enumerate(np.sqrt(shares)):
        scaled = x - means[k]
        scaled *= roots[:, None]
        covariances[k] = scaled.T @ scaled
    prior_share = (limits.prior_weight / (totals + limits.prior_weight))[:, None, None]
    return means, (1 - prior_share) * covariances + prior_share * limits.prior_covariance


def _regress(
    covariances: FloatArray, cross: FloatArray, variances: FloatArray, limits: Limits
) -> tuple[FloatArray, FloatArray]:
    """Δ and Γ from the covariances of x, of x with |u₀|, and of |u₀|.

    Bounding the skew adds a Lagrange multiplier to the variance of |u₀|, as in ridge regression. The
    divisor that puts the skew exactly on its bound is the root of a quadratic.
    """
    if limits.max_skew == 0:
        return np.zeros_like(cross), _floor(covariances, limits.min_variance)
    lengths = _squared_lengths(cross, covariances + _TINY * _trace_identity(covariances, limits.min_variance))
    on_bound = (lengths + np.sqrt(lengths**2 + 4 * lengths / limits.max_skew**2)) / 2
    skews = cross / np.maximum(np.maximum(variances, on_bound), _TINY)[:, None]
    return skews, _floor(covariances - skews[:, :, None] * cross[:, None, :], limits.min_variance)


def _trace_identity(covariances: FloatArray, least: float) -> FloatArray:
    """Identity matrices on the scale of each covariance, to make a singular one solvable."""
    traces = np.maximum(np.trace(covariances, axis1=1, axis2=2), least)
    return traces[:, None, None] * np.eye(covariances.shape[1])


def _squared_lengths(vectors: FloatArray, covariances: FloatArray) -> FloatArray:
    return np.abs(np.einsum("kd,kd->k", vectors, np.linalg.solve(covariances, vectors[:, :, None])[:, :, 0]))


def _floor(covariances: FloatArray, least: float) -> FloatArray:
    """Raise small eigenvalues. Unlike adding to the diagonal, this is the exact constrained maximum."""
    try:
        np.linalg.cholesky(covariances - least * np.eye(covariances.shape[1]))
    except np.linalg.LinAlgError:
        values, vectors = np.linalg.eigh(covariances)
        values = np.maximum(values, np.maximum(least, _TINY * values[:, -1:] * values.shape[1]))
        return (vectors * values[:, None, :]) @ vectors.transpose(0, 2, 1)
    return covariances


def _log_prior(components: SkewComponents, limits: Limits) -> float:
    """As if each component had also seen `prior_weight` residuals with the prior's covariance."""
    if not limits.prior_weight:
        return 0.0
    whiteners = components.whiteners
    log_determinant = np.log(np.diagonal(whiteners, axis1=1, axis2=2)).sum()
    return limits.prior_weight * (log_determinant - np.sum((limits.prior_covariance @ whiteners) * whiteners) / 2)
