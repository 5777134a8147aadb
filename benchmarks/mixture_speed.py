"""Print the seconds that an EM iteration takes in the skew mixture, then in scikit-learn's Gaussian mixture."""

import time
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from semo_av.models.skew_mixture import SkewNormalMixture


def iteration_s(kind: type, samples: np.ndarray) -> float:
    """From the difference between a long and a short fit, which leaves out the initialisation."""
    fits = []
    for most in (5, 45):
        started_s = time.perf_counter()
        model = kind(4, tol=0, max_iter=most, n_init=1, random_state=0).fit(samples)
        fits.append((time.perf_counter() - started_s, model.n_iter_))
    extra_s, extra_iterations = np.subtract(fits[1], fits[0])
    return extra_s / extra_iterations


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    random = np.random.default_rng(0)
    skewed = random.gamma(3, size=(10_000, 20)) + random.normal(0, 1, (4, 20)).repeat(2_500, axis=0)
    print(
        *np.median([[iteration_s(kind, skewed) for kind in (SkewNormalMixture, GaussianMixture)] for _ in range(3)], 0)
    )
