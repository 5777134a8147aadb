"""A mixture of multivariate skew-normal distributions, as a scikit-learn estimator."""

import warnings
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from semo_av.arrays import FloatArray, IntArray
from semo_av.models import skew_em
from semo_av.models.skew_density import density_terms, log_density


class SkewNormalMixture(DensityMixin, BaseEstimator):
    """A skew-normal mixture with full covariances, fitted by EM.

    Parameters
    ----------
    n_components : the number of components.
    skew : with False every Δ stays zero, which is the plain Gaussian mixture.
    max_skew : the bound on the length of Δ, in deviations of the symmetric part. Small samples often have
        their greatest likelihood at infinite skew, where part of the space has no density at all.
    reg_covar : the least variance of a component, in any direction.
    prior_weight : shrink each Γ toward `prior_covariance`, as if by this many more samples.
    prior_covariance : shape (d, d). By default the diagonal of the data's covariance.
    tol : stop when the mean log-likelihood gains less than this.
    max_iter, n_init, random_state : as in `sklearn.mixture.GaussianMixture`. Each start is a k-means split.

    Attributes
    ----------
    components_ : the fitted `SkewComponents`, which `skew_density.log_density` scores without scikit-learn.
    lower_bounds_ : the mean log-likelihood (with the log prior, if there is one) after each iteration.
    n_iter_, converged_ : of the best start.

    Examples
    --------
    >>> x = np.abs(np.random.default_rng(0).normal(size=(500, 1)))
    >>> bool(SkewNormalMixture().fit(x).score(x) > SkewNormalMixture(skew=False).fit(x).score(x))
    True
    """

    _LEAST: ClassVar[dict[str, tuple[type, float]]] = {
        "n_components": (Integral, 1),
        "max_iter": (Integral, 1),
        "n_init": (Integral, 1),
        "max_skew": (Real, 0),
        "reg_covar": (Real, 0),
        "prior_weight": (Real, 0),
        "tol": (Real, 0),
    }

    def __init__(
        self,
        n_components: int = 1,
        *,
        skew: bool = True,
        max_skew: float = 20.0,
        reg_covar: float = 1e-6,
        prior_weight: float = 0.0,
        prior_covariance: ArrayLike | None = None,
        tol: float = 1e-5,
        max_iter: int = 1000,
        n_init: int = 1,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.skew = skew
        self.max_skew = max_skew
        self.reg_covar = reg_covar
        self.prior_weight = prior_weight
        self.prior_covariance = prior_covariance
        self.tol = tol
        self.max_iter = max_iter
        self.n_init = n_init
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        """Fit to X, of shape (n, d). A sample of weight 2 counts as two samples."""
        for name, (kind, least) in self._LEAST.items():
            check_scalar(getattr(self, name), name, kind, min_val=least)
        x = validate_data(self, X, dtype=np.float64, ensure_min_samples=max(2, self.n_components))
        weights = _checked_weights(sample_weight, len(x))
        limits = self._limits(x, weights)
        random = check_random_state(self.random_state)
        starts = (skew_em.start(x, self._split(x, weights, random), limits) for _ in range(self.n_init))
        fits = (skew_em.climb(x, weights, start, limits, tol=self.tol, max_iter=self.max_iter) for start in starts)
        self.components_, self.lower_bounds_, self.converged_ = max(fits, key=lambda fit: fit[1][-1])
        self.n_iter_ = len(self.lower_bounds_)
        if not self.converged_:
            message = f"EM did not converge in {self.max_iter} iterations; raise max_iter, or tol from {self.tol}"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def score_samples(self, X: ArrayLike) -> FloatArray:
        """The log density of each sample."""
        return log_density(self._checked(X), self.components_)

    def score(self, X: ArrayLike, y: None = None) -> float:
        """The mean log density."""
        return float(self.score_samples(X).mean())

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """Each component's share of each sample."""
        return softmax(density_terms(self._checked(X), self.components_)[0].T, axis=1)

    def predict(self, X: ArrayLike) -> IntArray:
        """The likeliest component of each sample."""
        return self.predict_proba(X).argmax(axis=1)

    def bic(self, X: ArrayLike) -> float:
        """The Bayesian information criterion; lower is better."""
        scores = self.score_samples(X)
        d = self.n_features_in_
        each = 1 + d + d * (d + 1) // 2 + (d if self.skew else 0)
        return float((self.n_components * each - 1) * np.log(len(scores)) - 2 * scores.sum())

    def sample(self, n_samples: int = 1) -> tuple[FloatArray, IntArray]:
        """Draw samples, and say which component each came from."""
        check_is_fitted(self)
        random, fitted = check_random_state(self.random_state), self.components_
        labels = random.choice(self.n_components, size=n_samples, p=fitted.weights)
        x = fitted.locations[labels] + np.abs(random.normal(size=(n_samples, 1))) * fitted.skews[labels]
        for k, root in enumerate(np.linalg.cholesky(fitted.covariances)):
            x[labels == k] += random.normal(size=(np.sum(labels == k), self.n_features_in_)) @ root.T
        return x, labels

    def _checked(self, X: ArrayLike) -> FloatArray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _limits(self, x: FloatArray, weights: FloatArray) -> skew_em.Limits:
        if self.prior_covariance is None:
            prior = np.diag(np.average((x - np.average(x, axis=0, weights=weights)) ** 2, axis=0, weights=weights))
        else:
            prior = check_array(self.prior_covariance, input_name="prior_covariance")
            if prior.shape != (x.shape[1],) * 2:
                raise ValueError(f"prior_covariance has shape {prior.shape}, but X has {x.shape[1]} features")
        return skew_em.Limits(self.reg_covar, self.max_skew if self.skew else 0.0, self.prior_weight, prior)

    def _split(self, x: FloatArray, weights: FloatArray, random: np.random.RandomState) -> FloatArray:
        """Each sample's weight in the cluster that it starts in, shape (k, n)."""
        if self.n_components == 1:
            return weights[None, :]
        labels = KMeans(self.n_components, n_init=1, random_state=random).fit(x, sample_weight=weights).labels_
        return (labels == np.arange(self.n_components)[:, None]) * weights


def _checked_weights(sample_weight: ArrayLike | None, n_samples: int) -> FloatArray:
    if sample_weight is None:
        return np.ones(n_samples)
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (n_samples,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but there are {n_samples} samples")
    if weights.min() < 0 or not weights.any():
        raise ValueError("no sample weight may be negative, and they may not all be zero")
    return weights
