"""What a reader must know about an evaluation: how it was made, and what to be careful of."""

from collections.abc import Collection, Iterator
from typing import Any

from semo_av.analysis.resampling import FEWEST_FOR_INTERVAL
from semo_av.evaluation.plan import Plan
from semo_av.evaluation.results import in_words
from semo_av.formats.storage import file_digest
from semo_av.outputs.record import versions
from semo_av.paths import short_name
from semo_av.sources.voice_general import GeneralVoiceSource
from semo_av.training.dataset import Dataset
from semo_av.training.provenance import CAUTION, overlaps
from semo_av.version import __version__

FEW_PEOPLE = 6
"""With fewer, no paired test can reach p < 0.05."""

_BASELINES = {
    "single": "estimated from each recording alone",
    "adapted": "estimated from all of the person's recordings, without their labels",
    "population": "taken from population norms",
}


def method_text(plan: Plan, dataset: Dataset | None, conditions: Collection[str]) -> str:
    sentences = [*_analysis(plan, dataset), *_fitting(plan, conditions)] if dataset else []
    if plan.predictions:
        files = in_words([path.name for path in plan.predictions])
        sentences.append(f"The predictions in {files} were made elsewhere, and scored on the same trials.")
    sentences.append("Each answer was chosen among " + ("these emotions." if plan.allowed else "all known emotions."))
    return " ".join(sentences)


def run_record(plan: Plan, dataset: Dataset | None) -> dict[str, Any]:
    record = {
        "manifest": plan.listing.path.name,
        "manifest_sha256": file_digest(plan.listing.path),
        "versions": versions(),
    }
    if dataset is None:
        return record
    return record | {
        **{name: getattr(dataset.options, name) for name in ("modality", "baseline", "fps")},
        "model": short_name(plan.model),
        "methods": [{"rules": short_name(one.rules.name), "hashes": one.fingerprints} for one in plan.methods.values()],
        "prior": plan.prior,
        "train": plan.train,
        "folds": {name: sorted(set(part["person"])) for name, part in plan.scored.groupby("fold")},
        "failures": dataset.failures,
    }


def warnings(plan: Plan, dataset: Dataset | None) -> Iterator[str]:
    scored = plan.scored
    yield from plan.listing.trials[0].notes
    if unnamed := scored["person"].isna().sum():
        yield f"{unnamed} trials have no person, so each counts as one. If people repeat, the intervals are too narrow."
    elif (people := scored["person"].nunique()) < FEW_PEOPLE:
        lacking = "there are no intervals, and " if people < FEWEST_FOR_INTERVAL else ""
        yield f"With {people} {'person' if people == 1 else 'people'}, {lacking}no test can reach p < 0.05."
    if "corpus" in scored and (shared := (scored.groupby("person")["corpus"].nunique() > 1).sum()):
        yield f"{shared} names occur in more than one corpus. Each is taken as one person; if not, rename them."
    if not plan.allowed and not plan.all_emotions:
        yield "The manifest has one emotion, so answers are chosen among all known emotions."
    for name, table in plan.outside.items():
        if missing := len(scored.index.difference(table.index)):
            yield f"{name} has no row for {missing} trials, which count as wrong."
    if dataset:
        yield from dict.fromkeys(_method_warnings(plan, dataset))


def _method_warnings(plan: Plan, dataset: Dataset) -> Iterator[str]:
    if failed := len(plan.scored.index.difference(dataset.positions.tolist())):
        yield f"{failed} trials could not be read, and count as wrong."
    trials = [plan.listing.trials[position] for position in plan.scored.index]
    if count := len(plan.choice.features.people & {trial.person for trial in trials}):
        yield f"The selection was the best of many on {count} of the people being scored, {CAUTION}."
    for method in plan.methods.values():
        yield from overlaps(trials, method.rules.name, plan.model, refitted=plan.train)
        if not plan.train and (unknown := sorted(set(plan.scored["emotion"]) - set(method.emotions))):
            yield (
                f"Neither the rules nor the model know {in_words(unknown)}, so those trials count as wrong. "
                "Leave them out with --where, or add --train."
            )


def _analysis(plan: Plan, dataset: Dataset) -> Iterator[str]:
    options, cases = dataset.options, dataset.cases
    rules = " and, for comparison, ".join(
        f"the rule set '{short_name(method.rules.name)}' (hash {method.fingerprints['rules'][:8]})"
        for method in plan.methods.values()
    )
    models = [] if plan.train else [model.name.replace("_", " ") for model in plan.methods[""].models]
    owner = "shipped" if plan.model in ("default", "whisper") else "previously trained"
    yield f"Recordings were analysed by semo-av {__version__} with {rules}" + (
        f", and the {owner} {in_words(models)}." if models else "."
    )
    if any(case.person.voice for case in cases):
        yield "Prosody was measured for each utterance with Praat."
    if any(case.person.face for case in cases):
        videos = options.fps and any(case.info.kind == "video" for case in cases)
        rate = f", at up to {options.fps:g} frames a second" if videos else ""
        yield f"Facial action units were measured from MediaPipe's face mesh and the pixels beneath it{rate}."
    given = sum(case.given is not None for case in cases)
    stated = "taken from the neutral material given with each trial"
    if 0 < given < len(cases):
        yield f"The neutral baseline was {stated} ({given} trials), or else {_BASELINES[options.baseline]}."
    else:
        yield f"The neutral baseline was {stated if given else _BASELINES[options.baseline]}."
    yield "The sources' log scores were weighted by their reliability and summed."
    taken = "All emotions were taken as equally likely" if plan.prior == "balanced" else "The everyday prior was added"
    yield f"{taken}. False alarms are the neutral trials that got another emotion under the everyday prior."


def _fitting(plan: Plan, conditions: Collection[str]) -> Iterator[str]:
    if not plan.train:
        yield "Nothing was fitted in this run."
        return
    if plan.split_column:
        folds = f"on the split given in the column '{plan.split_column}'"
    elif len(plan.folds) == plan.scored["person"].nunique():
        folds = "leaving out one person at a time"
    else:
        folds = f"in {len(plan.folds)} folds of people"
    fitted = "Voice norms (from five people up), rule weights" + ("" if plan.model == "none" else ", classifiers")
    yield (
        f"We cross-validated {folds}; no person was in both a training and a test part. {fitted} and fusion weights "
        "were fitted on each training part alone, the fusion weights on scores of people held out within it."
    )
    choice = plan.choice.features
    for recipe in filter(None, (choice.voice, choice.face)):
        yield f"Features ({recipe}) were selected within each training part; that recipe was chosen beforehand."
    if GeneralVoiceSource.kinds[0] in conditions:
        yield "A general voice model, trained beforehand on other people, was one more source."
