"""One evaluation: every condition's answer to every labelled trial."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations

import pandas as pd

from semo_av.analysis.method import Method
from semo_av.analysis.verdict import Verdicts
from semo_av.evaluation import account
from semo_av.evaluation.metrics import EVERYDAY
from semo_av.evaluation.plan import Plan
from semo_av.evaluation.results import Experiment
from semo_av.evaluation.support import rule_support
from semo_av.training.dataset import Dataset
from semo_av.training.fitting import train_method
from semo_av.training.parallel import fit_each
from semo_av.training.provenance import forgetting
from semo_av.training.verdicts import (
    FUSED,
    answers,
    condition_scores,
    judge,
    predictions_table,
    under_prior,
    with_faces_read,
)

Answers = dict[str, pd.DataFrame]
"""For each condition, a table indexed by the trials' positions in the listing."""
_NEURAL_PAIRS = (("whisper_model", "voice_model"), ("dual_encoder", "audio_encoder"), ("dual_encoder", "text_encoder"))


def run_experiment(
    plan: Plan, dataset: Dataset | None, progress: Callable[[float, float], None] | None = None
) -> Experiment:
    """Without a dataset, only other tools' predictions are scored."""
    conditions: Answers = {}
    support = []
    if dataset:
        rounds = iter(range(1, len(plan.methods) * len(plan.folds) + 1))

        def advance() -> None:
            if progress:
                progress(next(rounds), len(plan.methods) * len(plan.folds))

        for prefix, method in plan.methods.items():
            read = with_faces_read(dataset, method) if plan.train else dataset
            given = judge(read, method.with_models(()) if plan.train else method)
            lines = rule_support(dataset, given, method.rules, seed=plan.seed)
            support += [line | {"rule": prefix + line["rule"]} for line in lines]
            found = (
                _held_out(plan, read, method, advance)
                if plan.train
                else condition_answers(dataset, method, given, plan.allowed)
            )
            conditions |= {prefix + name: table for name, table in found.items()}
    ours = list(conditions)
    conditions |= {f"{name} (file)" if name in ours else name: table for name, table in plan.outside.items()}
    predictions = predictions_table(plan.scored, conditions)
    return Experiment(
        title=f"Evaluation of {plan.listing.path.name}",
        predictions=predictions,
        pairs=list(_pairs(plan, conditions, ours)),
        method=account.method_text(plan, dataset, ours),
        run=account.run_record(plan, dataset),
        warnings=list(account.warnings(plan, dataset)),
        rule_support=support,
    )


def condition_answers(dataset: Dataset, method: Method, judgement: Verdicts, allowed: Sequence[str] | None) -> Answers:
    """A modality is a condition where some recording has it, even if nothing was found in any."""
    modality = dataset.options.modality
    absent = {
        "voice": modality == "face" or not any(case.info.channels for case in dataset.cases),
        "face": modality == "voice" or not any(case.info.width for case in dataset.cases),
        FUSED: modality != "both",
    }
    known, everyday = judgement.emotions, condition_scores(under_prior("everyday", judgement, dataset, method))
    return {
        name: answers(scores, known, allowed or known)
        .assign(**{EVERYDAY: answers(everyday[name], known, known)["predicted"]})
        .set_axis(dataset.positions)
        for name, scores in condition_scores(judgement).items()
        if not absent.get(name)
    }


def _held_out(plan: Plan, dataset: Dataset, start: Method, advance: Callable[[], None]) -> Answers:
    parts = [(train, test) for train, test in dataset.split(plan.folds) if test.cases]
    fit = partial(_test_fold, forgetting(dataset, start), plan.allowed, plan.seed)
    tables: dict[str, list[pd.DataFrame]] = {}
    # PyTorch has threads of its own, and a copy of it in each process would take gigabytes.
    for found in fit_each(fit, parts, 1 if start.ensemble.asked else dataset.options.jobs):
        for name, table in found.items():
            tables.setdefault(name, []).append(table)
        advance()
    return {name: pd.concat(each) for name, each in tables.items()}


def _test_fold(start: Method, allowed: Sequence[str] | None, seed: int, train: Dataset, test: Dataset) -> Answers:
    method = train_method(train, start, seed=seed)
    return condition_answers(test, method, judge(test, method), allowed)


def _pairs(plan: Plan, conditions: Mapping[str, pd.DataFrame], ours: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The questions that a run asks. Testing every pair would only weaken the correction."""
    modalities = [name for name in ("voice", "face") if name in ours]
    main = [FUSED, *modalities] if len(modalities) > 1 else modalities
    yield from combinations(main, 2)
    for modality in modalities:
        if {f"{modality}_model", f"{modality}_rules"} <= {*ours}:
            yield f"{modality}_model", f"{modality}_rules"
    yield from (pair for pair in _NEURAL_PAIRS if {*pair} <= {*ours})
    for prefix in filter(None, plan.methods):
        yield from ((name, prefix + name) for name in main)
    outside = [name for name in conditions if name not in ours]
    for name in outside if main else ():
        like = name.rpartition(": ")[2]
        if like in main or like == name:
            yield like if like in main else main[0], name
    if not main:
        yield from combinations(outside, 2)
