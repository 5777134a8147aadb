"""The analyses that the Review page starts. Each function gives the name of its results."""

from dataclasses import replace
from pathlib import Path

from semo_av.analysis.case import Case
from semo_av.analysis.method import Method, load_method
from semo_av.batch.gathering import Progress, gather
from semo_av.batch.options import Options
from semo_av.batch.run import analyze_trials, settings_of
from semo_av.errors import InputError, UsageError
from semo_av.formats.manifest import Trial
from semo_av.live.results import finish_session
from semo_av.media.discovery import is_session
from semo_av.outputs.folders import recording_folders
from semo_av.outputs.results import Wanted, write_results
from semo_av.studio.labels import Cells, pin_labels
from semo_av.studio.library import model_location, rules_location
from semo_av.studio.naming import relabel, store_people
from semo_av.studio.recipe import method_names, options_of, prior_of, trials_of
from semo_av.studio.results import Results
from semo_av.studio.roster import Roster
from semo_av.studio.workspace import Workspace


def analyze_afresh(workspace: Workspace, path: Path, progress: Progress) -> str:
    """With the default settings. An unfinished session is finished with its own, in its own folder."""
    if not is_session(path):
        return _analyze(workspace, [Trial(path, workspace.name(path))], load_method(), Options(), progress)
    [recording] = finish_session(path).recordings
    if not recording.tracks:
        raise InputError(recording.failures[0].message)
    return workspace.name(recording_folders(path, [path])[path])


def analyze_again(roster: Roster, people: list[Cells], progress: Progress) -> str:
    """As the roster's results were made, but for who is who. The stored names and labels follow."""
    results, workspace = roster.results, roster.results.workspace
    rules, model = method_names(results)
    if rules is None or model is None:
        kind = "rules" if rules is None else "model"
        missing = results.record["settings"][kind]
        raise UsageError(f"These results were made with --{kind} {missing}, which is not in the studio's folder.")
    method = load_method(rules_location(workspace, rules), model_location(workspace, model), prior_of(results))
    options = replace(options_of(results), needs=method.ensemble.needs)
    people = _distinct(people, roster.people, options, progress)
    name = _analyze(workspace, trials_of(people, roster.people), method, options, progress)
    store_people(roster, people)
    new = Roster(Results(workspace, name))
    for entry in new.results.entries:
        relabel(new, [entry], new.results.name_of(entry))
    return name


def _distinct(people: list[Cells], manifest: Path, options: Options, progress: Progress) -> list[Cells]:
    """Without the rows that mean the same as an earlier one, as a face's row and that of its own voice do."""
    firsts: dict[object, int] = {}
    for item in (item for group in gather(trials_of(people, manifest), options, progress) for item in group):
        if not isinstance(item, Case):
            raise InputError(item.message)
        firsts.setdefault((item.content, item.trial.label, *item.trial.columns.values()), item.trial.row)
    return [people[row - 1] for row in sorted(set(firsts.values()))]


def _analyze(workspace: Workspace, trials: list[Trial], method: Method, options: Options, progress: Progress) -> str:
    path = trials[0].path.resolve()
    [recording] = analyze_trials(trials, method, options, progress)
    if recording.failures:
        raise InputError(recording.failures[0].message)
    output = recording_folders(workspace.path("results"), [path])[path]
    pin_labels(workspace)
    write_results(output, [path], [recording], Wanted(settings=settings_of(method, options)))
    return workspace.name(recording_folders(output, [path])[path])
