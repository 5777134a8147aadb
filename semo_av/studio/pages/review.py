"""The Review page: analysing a recording, showing results, correcting labels, and naming people."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel, Field

from semo_av.batch.earlier_labels import LABELS
from semo_av.emotions import canonical_emotion
from semo_av.errors import InputError, UsageError
from semo_av.live.session import LONGEST_NAME
from semo_av.studio import analyses, naming
from semo_av.studio.analyses import RecordingForm
from semo_av.studio.analysing import analyze_afresh, analyze_again
from semo_av.studio.labels import Cells, editing, is_numbered, outside, read_rows, span_cells, span_of
from semo_av.studio.results import Entry, Results, reading
from semo_av.studio.roster import Roster
from semo_av.studio.routing import EXPECTED, action
from semo_av.studio.search import Search, search
from semo_av.studio.viewing import view
from semo_av.studio.workspace import Workspace


class Shown(BaseModel):
    results: str
    track: int = Field(0, ge=0)
    """Its position in the record."""


class Label(Shown):
    start_s: float = Field(ge=0, lt=1e6)
    end_s: float = Field(gt=0, lt=1e6)
    emotion: str = Field(max_length=LONGEST_NAME)
    """Empty to remove the label of just this span."""


class Naming(Shown):
    person: str = Field(max_length=LONGEST_NAME)


class Joining(Shown):
    other: int = Field(ge=0)


def analyze(workspace: Workspace, form: RecordingForm) -> dict[str, str]:
    return analyses.start(workspace, form.path, partial(analyze_afresh, workspace, workspace.path(form.path)))


def _on_entry(handle: Callable[[Roster, Entry, Any], Any]) -> Callable[[Workspace, Any], Any]:
    def handler(workspace: Workspace, form: Shown) -> Any:
        with reading(form.results):
            results = Results(workspace, form.results)
            return handle(Roster(results), results.entry(form.track), form)

    return handler


def show(roster: Roster, entry: Entry, _: Shown) -> dict[str, Any]:
    """A file of labels that cannot be read or written does not keep the results from view."""
    results = roster.results
    shown = view(results, entry) | {"manifest": LABELS, "is_joined": naming.is_joined(entry)}
    try:
        return shown | _stored(roster, entry)
    except EXPECTED as error:
        names = [results.name_of(one) for one in results.entries]
        return shown | _titled(results, entry, names) | {"labels": [], "problem": str(error)}


def label(roster: Roster, entry: Entry, form: Label) -> dict[str, Any]:
    """A person has one label at a time, so a new one takes its span from any that was there."""
    span, duration_s = (round(form.start_s, 3), round(form.end_s, 3)), roster.results.duration_s
    if span[1] <= span[0]:
        raise InputError("a label must end after it starts")
    with editing(roster.labels) as rows:
        is_own = [roster.is_about(row, entry) for row in rows]
        same = next(
            (row for row, own in zip(rows, is_own, strict=True) if own and span_of(row, duration_s) == span), None
        )
        if emotion := canonical_emotion(form.emotion):
            name = naming.as_spelt(roster, roster.names()[form.track], entry)
            given = {"person": name, "emotion": emotion} | span_cells(*span)
            new = (same or {}) | given | roster.label_cells(entry, *span)
            kept = (outside(row, *span, duration_s) if own else [row] for row, own in zip(rows, is_own, strict=True))
            rows[:] = [*(row for some in kept for row in some), new]
        elif same:
            rows.remove(same)
    return _stored(roster, entry)


def name(roster: Roster, entry: Entry, form: Naming) -> dict[str, Any]:
    """A name that another face or voice has is not stored."""
    wanted = naming.as_spelt(roster, " ".join(form.person.split()), entry)
    if not (namesake := _namesake(roster, entry, wanted)):
        naming.set_name(roster, entry, wanted)
    return _stored(roster, entry) | {"namesake": namesake}


def rename(roster: Roster, _: Entry, __: Shown) -> dict[str, str]:
    return _regroup(roster, naming.named(roster))


def join(roster: Roster, entry: Entry, form: Joining) -> dict[str, str]:
    if not roster.are_apart(entry, other := roster.results.entry(form.other)):
        raise UsageError("Those two faces are on screen together, so they are two people.")
    return _regroup(roster, naming.joined(roster, entry, other))


def part(roster: Roster, entry: Entry, _: Shown) -> dict[str, str]:
    return _regroup(roster, naming.parted(roster, entry))


def _regroup(roster: Roster, people: list[Cells]) -> dict[str, str]:
    return analyses.start(roster.results.workspace, people[0]["path"], partial(analyze_again, roster, people))


def _stored(roster: Roster, entry: Entry) -> dict[str, Any]:
    """What the user has said of this person."""
    titled = _titled(roster.results, entry, roster.names())
    labels: list[dict[str, Any]] = [
        {"start_s": span[0], "end_s": span[1], "emotion": canonical_emotion(row["emotion"])}
        | ({"numbered": True} if is_numbered(row) else {})
        for row in read_rows(roster.labels)
        if row.get("emotion") and roster.is_about(row, entry) and (span := span_of(row, roster.results.duration_s))
    ]
    return titled | {
        "labels": sorted(labels, key=lambda one: one["start_s"]),
        "is_renamed": titled["person"] != roster.results.name_of(entry),
        "namesake": _namesake(roster, entry, titled["person"]),
    }


def _titled(results: Results, entry: Entry, names: list[str]) -> dict[str, Any]:
    titles = [
        ", ".join(filter(None, (name, results.part_of(one), results.trial_title(one))))
        for name, one in zip(names, results.entries, strict=True)
    ]
    # Trials that nothing else tells apart still need a title each.
    titles = [f"{title} ({at})" if titles.count(title) > 1 else title for at, title in enumerate(titles, 1)]
    return {"tracks": titles, "person": names[results.entries.index(entry)]}


def _namesake(roster: Roster, entry: Entry, wanted: str) -> dict[str, Any] | None:
    if other := roster.namesake(entry, wanted):
        found = {"who": roster.results.part_of(other), "track": roster.results.entries.index(other)}
        return found | {"name": wanted, "apart": roster.are_apart(entry, other)}
    is_taken = roster.is_name_of_stranger(entry, wanted)
    return {"name": wanted, "who": "another face", "apart": False} if is_taken else None


routes = [
    *analyses.routes,
    action("/analyze", RecordingForm, analyze),
    action("/search", Search, search),
    action("/show", Shown, _on_entry(show)),
    action("/label", Label, _on_entry(label)),
    action("/name", Naming, _on_entry(name)),
    action("/rename", Shown, _on_entry(rename)),
    action("/join", Joining, _on_entry(join)),
    action("/part", Shown, _on_entry(part)),
]
