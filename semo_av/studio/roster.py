"""The people in a recording's results, and which rows of the studio's manifests are about whom.

A face is stored by its place in the picture, since its number may be another's under other settings.
"""

import math
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from semo_av.face.track import FaceTrack
from semo_av.formats.face_at import FacePlace, parse_places, places_cell
from semo_av.formats.manifest import path_cell, person_key
from semo_av.people.places import place_of, track_at
from semo_av.studio.labels import Cells, editing, read_rows, span_of
from semo_av.studio.recipe import row_of
from semo_av.studio.results import Entry, Results, reading, who
from semo_av.studio.routing import EXPECTED
from semo_av.studio.workspace import Workspace

LABELS, PEOPLE = "studio-labels.csv", "studio-people.csv"
_IN_A_LABEL = ("path", "audio_channel", "audio_track", "neutral")
_SAME_TIME_S = 0.002


class Roster:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.labels, self.people = results.workspace.path(LABELS), results.workspace.path(PEOPLE)
        self._path = path_cell(results.recording, self.labels)

    @cached_property
    def _faces(self) -> dict[int, FaceTrack]:
        sightings = {face: self.results.sightings(face) for face, _, _ in map(who, self.results.entries) if face}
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
            "voice_track": str(voice or ""),
        }

    def label_cells(self, entry: Entry, start_s: float, end_s: float) -> Cells:
        """They measure the span as it was measured here."""
        row = row_of(self.results, entry, self.labels)
        return {name: row[name] for name in _IN_A_LABEL} | self.pointer(entry, start_s, end_s)

    def is_here(self, row: Cells) -> bool:
        return row["path"].replace("\\", "/") == self._path

    def is_about(self, row: Cells, entry: Entry) -> bool:
        """Another trial of the same recording may be of another person, so the row must lie in this one."""
        trial, span = entry["trial"], span_of(row)
        if not self.is_here(row) or row.get("audio_channel", "") != str(trial["audio_channel"] or ""):
            return False
        if span and not trial["start_s"] <= sum(span) / 2 < (trial["end_s"] or math.inf):
            return False
        face, voice, _ = who(entry)
        faces, voices = self._faces_meant(row, span), _numbers(row.get("voice_track", ""))
        if face:
            return face in faces or (
                not self._is_crowd and not any(row.get(name) for name in ("face_at", "face_track", "voice_track"))
            )
        return voice in voices if voices else not (faces or row.get("face_at") or self._is_crowd)

    def _faces_meant(self, row: Cells, span: tuple[float, float] | None) -> set[int]:
        numbers, tracks = list(self._faces), list(self._faces.values())
        if row.get("face_at"):
            return {numbers[at - 1] for place in _places(row) if (at := track_at(tracks, place))}
        if row.get("face_track") or row.get("voice_track"):
            return _numbers(row.get("face_track", ""))
        # The row was written when the recording seemed to show one face: that which is on screen most.
        start_s, end_s = span or (0, math.inf)
        frames = [int(((track.time_s >= start_s) & (track.time_s < end_s)).sum()) for track in tracks]
        return {numbers[int(np.argmax(frames))]} if any(frames) else set()

    def pin(self) -> None:
        """Give a place to each label that has only a face's number, if it was made on these results.

        That shows in its span, which is one of that face's segments.
        """
        with editing(self.labels) as rows:
            for row in rows:
                if self.is_here(row) and row.get("face_track") and not row.get("face_at") and (span := span_of(row)):
                    for entry in self.results.entries:
                        spans = [(segment["start_s"], segment["end_s"]) for segment in entry["segments"]]
                        if self.is_about(row, entry) and any(math.dist(span, one) < _SAME_TIME_S for one in spans):
                            row["face_at"] = self.pointer(entry, *span)["face_at"]

    def names(self) -> list[str]:
        """Each entry's name: the one given in the studio, or else the manifest's."""
        people, labels = ([row for row in read_rows(file) if self.is_here(row)] for file in (self.people, self.labels))
        stored = [*people, *(row for row in labels if row.get("person"))]
        return [
            next((row.get("person", "") for row in stored if self.is_about(row, entry)), self.results.name_of(entry))
            for entry in self.results.entries
        ]

    def namesake(self, entry: Entry, name: str) -> Entry | None:
        """Another face or voice that has this name."""
        for other, taken in zip(self.results.entries, self.names(), strict=True):
            if name and person_key(taken) == person_key(name) and who(other)[:2] != who(entry)[:2]:
                return other
        return None

    def is_name_of_stranger(self, entry: Entry, name: str) -> bool:
        """Whether it is stored for a face that these results leave out, and that is on screen with this one."""
        face = self._faces.get(entry["track"])
        rows = (row for file in (self.people, self.labels) for row in read_rows(file) if self.is_here(row))
        places = [
            place for row in rows if person_key(row.get("person", "")) == person_key(name) for place in _places(row)
        ]
        return bool(name and face) and any(
            face and np.isclose(face.time_s, place.time_s, rtol=0, atol=0.1).any() and not track_at([face], place)
            for place in places
        )

    def are_apart(self, entry: Entry, other: Entry) -> bool:
        """Faces that are on screen together are two people."""
        faces = [self._faces.get(one["track"]) for one in (entry, other)]
        return not (faces[0] and faces[1] and len(np.intersect1d(faces[0].time_s, faces[1].time_s)))


def pin_labels(workspace: Workspace, results: str | Path) -> None:
    """`Roster.pin`, where the results and the labels can be read."""
    with suppress(*EXPECTED), reading(str(results)):
        Roster(Results(workspace, results)).pin()


def _places(row: Cells) -> tuple[FacePlace, ...]:
    try:
        return parse_places(row.get("face_at", ""))
    except ValueError:
        return ()


def _numbers(cell: str) -> set[int]:
    return {int(part) for part in cell.replace(" ", "").split("+") if part.isdecimal()}
