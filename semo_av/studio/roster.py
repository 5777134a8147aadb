"""The people in a recording's results, and which rows of the studio's manifests are about whom.

A face is stored by its place in the picture, since its number may be another's under other settings.
"""

import math
import posixpath
from collections import Counter
from functools import cached_property

import numpy as np

from semo_av.batch.earlier_labels import LABELS
from semo_av.face.track import FaceTrack
from semo_av.formats.face_at import FacePlace, parse_places, places_cell
from semo_av.formats.manifest import path_cell, person_key
from semo_av.people.attribution import seen_together
from semo_av.people.places import place_of, track_at
from semo_av.studio.labels import PEOPLE, Cells, read_rows, span_of
from semo_av.studio.recipe import row_of
from semo_av.studio.results import Entry, Results, Who, column, who

_SOUND = ("audio_channel", "audio_track")
_IN_A_LABEL = ("path", *_SOUND, "speakers", "neutral")
_SAME_FRAME_S = 0.1


class Roster:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.labels, self.people = results.workspace.path(LABELS), results.workspace.path(PEOPLE)
        self._path = path_cell(results.recording, self.labels)

    @cached_property
    def _faces(self) -> dict[int, FaceTrack]:
        numbers = {entry["track"] for entry in self.results.entries} - {None}
        sightings = {face: self.results.sightings(face) for face in sorted(numbers)}
        return {face: FaceTrack(*seen, np.empty((len(seen[0]), 0))) for face, seen in sightings.items() if len(seen[0])}

    @cached_property
    def _is_crowd(self) -> bool:
        """Whether the recording has other people than one, in these results or left out of them."""
        entries = self.results.entries
        is_chosen = any(
            entry["trial"].get(name) for entry in entries for name in ("face_track", "face_at", "voice_track")
        )
        return is_chosen or len({who(entry)[:2] for entry in entries}) > 1

    def pointer(self, entry: Entry, start_s: float = 0, end_s: float = math.inf) -> Cells:
        """The cells that pick out this person, as seen during the span."""
        face, voice, _ = who(entry) if self._is_crowd else (None, None, None)
        seen = self._faces.get(face or 0)
        return {
            "face_at": places_cell([place_of(seen.time_s, seen.box, start_s, end_s)]) if seen else "",
            "face_track": "" if seen else str(face or ""),
            "voice_track": str(entry["trial"].get("voice_track") or voice or ""),
        }

    def label_cells(self, entry: Entry, start_s: float, end_s: float) -> Cells:
        """They measure the span as it was measured here."""
        row = row_of(self.results, entry, self.labels)
        return {name: row[name] for name in _IN_A_LABEL} | self.pointer(entry, start_s, end_s)

    def is_here(self, row: Cells) -> bool:
        return posixpath.normpath(row["path"].replace("\\", "/")) == self._path

    def is_about(self, row: Cells, entry: Entry) -> bool:
        """Another trial of the same recording may be of another person, so the row must lie in this one."""
        trial, span = entry["trial"], span_of(row, self.results.duration_s)
        if not self.is_here(row) or any(row.get(name, "") != str(trial.get(name) or "") for name in _SOUND):
            return False
        is_of_whole = not (row.get("start") or row.get("end"))
        if span is None or (is_of_whole and (trial["start_s"] or trial["end_s"])):
            return False
        if not trial["start_s"] <= sum(span) / 2 < (trial["end_s"] or math.inf):
            return False
        if row.get("face_at"):
            numbers, faces = list(self._faces), list(self._faces.values())
            return entry["track"] in {numbers[at - 1] for place in _places(row) if (at := track_at(faces, place))}
        if row.get("face_track"):
            return entry["track"] in _numbers(row["face_track"])
        return who(entry) in self._meant(row, entry, span)

    def _meant(self, row: Cells, entry: Entry, span: tuple[float, float]) -> list[Who]:
        """By a row that picks no face. Of several whom it might mean, it is the one most in evidence in its span."""
        voices = _numbers(row.get("voice_track", ""))
        everyone = [one for one in self.results.entries if who(one)[2] == who(entry)[2]]
        if voices and row.get("speakers", "") == row_of(self.results, entry, self.labels)["speakers"]:
            possible = [one for one in everyone if voices & set(one.get("speakers", ()))]
        else:  # Under another number of speakers, the voices have other numbers.
            possible = [one for one in everyone if one["track"] and not voices] or everyone
        if len(set(map(who, possible))) < 2:
            return [who(one) for one in possible]
        frames = Counter[Who]()
        for one in possible:
            sign = "face_seen" if one["track"] and not voices else "speaking"
            table = self.results.table("frames.csv", one, ["time_s", sign])
            time_s, is_there = column(table, "time_s"), column(table, sign)
            frames[who(one)] += int(np.nansum(is_there[(time_s >= span[0]) & (time_s < span[1])]))
        return [person for person, count in frames.most_common(1) if count]

    def names(self) -> list[str]:
        """Each entry's name: the one given in the studio, or else the manifest's."""
        stored = self._named_rows()
        return [
            next((row["person"] for row in stored if self.is_about(row, entry)), self.results.name_of(entry))
            for entry in self.results.entries
        ]

    def _named_rows(self) -> list[Cells]:
        rows = (row for file in (self.people, self.labels) for row in read_rows(file))
        return [row for row in rows if row.get("person") and self.is_here(row)]

    def namesake(self, entry: Entry, name: str) -> Entry | None:
        """Another face or voice that has this name."""
        for other, taken in zip(self.results.entries, self.names(), strict=True):
            if name and person_key(taken) == person_key(name) and who(other)[:2] != who(entry)[:2]:
                return other
        return None

    def is_name_of_stranger(self, entry: Entry, name: str) -> bool:
        """Whether it is stored for a face that these results leave out, and that is on screen with this one."""
        if not (name and entry["track"] in self._faces):
            return False
        face, rows = self._faces[entry["track"]], self._named_rows()
        places = (place for row in rows if person_key(row["person"]) == person_key(name) for place in _places(row))
        return any(
            np.abs(face.time_s - one.time_s).min() < _SAME_FRAME_S and not track_at([face], one) for one in places
        )

    def are_apart(self, entry: Entry, other: Entry) -> bool:
        """Faces that are on screen together are two people."""
        faces = [self._faces.get(one["track"]) for one in (entry, other)]
        return not (faces[0] and faces[1] and seen_together(faces[0], faces[1]))


def _places(row: Cells) -> tuple[FacePlace, ...]:
    try:
        return parse_places(row.get("face_at", ""))
    except ValueError:
        return ()


def _numbers(cell: str) -> set[int]:
    return {int(part) for part in cell.replace(" ", "").split("+") if part.isdecimal()}
