"""Gathering a run's rows as they are written, and making the page from them."""

import base64
import math
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from semo_av.analysis.case_result import CaseResult
from semo_av.analysis.method import Method
from semo_av.analysis.resampling import FEWEST_FOR_INTERVAL, RESAMPLES, interval_tail
from semo_av.analysis.result import RecordingAnalysis
from semo_av.analysis.tables import Table
from semo_av.formats.manifest import Trial
from semo_av.formats.markers import Marker
from semo_av.formats.storage import write_text
from semo_av.outputs.pages import render
from semo_av.outputs.palette import SERIES, emotion_colours
from semo_av.outputs.report import MOST_SECTIONS, REPORT
from semo_av.outputs.study.courses import Course, course_of, locked_to_markers, locked_to_starts
from semo_av.outputs.study.measures import Measure, measures_among
from semo_av.outputs.study.methods import methods_text
from semo_av.outputs.study.people import Who, who_is_who
from semo_av.outputs.study.quality import Concern, concerns_of
from semo_av.outputs.wording import clean, clock, counted, speaker_names

INDEX = "index.html"
_SCRIPTS = ("study/statistics.js", "study/charts.js", "study/table.js", "study/figures.js")
_ROWS_AT_ONCE, _MOST_CONCERNS, _MOST_TABLE_COLUMNS = 25, 10, 4
_COVERAGES = ("coverage", "voice_coverage", "face_coverage")
_MOST_LEVELS = 24
"""A column of numbers with more values than this, such as age, is cut at its quartiles."""


@dataclass(frozen=True)
class _Entry:
    """What the page needs of a row, beyond the summary."""

    trial: Trial
    name: str
    who: Who
    link: str = ""
    content: Hashable = None
    course: Course | None = None


class StudyReport:
    def __init__(self) -> None:
        self._entries: list[_Entry] = []
        self._courses: dict[int, Course] = {}
        self._followed: list[Measure] = []
        self._method: Method | None = None

    def follow(self, result: CaseResult, markers: Sequence[Marker]) -> None:
        """Take a person's time course, while their readings are in memory."""
        case, person = result.case, result.scoring.person
        if case.info.kind != "picture" and len(person.tick_s) and person.end_s - person.start_s > 0.1:
            own = [Marker(start_s, text) for start_s, _, text in case.segments or () if text]
            self._courses[id(result)], measures = course_of(result, [*markers, *own])
            self._followed = max(self._followed, measures, key=len)

    def add(self, recording: RecordingAnalysis, folder: str) -> None:
        """Take a recording's rows, in the order of its summary."""
        results, self._method = recording.tracks, recording.method
        for number, (result, name, who) in enumerate(
            zip(results, speaker_names(results), who_is_who(results), strict=True), 1
        ):
            part = f"#part-{number}" if 1 < number <= MOST_SECTIONS else ""
            link, course = f"./{quote(folder)}/{REPORT}{part}", self._courses.pop(id(result), None)
            self._entries.append(_Entry(result.case.trial, name, who, link, result.case.content, course))
        for failure in recording.failures:
            self._entries.append(_Entry(failure.trial, failure.trial.person, Who(None)))

    def write(self, path: Path, summary: Table, settings: Mapping[str, Any], notes: Sequence[str]) -> None:
        assert self._method
        entries = sorted(self._entries, key=lambda entry: entry.trial.row)
        groups = _groups(entries)
        lines, varying = _lines(entries, summary), [(group["name"], group["levels"]) for group in groups]
        worst = sorted((line for line in lines if line["weight"]), key=lambda line: -line["weight"])
        page = render(
            "semo_av.outputs",
            "study/index.html",
            scripts=_SCRIPTS,
            title="Study report",
            size=_size(summary),
            warnings=notes,
            lines=lines,
            at_once=_ROWS_AT_ONCE,
            worst=worst[:_MOST_CONCERNS],
            flagged=len(worst),
            columns=[name for name, levels in varying if levels[1:] and name != "person"][:_MOST_TABLE_COLUMNS],
            colours=emotion_colours(self._method.emotions),
            methods=methods_text(summary, self._method, settings),
            unnamed=any(entry.link and not (entry.who.named or entry.who.bystander) for entry in entries),
            numbers=self._numbers(entries, summary, self._method) | {"groups": groups},
        )
        write_text(path, clean(page))

    def _numbers(self, entries: Sequence[_Entry], summary: Table, method: Method) -> dict[str, Any]:
        people: dict[Hashable, tuple[int, str]] = {}
        for entry in entries:
            name = entry.trial.person if entry.who.named else f"{entry.trial.name}, {entry.name}"
            people.setdefault(entry.who.key, (len(people), name))
        courses = {row: entry.course for row, entry in enumerate(entries) if entry.course}
        measures = measures_among((name for name, values in summary.items() if values.dtype.kind == "f"), method)
        values = {
            measure.column: base64.b64encode(summary[measure.column].astype("<f4").tobytes()).decode()
            for measure in measures
            if np.isfinite(summary[measure.column]).any()
        }
        tails = interval_tail(np.arange(FEWEST_FOR_INTERVAL, len(people) + 1)).round(5).tolist()
        return {
            "people": [name for _, name in people.values()],
            "person": [people[entry.who.key][0] for entry in entries],
            "trial": [entry.trial.row for entry in entries],
            "measures": [measure._asdict() for measure in measures],
            "values": values,
            "starts": locked_to_starts(courses, self._followed) if courses else None,
            "markers": locked_to_markers(courses, self._followed),
            "resamples": RESAMPLES,
            "fewest": FEWEST_FOR_INTERVAL,
            "tails": [None] * FEWEST_FOR_INTERVAL + tails,
            "colours": SERIES,
        }


def _size(summary: Table) -> str:
    people = len(set(filter(None, summary["person"])))
    counts = [counted(len(set(summary["row"].tolist())), "trial"), counted(len(set(summary["path"])), "recording")]
    return ", ".join(counts + [counted(people, "person", "people")] * bool(people))


def _cells(trial: Trial) -> dict[str, str]:
    """The manifest's columns that can group trials."""
    return {**trial.columns, "emotion": trial.label, "person": trial.person}


def _lines(entries: Sequence[_Entry], summary: Table) -> list[dict[str, Any]]:
    """The rows of the table of trials."""
    concerns = concerns_of(summary, np.array([not entry.who.bystander for entry in entries]))
    shown = ("status", "emotion", "certain", "start_s", "end_s", "voice_baseline", "face_baseline", *_COVERAGES)
    columns = {name: summary[name].tolist() for name in shown}
    firsts: dict[Hashable, int] = {}
    lines = []
    for index, (entry, own) in enumerate(zip(entries, concerns, strict=True)):
        trial, line = entry.trial, {name: values[index] for name, values in columns.items()}
        if entry.content and (first := firsts.setdefault(entry.content, trial.row)) != trial.row:
            own.insert(0, Concern(45, f"It is the same recording, time and person in it as trial {first}."))
        ranged = line["status"] != "error" and (trial.start_s or trial.end_s < math.inf)
        lines.append(
            line
            | vars(entry)
            | {
                "span": f"{clock(line['start_s'])}–{clock(line['end_s'])}" if ranged else "",
                "cells": _cells(trial),
                "coverages": [round(100 * line[name]) if line[name] >= 0 else -1 for name in _COVERAGES],
                "baseline": " / ".join(dict.fromkeys(filter(None, (line["voice_baseline"], line["face_baseline"])))),
                "concerns": [concern.text for concern in own],
                "weight": sum(concern.weight for concern in own),
            }
        )
    return lines


def _groups(entries: Sequence[_Entry]) -> list[dict[str, Any]]:
    """Each manifest column's levels and each row's level, the likeliest to be the study's conditions first."""
    cells = [_cells(entry.trial) for entry in entries]
    people = [row["person"] for row in cells]
    groups: dict[str, dict[str, Any]] = {}
    for name in dict.fromkeys(name for row in cells for name in row):
        texts = [row.get(name, "") for row in cells]
        if any(texts) and (name == "person" or texts != people):  # A column such as 'participant' may repeat it.
            texts, levels = _levels(texts, cut=name != "person")
            codes = {level: code for code, level in enumerate(levels)}
            groups[name] = {"levels": [level or "(empty)" for level in levels], "codes": [*map(codes.get, texts)]}

    def unlikeliness(name: str) -> tuple[bool, ...]:
        levels = len(groups[name]["levels"])
        return levels == 1, name == "person", levels > _MOST_LEVELS, not re.match("cond|emotion$", name, re.IGNORECASE)

    return [{"name": name} | groups[name] for name in sorted(groups, key=unlikeliness)]


def _levels(texts: list[str], *, cut: bool) -> tuple[list[str], list[str]]:
    """Each row's level, and the levels in order: numbers by size, and words as the manifest first has them."""
    levels = sorted(dict.fromkeys(texts), key=lambda text: not text)
    # A leading zero marks a name, such as person 007.
    if not all(re.fullmatch(r"(-?(0|[1-9]\d{0,14})([.,]\d+)?)?", level) for level in levels):
        return texts, levels
    numbers = {level: float(level.replace(",", ".")) for level in levels if level}
    levels.sort(key=lambda level: numbers.get(level, math.inf))
    if len(numbers) <= _MOST_LEVELS or not cut:
        return texts, levels
    quartiles = np.quantile([numbers[text] for text in texts if text], [0.25, 0.5, 0.75])
    quarters: dict[int, list[str]] = {}
    for level in filter(None, levels):
        quarters.setdefault(int(np.searchsorted(quartiles, numbers[level])), []).append(level)
    names = {level: f"{own[0]} to {own[-1]}" for own in quarters.values() for level in own}
    return [names.get(text, "") for text in texts], list(dict.fromkeys(names.get(level, "") for level in levels))
