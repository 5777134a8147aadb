"""The skew paper's experiment: a skew or a plain mixture for each emotion, in a low and a high voice group."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import log_softmax
from sklearn.cluster import KMeans
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from semo_av.arrays import FloatArray
from semo_av.errors import InputError
from semo_av.evaluation import account
from semo_av.evaluation.plan import Plan
from semo_av.evaluation.results import Experiment
from semo_av.models.skew_mixture import SkewNormalMixture
from semo_av.training.dataset import Dataset
from semo_av.training.verdicts import answers, predictions_table
from semo_av.voice.features import FEATURE_NAMES
from semo_av.voice.measures import VoiceMeasures

GROUP = "voice_group"
_PAPER_FEATURE = re.compile(r"(mfcc\d+|f[123]_voiced|zero_crossing_rate)_(mean|deviation)")
_COLUMNS = [column for column, name in enumerate(FEATURE_NAMES) if _PAPER_FEATURE.fullmatch(name)]
_PITCH = FEATURE_NAMES.index("pitch_level")


def compare_mixtures(plan: Plan, dataset: Dataset, components: int = 1) -> Experiment:
    spoken = dataset.select(np.array([bool(case.person.voice and case.trial.label) for case in dataset.cases]))
    if len(spoken.emotions) < 2:
        raise InputError(f"{plan.listing.path}: the experiment needs speech of at least two emotions")
    vectors = np.array([_vector(case.person.voice) for case in spoken.cases if case.person.voice])
    # Pitch rises with anger, so the group belongs to the person, from all of their recordings without the labels.
    x, pitch_st = vectors[:, :-1], pd.Series(vectors[:, -1]).groupby(spoken.people).transform("median").to_numpy()
    groups, parts = np.full(len(x), None, object), []
    spoken.split(plan.folds)  # It refuses a recording that is on both sides.
    for fold in plan.folds:
        train, test = fold.train[spoken.positions], fold.test[spoken.positions]
        high = _is_high(pitch_st, pitch_st[train])
        groups[test] = np.where(high[test], "high", "low")
        parts += [(train & group, test & group) for group in (high, ~high) if (test & group).any()]
    found = {}
    for name in ("skew", "gaussian"):
        mixture = SkewNormalMixture(components, skew=name == "skew", random_state=plan.seed, tol=1e-4)
        scores = np.full((len(x), len(spoken.emotions)), np.nan)
        for train, test in parts:
            scores[test] = _scores(mixture, x[train], spoken.labels[train], x[test], spoken.emotions)
        found[name] = answers(scores, spoken.emotions, spoken.emotions).set_axis(spoken.positions)
    scored = plan.scored.assign(**{GROUP: pd.Series(groups, spoken.positions, "str")})
    return Experiment(
        title=f"Skew against Gaussian mixtures on {plan.listing.path.name}",
        predictions=predictions_table(scored, found),
        pairs=[("skew", "gaussian")],
        method=_method_text(len(plan.folds), components),
        run=account.run_record(plan, None)
        | {"components": components, "features": [FEATURE_NAMES[k] for k in _COLUMNS]},
        warnings=list(account.warnings(plan, None)),
    )


def _vector(voice: VoiceMeasures) -> FloatArray:
    """A recording's features, then its pitch: the mean over its utterances, by their length."""
    features = np.ma.masked_invalid(voice.features[:, [*_COLUMNS, _PITCH]].astype(float))
    return np.ma.filled(np.ma.average(features, axis=0, weights=voice.end_s - voice.start_s), np.nan)


def _is_high(pitch_st: FloatArray, trained_st: FloatArray) -> np.ndarray:
    """Two-means on the training people's pitch."""
    people_st = np.unique(trained_st[np.isfinite(trained_st)])
    if len(people_st) < 2:
        raise InputError("two voice groups need at least two people in every training part")
    return pitch_st > KMeans(2, n_init=10, random_state=0).fit(people_st[:, None]).cluster_centers_.mean()


def _scores(
    mixture: SkewNormalMixture, x: FloatArray, labels: np.ndarray, tested: FloatArray, emotions: Sequence[str]
) -> FloatArray:
    """Log posteriors under equal priors. An emotion that the group has too few trials of is never the answer."""
    scaling = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler()).fit(x)
    x, tested = scaling.transform(x), scaling.transform(tested)
    members = {
        emotion: x[labels == emotion] for emotion in emotions if np.sum(labels == emotion) > mixture.n_components
    }
    if not members:
        return np.full((len(tested), len(emotions)), np.nan)
    # A group has fewer trials of an emotion than there are features, so no covariance could stand alone.
    residuals = np.vstack([rows - rows.mean(axis=0) for rows in members.values()])
    pooled = (residuals.T @ residuals / len(residuals) + np.diag(residuals.var(axis=0))) / 2
    mixture.set_params(prior_weight=x.shape[1], prior_covariance=pooled)
    absent = np.full(len(tested), -np.inf)
    densities = [mixture.fit(members[name]).score_samples(tested) if name in members else absent for name in emotions]
    return log_softmax(np.transpose(densities), axis=1)


def _method_text(folds: int, components: int) -> str:
    return (
        f"Each recording was described by {len(_COLUMNS)} numbers: the means and deviations of its MFCCs, formants "
        "F1 to F3 and zero-crossing rate. Two-means on the training people's median pitch made a low and a high voice "
        "group, and a test person joined the nearer one. In each group, each emotion had a skew-normal or a Gaussian "
        f"mixture of {components} component{'s' if components > 1 else ''}, fitted by EM, with covariances shrunk "
        f"toward the group's pooled one. We cross-validated in {folds} folds; no person was in both a training and a "
        "test part, and scaling and grouping were fitted on each training part alone. Confidence is not calibrated."
    )
