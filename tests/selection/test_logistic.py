import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from semo_av.models.logistic import fit_logistic


@settings(max_examples=12)
@given(st.integers(0, 99), st.sampled_from([1, 8, 200]), st.integers(3, 6))
def test_it_finds_what_scikit_learn_finds(seed, columns, count):
    random = np.random.default_rng(seed)
    classes = np.r_[np.arange(count), random.integers(count, size=40), np.zeros(20, int)]
    x = (random.normal(size=(len(classes), columns)) + 0.5 * random.normal(size=(count, columns))[classes]).astype("f4")
    x -= x.mean(axis=0)
    weights, biases = fit_logistic(x, classes, columns / 20)
    theirs = LogisticRegression(C=20 / columns, class_weight="balanced", tol=1e-6, max_iter=2000).fit(x, classes)
    np.testing.assert_allclose(softmax(x @ weights + biases, axis=1), theirs.predict_proba(x), atol=0.02)
