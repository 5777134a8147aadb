"""Relief-F, chi-square and the autoencoder behind one function, and as a scikit-learn transformer."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.feature_selection import chi2
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from semo_av.arrays import FloatArray
from semo_av.errors import unknown
from semo_av.models.autoencoder import fit_autoencoder
from semo_av.models.reduction import AUTOENCODER, NONE, RELIEF, SELECTORS, Reduction
from semo_av.models.relief import relief_f


def merits(selector: str, scores: FloatArray, labels: np.ndarray) -> FloatArray:
    """How well each column of standard scores parts the labels, by Relief-F or by chi-square."""
    classes = np.unique(labels, return_inverse=True)[1]
    if selector == RELIEF:
        return relief_f(scores, classes)
    # Chi-square reads values as counts, so each column is first scaled to run from 0 to 1.
    span = np.ptp(scores, axis=0)
    return np.nan_to_num(chi2((scores - scores.min(axis=0)) / np.where(span > 0, span, 1), classes)[0])


def best_first(values: FloatArray) -> np.ndarray:
    return np.argsort(-values, kind="stable")


def fit_reduction(selector: str, size: int, x: FloatArray, labels: np.ndarray, seed: int = 0) -> Reduction:
    """Its output has at most ``size`` columns, unless the selector is none, and the first few of them are the best."""
    plain = Reduction.standardising(x)
    if selector == NONE:
        return plain
    if selector == AUTOENCODER:
        weights, biases = fit_autoencoder(plain(x), min(size, *x.shape), seed)
        return replace(plain, weights=weights, biases=biases)
    return plain.keeping(best_first(merits(selector, plain(x), labels))[:size])


class FeatureSelector(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Standardise, and reduce to ``size`` columns by ``relief-f``, ``chi-square``, ``autoencoder`` or ``none``.

    Missing values are allowed. The columns come out in order, the best first.

    >>> x = np.column_stack([np.tile([0.0, 1.0, 2.0], 4), np.arange(12) // 6])
    >>> FeatureSelector("relief-f", 1).fit(x, np.arange(12) // 6).get_feature_names_out().tolist()
    ['x1']
    """

    def __init__(self, selector: str = RELIEF, size: int = 100, random_state: int = 0) -> None:
        self.selector = selector
        self.size = size
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        if self.selector not in SELECTORS:
            raise ValueError(unknown("selector", str(self.selector), SELECTORS))
        if self.size < 1:
            raise ValueError(f"size must be 1 or more, not {self.size}")
        x, labels = validate_data(self, X, y, dtype=np.float32, ensure_all_finite="allow-nan", ensure_min_samples=2)
        check_classification_targets(labels)
        self.reduction_ = fit_reduction(self.selector, self.size, x, labels, self.random_state)
        return self

    def transform(self, X: Any) -> FloatArray:
        check_is_fitted(self)
        return self.reduction_(validate_data(self, X, dtype=np.float32, ensure_all_finite="allow-nan", reset=False))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        names = super().get_feature_names_out(input_features)[self.reduction_.columns]
        return np.array([f"code{unit + 1}" for unit in range(len(self.reduction_.biases))] or names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
