"""A session's results, made from its stored measurements by the code that analyses files."""

from dataclasses import replace
from pathlib import Path
from typing import cast

from semo_av.analysis.method import Method, load_method
from semo_av.analysis.result import Analysis
from semo_av.baseline.calibration import Calibration
from semo_av.batch.inputs import PathName, with_session
from semo_av.batch.options import Options
from semo_av.batch.run import analyze_trials, settings_of
from semo_av.errors import UsageError
from semo_av.formats.manifest import Trial
from semo_av.fusion import Prior
from semo_av.live.recorder import join_recording
from semo_av.measuring.session_facts import BASELINE, FACTS, SessionFacts
from semo_av.media.discovery import is_session
from semo_av.outputs.folders import locked
from semo_av.outputs.results import Wanted, write_results
from semo_av.paths import follow_link, link_to, short_name
from semo_av.rules.loading import SHIPPED
from semo_av.rules.writing import write_rules
from semo_av.sources.registry import model_folder

_OWN_RULES = ".rules"


def keep_method(folder: Path, facts: SessionFacts, method: Method) -> None:
    """Store what `finish_session` needs to score as the session did. The user's rules may be edited by then."""
    choice = method.ensemble.choice
    facts.rules, facts.prior = short_name(method.rules.name), method.prior
    facts.model = f"{link_to(own, folder)}/" if (own := model_folder(choice)) else str(choice.model or "default")
    if method.rules.name not in SHIPPED:
        write_rules(method.rules, folder / _OWN_RULES)


def analyze_session(folder: Path, method: Method) -> Analysis:
    """As while the session ran, only a given baseline is the person's."""
    options, trial = Options(baseline="population", jobs=1), with_session(Trial(folder, short_name(folder)))
    recordings = tuple(analyze_trials([trial], method, options))
    settings = settings_of(method, options)
    if any(result.case.given for recording in recordings for result in recording.tracks):
        settings |= {"baseline": "given", "neutral": SessionFacts.load(folder).baseline}
    return Analysis(recordings, settings)


def score_session(folder: Path, method: Method) -> Analysis:
    """Write a session's final files."""
    analysis = analyze_session(folder, method)
    write_results(folder, [folder], analysis.recordings, Wanted(settings=analysis.settings))
    return analysis


def finish_session(folder: PathName) -> Analysis:
    """Do what closing would have done for a session that was cut off: with its own rules, model and recording."""
    folder = Path(folder)
    if not is_session(folder):
        raise UsageError(f"{folder}: not the folder of a live session")
    facts = SessionFacts.load(folder)
    with locked(folder):
        join_recording(folder)
    rules = folder / _OWN_RULES if (folder / _OWN_RULES).is_dir() else facts.rules or None
    model = follow_link(facts.model, folder) if "/" in facts.model else facts.model or None
    method = load_method(rules, model, cast("Prior", facts.prior) or None)
    return score_session(folder, replace(method, rules=replace(method.rules, name=facts.rules or method.rules.name)))


def load_baseline(path: Path) -> Calibration:
    """The first releases' baselines name nobody, but the session that one lies in does."""
    saved = Calibration.load(path)
    if saved.person or path.name != BASELINE or not path.with_name(FACTS).is_file():
        return saved
    facts = SessionFacts.load(path.parent)
    return saved if facts.neutral == BASELINE else replace(saved, person=facts.participant)
