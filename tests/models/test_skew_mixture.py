import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.utils.estimator_checks import parametrize_with_checks

from semo_av.models.skew_density import SkewComponents, log_density
from semo_av.models.skew_mixture import SkewNormalMixture

TRUTH = SkewComponents(
    weights=np.array([0.35, 0.65]),
    locations=np.array([[-6.0, 0.0], [4.0, 3.0]]),
    skews=np.array([[-2.0, 1.5], [2.5, 0.0]]),
    covariances=np.array([[[0.5, 0.1], [0.1, 0.4]], [[0.6, -0.2], [-0.2, 1.0]]]),
)


def draw(n, seed=0):
    random = np.random.default_rng(seed)
    k = random.choice(2, size=n, p=TRUTH.weights)
    noise = np.einsum("nde,ne->nd", np.linalg.cholesky(TRUTH.covariances)[k], random.normal(size=(n, 2)))
    return TRUTH.locations[k] + np.abs(random.normal(size=(n, 1))) * TRUTH.skews[k] + noise


@parametrize_with_checks([SkewNormalMixture(tol=1e-3), SkewNormalMixture(skew=False, prior_weight=2)])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_the_density_is_the_textbook_formula():
    x, expected = draw(50), 0
    for weight, location, skew, covariance in zip(
        TRUTH.weights, TRUTH.locations, TRUTH.skews, TRUTH.covariances, strict=True
    ):
        omega = covariance + np.outer(skew, skew)
        slant = np.linalg.solve(omega, skew) / np.sqrt(1 - skew @ np.linalg.solve(omega, skew))
        normal = stats.multivariate_normal(location, omega)
        expected += weight * 2 * normal.pdf(x) * stats.norm.cdf((x - location) @ slant)
    np.testing.assert_allclose(log_density(x, TRUTH), np.log(expected))


def test_in_one_dimension_it_agrees_with_scipy_far_into_the_short_tail():
    one = SkewComponents(np.ones(1), np.array([[1.0]]), np.array([[4.0]]), np.array([[[9.0]]]))
    x = np.linspace(-200, 200, 41)
    np.testing.assert_allclose(log_density(x[:, None], one), stats.skewnorm(4 / 3, 1, 5).logpdf(x))


@pytest.mark.parametrize(("file", "column", "best"), [("faithful", "eruptions", -257.566), ("bmi", "bmi", -6868.446)])
def test_it_reaches_the_reference_log_likelihoods(data, file, column, best):
    x = pd.read_csv(data / "skew-normal" / f"{file}.csv")[[column]].to_numpy()
    model = SkewNormalMixture(2, tol=1e-9, max_iter=10_000, random_state=0).fit(x)
    assert model.score_samples(x).sum() == pytest.approx(best, abs=0.005)


def test_it_recovers_known_parameters():
    fitted = SkewNormalMixture(2, tol=1e-7, random_state=0).fit(draw(12_000)).components_
    order = np.argsort(fitted.locations[:, 0])
    for name, tolerance in {"weights": 0.02, "locations": 0.1, "skews": 0.12, "covariances": 0.08}.items():
        np.testing.assert_allclose(getattr(fitted, name)[order], getattr(TRUTH, name), atol=tolerance)


def test_its_samples_have_the_moments_of_the_data():
    x = draw(3000)
    drawn, labels = SkewNormalMixture(2, random_state=0).fit(x).sample(20_000)
    np.testing.assert_allclose(drawn.mean(axis=0), x.mean(axis=0), atol=0.15)
    assert abs(stats.skew(drawn[labels == labels[drawn[:, 0].argmax()], 0]) - stats.skew(x[x[:, 0] > 0, 0])) < 0.15


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@given(
    seed=st.integers(0, 1000),
    n_components=st.integers(1, 3),
    dimensions=st.integers(1, 4),
    max_skew=st.sampled_from([0.5, 3.0, 20.0]),
    prior_weight=st.sampled_from([0.0, 5.0]),
)
def test_the_likelihood_never_falls(seed, n_components, dimensions, max_skew, prior_weight):
    random = np.random.default_rng(seed)
    x = random.gamma(2, size=(120, dimensions)) @ random.normal(size=(dimensions, dimensions))
    model = SkewNormalMixture(n_components, max_skew=max_skew, prior_weight=prior_weight, tol=0, max_iter=40)
    model.set_params(random_state=seed).fit(x, sample_weight=random.uniform(0.1, 2, size=120))
    assert np.diff(model.lower_bounds_).min() > -1e-9
    assert np.linalg.norm(model.components_.white_skews, axis=1).max() <= max_skew * (1 + 1e-6)


def test_without_skew_it_is_the_gaussian_mixture():
    x = draw(600)
    ours = SkewNormalMixture(2, skew=False, tol=1e-12, random_state=0).fit(x)
    theirs = GaussianMixture(2, tol=1e-12, reg_covar=0, random_state=0).fit(x)
    np.testing.assert_allclose(ours.score_samples(x), theirs.score_samples(x), atol=1e-5)
    assert ours.bic(x) == pytest.approx(theirs.bic(x))
    assert SkewNormalMixture(2, random_state=0).fit(x).bic(x) < ours.bic(x)


def test_a_heavy_prior_gives_its_covariance():
    prior = np.array([[2.0, 0.5], [0.5, 1.0]])
    model = SkewNormalMixture(prior_weight=1e9, prior_covariance=prior).fit(draw(100))
    np.testing.assert_allclose(model.components_.covariances[0], prior, atol=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("x", [np.ones((20, 3)), np.c_[draw(30), np.zeros(30)], draw(3) @ np.ones((2, 8)) * 1e6])
def test_degenerate_data_still_has_a_finite_density(x):
    assert np.isfinite(SkewNormalMixture(2, max_iter=30, random_state=0).fit(x).score_samples(x + 1)).all()


def test_it_warns_when_it_stops_early():
    with pytest.warns(ConvergenceWarning, match="2 iterations"):
        assert not SkewNormalMixture(2, max_iter=2, tol=0).fit(draw(200)).converged_
