"""The interpreting stage of `analyze` over many trials, and the answer that each condition gives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from semo_av.analysis.method import Method
from semo_av.analysis.scoring import Scoring
from semo_av.analysis.verdict import Verdicts, judge_trial
from semo_av.arrays import FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.batch.run import baselines_of
from semo_av.fusion import Judgement, Prior
from semo_av.training.dataset import Dataset

FUSED = "fused"


def scorings(dataset: Dataset, method: Method, baselines: Sequence[Baseline] | None = None) -> Iterator[Scoring]:
    for at, baseline in enumerate(baselines or baselines_of(dataset.cases, method, dataset.options.baseline)):
        scoring = Scoring(dataset.cases[at].person, baseline, method)
        # What was read before takes the place of the cached property.
        vars(scoring).update(
            {name: read[at] for name, read in (("face", dataset.faces), ("voice", dataset.voices)) if read}
        )
        yield scoring


def with_faces_read(dataset: Dataset, method: Method) -> Dataset:
    """Training changes neither the units nor the face norms, so one reading of each face serves every fold."""
    return dataset if dataset.faces else replace(dataset, faces=tuple(one.face for one in scorings(dataset, method)))


def judge(dataset: Dataset, method: Method, baselines: Sequence[Baseline] | None = None) -> Verdicts:
    """Each case's verdict, as one judgement with a span for each case."""
    trials = [judge_trial(scoring) for scoring in scorings(dataset, method, baselines)]
    return Verdicts.joined(trials) if trials else Verdicts.of(method.judgement(0, ()))


def under_prior(prior: Prior, verdicts: Verdicts, dataset: Dataset, method: Method) -> Verdicts:
    """The same trials under another prior. Only a long one's segments depend on it."""
    if prior == method.prior:
        return verdicts
    method = replace(method, asked_prior=prior)
    return (
        judge(dataset, method) if verdicts.timelines else Verdicts.of(method.judgement(verdicts.spans, verdicts.parts))
    )


def condition_scores(judgement: Judgement) -> dict[str, FloatArray]:
    """Log probabilities of each modality, of their fusion, and of each source alone. A row without evidence is NaN."""
    found = {
        "voice": judgement.probabilities("voice"),
        "face": judgement.probabilities("face"),
        FUSED: judgement.probabilities(),
    }
    found |= {part.source: judgement.only(part.source).probabilities() for part in judgement.parts}
    return {name: np.log(probabilities + np.finfo(float).tiny) for name, probabilities in found.items()}


def answers(scores: FloatArray, known: Sequence[str], allowed: Sequence[str]) -> pd.DataFrame:
    """The columns ``predicted``, ``confidence`` and ``p_<emotion>``, choosing among the allowed emotions."""
    emotions = [emotion for emotion in allowed if emotion in known]
    if not emotions:
        return pd.DataFrame({"predicted": np.nan, "confidence": np.nan}, range(len(scores)))
    probabilities = softmax(scores[:, [known.index(emotion) for emotion in emotions]], axis=1)
    # As in `analyze`, a tie between every emotion is no verdict.
    answered = np.ptp(probabilities, axis=1) > 0
    best = np.array(emotions, object)[np.nan_to_num(probabilities).argmax(axis=1)]
    table = pd.DataFrame(probabilities, columns=[f"p_{emotion}" for emotion in emotions])
    table.insert(0, "confidence", probabilities.max(axis=1))
    table.insert(0, "predicted", best)
    return table.where(np.broadcast_to(answered[:, None], table.shape))


def predictions_table(scored: pd.DataFrame, conditions: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Every scored trial under every condition. Both are indexed by position; a missing answer stays missing."""
    tables = [scored.assign(condition=name).join(given) for name, given in conditions.items()]
    return pd.concat(tables, ignore_index=True)
