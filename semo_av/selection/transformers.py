"""The feature groups as a scikit-learn transformer, from paths to a matrix."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from semo_av.arrays import FloatArray
from semo_av.batch.options import Options
from semo_av.errors import InputError
from semo_av.formats.manifest import Trial
from semo_av.selection.table import group_names, measure_table, parse_groups
from semo_av.training.dataset import Listing
from semo_av.voice.groups import OWN_GROUPS


class FeatureExtractor(TransformerMixin, BaseEstimator):
    """Turn paths of recordings into rows of features, as `semo-av features` does. What is missing is NaN.

    Each row depends on its own recording alone, so nothing is fitted and nothing can leak between folds. The cache
    makes every fold after the first quick. A file that cannot be read raises `InputError`.
    """

    def __init__(self, groups: str | Sequence[str] = OWN_GROUPS, jobs: int | None = None, cache: bool = True) -> None:
        self.groups = groups
        self.jobs = jobs
        self.cache = cache

    def fit(self, X: Any, y: Any = None) -> Self:
        self._parsed()
        return self

    def transform(self, X: Any) -> FloatArray:
        """``X`` is a list of paths, or a table whose one column holds them."""
        paths = np.asarray(X, object)
        if paths.shape[1:] not in ((), (1,)) or not paths.ndim or not paths.size:
            raise ValueError(f"expected a list or one column of paths, not something of shape {paths.shape}")
        trials = tuple(Trial(Path(path), str(path), row=row) for row, path in enumerate(paths.ravel(), 1))
        options = Options(baseline="single", jobs=self.jobs, cache=self.cache)
        table = measure_table(Listing(trials[0].path, trials), self._parsed(), options)
        if table.dataset.failures:
            raise InputError(table.dataset.failures[0])
        return table.joined().values

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(list(dict.fromkeys(name for group in self._parsed() for name in group_names(group))), object)

    def _parsed(self) -> tuple[str, ...]:
        return parse_groups([self.groups] if isinstance(self.groups, str) else self.groups)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.string, tags.input_tags.one_d_array = False, True, True
        return tags
