import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import check_estimator

from semo_av.models import autoencoder
from semo_av.models.reduction import SELECTORS, Recipe
from semo_av.models.relief import relief_f
from semo_av.models.selectors import FeatureSelector, fit_reduction, merits
from semo_av.selection.comparison import classify, compare
from semo_av.training.folds import person_folds


def relief_by_the_book(x, classes, k):
    x = (x - x.min(axis=0)) / np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0), 1)
    weights, shares = np.zeros(x.shape[1]), np.bincount(classes) / len(classes)
    for row, own in enumerate(classes):
        gaps = np.abs(x - x[row])
        for other in np.unique(classes):
            nearest = [at for at in gaps.sum(axis=1).argsort(kind="stable") if classes[at] == other and at != row][:k]
            if nearest:
                weights += gaps[nearest].mean(axis=0) * (-1 if other == own else shares[other] / (1 - shares[own]))
    return weights / len(x)


@given(st.integers(0, 999), st.integers(4, 110), st.integers(1, 70), st.integers(1, 12), st.booleans())
def test_relief_is_the_textbook_formula(seed, rows, columns, k, wild):
    """With wild values, most of a column rounds to one byte, and the rough distances tell nothing."""
    random = np.random.default_rng(seed)
    x = random.normal(1000, 1, (rows, columns)) * random.uniform(0.01, 100, columns)
    x[0] *= 1.5 if wild else 1
    x[:, 5:6] = 3
    classes = np.r_[0, 1, 2, random.choice(3, rows - 3, p=[0.6, 0.35, 0.05])]
    assert relief_f(x, classes, k) == pytest.approx(relief_by_the_book(x, classes, k), abs=1e-5)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_relief_agrees_with_skrebate(n_classes):
    skrebate, classes = pytest.importorskip("skrebate"), np.arange(120) % n_classes
    x = np.random.default_rng(0).normal(size=(120, 15)) + np.outer(classes, np.linspace(0, 1, 15))
    theirs = skrebate.ReliefF(n_neighbors=10).fit(x, classes).feature_importances_
    assert relief_f(x, classes) == pytest.approx(theirs, abs=1e-6)


def test_relief_finds_features_that_matter_only_together_and_chi_square_those_that_matter_alone():
    x = np.random.default_rng(0).uniform(-1, 1, (400, 12))
    together, alone = x[:, 3] * x[:, 7] > 0, x[:, 5] > 0
    assert set(fit_reduction("relief-f", 2, x, together).columns) == {3, 7}
    assert merits("chi-square", x, together).max() < 3
    assert fit_reduction("chi-square", 1, x, alone).columns.tolist() == [5]


def test_the_autoencoders_first_units_hold_the_strongest_factors():
    random = np.random.default_rng(0)
    factors = random.normal(size=(300, 3))
    x = factors * [3, 2, 1] @ random.normal(size=(3, 60)) + random.normal(size=(300, 60))
    code = fit_reduction("autoencoder", 10, x, np.zeros(300))(x)
    assert code.shape == (300, 10)
    assert np.linalg.lstsq(np.c_[code[:, :3], np.ones(300)], factors)[1].max() < 0.15 * 300


def test_the_autoencoders_gradients_are_those_of_its_error():
    random = np.random.default_rng(0)
    parameters = [random.normal(size=shape) for shape in ((5, 3), (3,), (3, 5))]
    gains, (noisy, clean), shown = random.uniform(0.2, 1, 3), random.normal(size=(2, 8, 5)), random.random((8, 3)) < 0.7

    def error(encoder, biases, decoder):
        return np.sum((np.tanh(noisy @ encoder * gains + biases) * shown / gains @ decoder - clean) ** 2) / 2

    steps = [1e-6 * random.normal(size=values.shape) for values in parameters]
    slopes = autoencoder._gradients(parameters, gains, noisy, clean, shown)
    foreseen = sum(np.sum(slope * step) for slope, step in zip(slopes, steps, strict=True))
    assert error(*map(np.add, parameters, steps)) - error(*parameters) == pytest.approx(foreseen, rel=1e-3)


@pytest.mark.parametrize("selector", ["relief-f", "chi-square"])
def test_it_is_a_scikit_learn_transformer(selector):
    check_estimator(FeatureSelector(selector, 2), on_skip=None)


@pytest.mark.parametrize("selector", SELECTORS)
def test_missing_constant_and_endless_values_give_finite_columns(selector):
    x, labels = np.random.default_rng(0).normal(size=(12, 30)), np.arange(12) % 2
    x[:, 0], x[:, 1], x[::3, 2], x[0, 3] = np.nan, 0.1, np.nan, np.inf
    assert np.isfinite(fit_reduction(selector, 40, x, labels)(x)).all()


def test_pure_noise_scores_at_chance_though_selecting_on_all_rows_would_not():
    people, labels = np.repeat(np.arange(20).astype(str), 12), np.tile(list("abcd"), 60)
    x, folds = np.random.default_rng(0).normal(size=(240, 1500)), person_folds(people.tolist())
    result = compare({"noise": x}, labels, folds, sizes=(10, 30))
    uars = [
        result.uar(answers, result.scored)
        for answers in (*result.answers.values(), result.answers_of_choosing("voice"))
    ]
    assert len(uars) == 8
    assert np.abs(np.array(uars) - 0.25).max() < 0.085  # Three standard errors.
    assert np.mean(uars) == pytest.approx(0.25, abs=0.04)

    leaky = fit_reduction("chi-square", 30, x, labels)(x)
    assert np.mean([classify(leaky[f.train], labels[f.train], leaky[f.test]) == labels[f.test] for f in folds]) > 0.45


def test_the_informative_group_and_its_features_come_first_and_a_row_without_features_is_wrong():
    people, labels = np.repeat(np.arange(10).astype(str), 12), np.tile(list("abc"), 40)
    noise, signal = np.random.default_rng(0).normal(size=(2, 120, 300))
    signal[:, 7:10] += 6 * (labels[:, None] == list("abc"))
    signal[:12] = np.nan
    result = compare({"noise": noise, "signal": signal}, labels, person_folds(people.tolist(), 3), sizes=(3, 100))
    best = result.best("voice", result.scored)
    assert best == Recipe("signal", "relief-f", 3)
    assert result.uar(result.answers[best], result.scored) == pytest.approx(0.9)
    assert all(set(one.argsort()[-3:]) == {7, 8, 9} for one in result.merits["signal", "relief-f"])
