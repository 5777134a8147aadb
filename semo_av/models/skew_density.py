"""The multivariate skew-normal density, in logs.

A draw is ``x = ξ + Δ|u₀| + Γ^½ u``, where u₀ and u are standard normal. Its density is
``2 φ(x; ξ, Ω) Φ(αᵀω⁻¹(x − ξ))`` with ``Ω = Γ + ΔΔᵀ``. Where Δ is zero it is the normal density.
This module does not import scikit-learn, so scoring a stored model starts quickly.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import log_ndtr

from semo_av.arrays import FloatArray

LOG_2_PI = np.log(2 * np.pi)
HALF_NORMAL_MEAN = np.sqrt(2 / np.pi)


@dataclass(frozen=True)
class SkewComponents:
    """The parameters of a mixture of k skew-normal components in d dimensions."""

    weights: FloatArray
    """Shape (k,); they add up to one."""
    locations: FloatArray
    """ξ, shape (k, d)."""
    skews: FloatArray
    """Δ, shape (k, d)."""
    covariances: FloatArray
    """Γ, shape (k, d, d): the covariance of the symmetric part."""

    @cached_property
    def whiteners(self) -> FloatArray:
        """Triangular matrices P, shape (k, d, d), with ``PPᵀ = Γ⁻¹``."""
        return np.linalg.inv(np.linalg.cholesky(self.covariances)).transpose(0, 2, 1)

    @cached_property
    def white_skews(self) -> FloatArray:
        """Δ in the space where Γ is the identity. Its length says how skewed a component is."""
        return np.einsum("kd,kde->ke", self.skews, self.whiteners)

    @cached_property
    def latent_scales(self) -> FloatArray:
        """The deviation of u₀ given x, before it is truncated at zero. Shape (k,)."""
        return 1 / np.sqrt(1 + np.sum(self.white_skews**2, axis=1))

    @property
    def means(self) -> FloatArray:
        return self.locations + HALF_NORMAL_MEAN * self.skews


def density_terms(x: FloatArray, components: SkewComponents) -> tuple[FloatArray, FloatArray, FloatArray]:
    """For x of shape (n, d): log(weight × density), the argument of Φ, and log Φ. Each has shape (k, n)."""
    white = (x - components.locations[:, None]) @ components.whiteners
    distances = np.einsum("knd,knd->kn", white, white)
    slants = (white @ components.white_skews[..., None])[..., 0] * components.latent_scales[:, None]
    log_determinants = np.log(np.diagonal(components.whiteners, axis1=1, axis2=2)).sum(axis=1)
    constants = np.log(2 * components.weights * components.latent_scales) + log_determinants - x.shape[1] * LOG_2_PI / 2
    log_cdf = log_ndtr(slants)
    return constants[:, None] - (distances - slants**2) / 2 + log_cdf, slants, log_cdf


def log_density(x: FloatArray, components: SkewComponents) -> FloatArray:
    """The mixture's log density at each row of x.

    >>> normal = SkewComponents(np.ones(1), np.zeros((1, 1)), np.zeros((1, 1)), np.ones((1, 1, 1)))
    >>> np.exp(log_density(np.zeros((1, 1)), normal)).round(4)
    array([0.3989])
    """
    return np.logaddexp.reduce(density_terms(x, components)[0], axis=0)
