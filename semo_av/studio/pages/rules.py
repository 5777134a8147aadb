"""The Rules page: keeping and checking edits, trying them on recordings, and saving them."""

import re
import secrets
from contextlib import suppress
from typing import Any, Literal, Self

from pydantic import BaseModel

from semo_av.batch.gathering import Progress
from semo_av.batch.inputs import Scope
from semo_av.batch.options import Options
from semo_av.errors import RuleError, UsageError
from semo_av.formats.manifest import is_manifest
from semo_av.outputs.record import RECORD
from semo_av.sources.registry import load_ensemble
from semo_av.sources.source import ModelChoice
from semo_av.studio import drafts
from semo_av.studio.bench import Bench, Conditions
from semo_av.studio.drafts import Edits
from semo_av.studio.labelled_bench import LabelledBench
from semo_av.studio.library import model_location
from semo_av.studio.recipe import differences, method_names, options_of, pooled_trials, prior_of
from semo_av.studio.results import Results, reading
from semo_av.studio.routing import Nothing, action, job
from semo_av.studio.rule_files import RuleFiles
from semo_av.studio.weights import find_weights
from semo_av.studio.workspace import Workspace
from semo_av.training.dataset import read_listing

_MOST_BENCHES = 4
_benches: dict[str, Bench] = {}
_MISTAKE = re.compile(r"(.+?):(\d+): (.*)")


class RulesForm(BaseModel):
    rules: str


class BenchForm(BaseModel):
    path: str
    root: str = ""
    baseline: Literal["single", "adapted"] = "single"
    model: str = ""
    prior: Literal["", "rules", "everyday", "balanced"] = ""
    """Where these two are empty, they are those of the results, or the defaults. ``rules`` leaves it to the rules."""
    track: int = 0

    def or_else(self, model: str, prior: str) -> Self:
        return self.model_copy(update={"model": self.model or model, "prior": self.prior or prior})


class Choices(RulesForm):
    material: BenchForm | None = None


class Edited(RulesForm):
    texts: dict[str, str]


class Attempt(Edited):
    bench: str | None = None
    case: int = 0
    at_s: float | None = None


class DraftForm(Edited):
    saved: dict[str, str]

    @property
    def edits(self) -> Edits:
        return Edits(self.saved, self.texts)


class Look(DraftForm):
    bench: str


class Saving(DraftForm):
    copy_name: str | None = None


def last(workspace: Workspace, _: Nothing) -> dict[str, Any]:
    stored = drafts.last_choices(workspace)
    chosen = {"rules": stored.get("rules", "default"), "material": stored.get("material")}
    return chosen | {"drafted": drafts.drafted_sets(workspace)}


def choose(workspace: Workspace, form: Choices) -> None:
    drafts.store_choices(workspace, drafts.last_choices(workspace) | form.model_dump(exclude_none=True))


def open_set(workspace: Workspace, form: RulesForm) -> dict[str, Any]:
    """The set as it is on disk, with any edits that were kept."""
    files, edits = RuleFiles(workspace, form.rules), drafts.stored_edits(workspace, form.rules)
    if not (files.paths or edits.edited):
        raise UsageError(f"The rule set {form.rules} is no longer on disk.")
    disk = files.texts()
    edits = edits.over(disk) if disk else edits
    state = {"rules": form.rules, "shipped": files.is_shipped, "gone": not disk}
    return state | vars(edits) | {"conflicts": edits.conflicts(disk)}


def keep(workspace: Workspace, form: DraftForm) -> dict[str, Any]:
    drafts.store_edits(workspace, form.rules, form.edits)
    return open_set(workspace, form)


def save(workspace: Workspace, form: Saving) -> dict[str, Any]:
    files, name = RuleFiles(workspace, form.rules), form.rules
    if form.copy_name is None:
        files.save(form.edits)
    else:
        name = workspace.name(files.save_copy(form.edits, form.copy_name))
    for saved in {name, form.rules}:
        drafts.store_edits(workspace, saved, Edits({}, {}))
    return open_set(workspace, RulesForm(rules=name))


def load_bench(workspace: Workspace, form: BenchForm, progress: Progress) -> dict[str, Any]:
    """Measure a manifest, a recording, a session, or what a results folder was made from."""
    path, rules, notes = workspace.path(form.path), None, list[str]()
    if is_manifest(path):
        form, options = form.or_else("default", "balanced"), Options(baseline=form.baseline)
        listing = read_listing(path, Scope(root=workspace.path(form.root) if form.root else None))
        bench: Bench = LabelledBench(listing, _conditions(workspace, form, options), progress)
    elif (path / RECORD).is_file():
        with reading(form.path):
            results = Results(workspace, form.path)
            (rules, model), trials = method_names(results), pooled_trials(results)
            form, options = form.or_else(model or "default", prior_of(results)), options_of(results)
        bench, failures = Bench.measure(trials, _conditions(workspace, form, options), progress)
        notes = differences(results, rules, model, failures)
    else:
        form, trials = form.or_else("default", "rules"), [*read_listing(path, Scope(), labelled=False).trials[:1]]
        bench, _ = Bench.measure(trials, _conditions(workspace, form, Options()), progress)
    key = secrets.token_hex(8)
    _benches[key] = bench
    for old in list(_benches)[:-_MOST_BENCHES]:
        _benches.pop(old, None)
    return {"bench": key, "rules": rules, "model": form.model, "prior": form.prior, "notes": notes} | bench.describe()


def _conditions(workspace: Workspace, form: BenchForm, options: Options) -> Conditions:
    ensemble = load_ensemble(ModelChoice(model_location(workspace, form.model)))
    return Conditions(options, ensemble, None if form.prior in ("", "rules") else form.prior)


def attempt(workspace: Workspace, form: Attempt) -> dict[str, Any]:
    """The edit's mistakes or, if it has none, its sliders and its timeline."""
    files = RuleFiles(workspace, form.rules)
    try:
        rules = files.load(form.texts)
    except RuleError as error:
        return {"mistakes": [_mistake(files, line) for line in str(error).splitlines()]}
    return {
        "mistakes": [],
        "weights": {name: [vars(weight) for weight in find_weights(text)] for name, text in form.texts.items()},
        "timeline": _bench(form.bench).timeline(rules, form.case, form.at_s) if form.bench else None,
    }


def score(workspace: Workspace, form: Attempt) -> dict[str, Any]:
    return _labelled(form.bench).score(RuleFiles(workspace, form.rules).load(form.texts))


def look(workspace: Workspace, form: Look) -> dict[str, Any]:
    files = RuleFiles(workspace, form.rules)
    before = after = files.load(form.texts)
    with suppress(RuleError):  # Saved text with mistakes has no figures to compare with.
        before = files.load(form.saved)
    return _labelled(form.bench).look(before, after)


def _bench(key: str | None) -> Bench:
    if (bench := _benches.get(key or "")) is None:
        raise UsageError("Those recordings are no longer loaded; choose them again.")
    return bench


def _labelled(key: str | None) -> LabelledBench:
    if not isinstance(bench := _bench(key), LabelledBench):
        raise UsageError("a confusion matrix needs a labelled manifest")
    return bench


def _mistake(files: RuleFiles, line: str) -> dict[str, Any]:
    """A mistake outside the set's own files, as in a set that it extends, has no place in the editor."""
    names = {str(path): name for name, path in files.paths.items()}
    if (match := _MISTAKE.fullmatch(line)) and match[1] in names:
        return {"file": names[match[1]], "line": int(match[2]), "text": match[3]}
    return {"file": None, "line": None, "text": line}


routes = [
    action("/last", Nothing, last),
    action("/choose", Choices, choose),
    action("/open", RulesForm, open_set),
    action("/keep", DraftForm, keep),
    action("/save", Saving, save),
    job("/bench", BenchForm, load_bench),
    action("/try", Attempt, attempt),
    action("/score", Attempt, score),
    action("/look", Look, look),
]
