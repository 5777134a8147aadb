"""The Rules page: checking edits, trying them on recordings, and saving them."""

import re
import secrets
from typing import Any, Literal

from pydantic import BaseModel

from semo_av.batch.gathering import Progress
from semo_av.batch.inputs import Scope
from semo_av.batch.options import Options
from semo_av.errors import RuleError, UsageError
from semo_av.formats.manifest import is_manifest
from semo_av.outputs.record import RECORD
from semo_av.studio.bench import Bench, LabelledBench
from semo_av.studio.results import Results, reading
from semo_av.studio.routing import action, job
from semo_av.studio.rule_files import RuleFiles
from semo_av.studio.weights import find_weights
from semo_av.studio.workspace import Workspace

_MOST_BENCHES = 4
_benches: dict[str, Bench] = {}
_MISTAKE = re.compile(r"(.+?):(\d+): (.*)")


class RulesForm(BaseModel):
    rules: str


class BenchForm(BaseModel):
    path: str
    root: str = ""
    baseline: Literal["single", "adapted"] = "single"


class Edited(RulesForm):
    texts: dict[str, str]


class Attempt(Edited):
    bench: str | None = None
    case: int = 0
    at_s: float | None = None


class Scoring(Edited):
    bench: str
    held_out: bool = False


class Saving(Edited):
    stamps: dict[str, str]
    copy_name: str | None = None


def open_set(workspace: Workspace, form: RulesForm) -> dict[str, Any]:
    files = RuleFiles(workspace, form.rules)
    # Stamps first: a change between the two readings then counts as a change on disk.
    return {"rules": form.rules, "shipped": files.is_shipped, "stamps": files.stamps(), "texts": files.texts()}


def load_bench(workspace: Workspace, form: BenchForm, progress: Progress) -> dict[str, Any]:
    """Measure a manifest, a recording, a session, or the recording that a results folder is about."""
    path = workspace.path(form.path)
    if is_manifest(path):
        root = workspace.path(form.root) if form.root else None
        bench: Bench = LabelledBench.of_manifest(path, root, Options(baseline=form.baseline), progress)
    elif (path / RECORD).is_file():
        with reading(form.path):
            results = Results(workspace, form.path)
            recording, scope, options = results.recording, results.scope(), results.options()
        bench = Bench.of_recording(recording, scope, options, progress)
    else:
        bench = Bench.of_recording(path, Scope(), Options(), progress)
    key = secrets.token_hex(8)
    _benches[key] = bench
    for old in list(_benches)[:-_MOST_BENCHES]:
        _benches.pop(old, None)
    return {"bench": key} | bench.describe()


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


def score(workspace: Workspace, form: Scoring) -> dict[str, Any]:
    if not isinstance(bench := _bench(form.bench), LabelledBench):
        raise UsageError("a confusion matrix needs a labelled manifest")
    return bench.score(RuleFiles(workspace, form.rules).load(form.texts), hidden=form.held_out)


def save(workspace: Workspace, form: Saving) -> dict[str, Any]:
    files = RuleFiles(workspace, form.rules)
    if form.copy_name is not None:
        return open_set(workspace, RulesForm(rules=workspace.name(files.save_copy(form.texts, form.copy_name))))
    files.save(form.texts, form.stamps)
    return open_set(workspace, form)


def _bench(key: str) -> Bench:
    if (bench := _benches.get(key)) is None:
        raise UsageError("Those recordings are no longer loaded; choose them again.")
    return bench


def _mistake(files: RuleFiles, line: str) -> dict[str, Any]:
    """A mistake outside the set's own files, as in a set that it extends, has no place in the editor."""
    names = {str(path): name for name, path in files.paths.items()}
    if (match := _MISTAKE.fullmatch(line)) and match[1] in names:
        return {"file": names[match[1]], "line": int(match[2]), "text": match[3]}
    return {"file": None, "line": None, "text": line}


routes = [
    action("/open", RulesForm, open_set),
    job("/bench", BenchForm, load_bench),
    action("/try", Attempt, attempt),
    action("/score", Scoring, score),
    action("/save", Saving, save),
]
