"""Who took which turn in a recording, and how each pair of people responds to one another."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from semo_av.analysis.columns import affect, judged_columns
from semo_av.analysis.synchrony import STEP_S, Synchrony, fluctuation, lagged_synchrony, reply_synchrony
from semo_av.analysis.tables import Table
from semo_av.analysis.timeline import smoothed_probabilities
from semo_av.analysis.turns import SpeakingTurn, find_turns, shared_s, stretches
from semo_av.arrays import FloatArray
from semo_av.people.person import row_at

if TYPE_CHECKING:
    from semo_av.analysis.case_result import CaseResult

SCALES = ("valence", "arousal")
SIGNALS = ("smile", *SCALES)
_LEAST_SPREAD = {"smile": 0.02, "valence": 0.002, "arousal": 0.002}
"""A signal with a smaller standard deviation never moved, so it has no timing."""


@dataclass(frozen=True)
class Partner:
    """What one person brings to a conversation."""

    result: "CaseResult"
    speech: FloatArray
    turns: list[SpeakingTurn]
    judged: Table
    """The verdict on each turn, with the voice's own ``voice_valence`` and ``voice_arousal``."""
    seen: np.ndarray
    signals: dict[str, FloatArray]

    @property
    def names(self) -> dict[str, Any]:
        case = self.result.case
        return {"person": case.name or None, "track": case.track or np.nan, "speaker": case.speaker or np.nan}


@dataclass(frozen=True)
class Pair:
    results: tuple["CaseResult", "CaseResult"]
    row: dict[str, Any]
    synchrony: dict[str, Synchrony | None]
    """For each of `SIGNALS`."""


@dataclass(frozen=True)
class Conversations:
    """A conversation is two or more people over the same range of one recording."""

    turns: Table | None
    pairs: list[Pair]

    @classmethod
    def of(cls, results: Sequence["CaseResult"]) -> "Conversations":
        ranges: dict[tuple[float, float], dict[tuple[int, ...], CaseResult]] = {}
        for result in (result for result in results if result.case.person.timed):
            person = result.case.person
            ranges.setdefault((person.start_s, person.end_s), {}).setdefault(result.case.who, result)
        turns: list[dict[str, Any]] = []
        pairs: list[Pair] = []
        for people in (list(people.values()) for people in ranges.values() if len(people) > 1):
            speech = [stretches(result.case.turns_s) for result in people]
            found = find_turns(speech)
            partners = [
                _partner(result, own, [turn for turn in found if turn.who == who])
                for who, (result, own) in enumerate(zip(people, speech, strict=True))
            ]
            turns += _turn_rows(partners, found)
            pairs += filter(None, (_pair(partners, *two) for two in itertools.combinations(range(len(people)), 2)))
        return cls(_table(turns), pairs)

    def table(self, name: str) -> Table | None:
        """``turns`` or ``pairs``; `None` where it has no rows."""
        return self.turns if name == "turns" else _table([pair.row for pair in self.pairs])


def _partner(result: "CaseResult", speech: FloatArray, turns: list[SpeakingTurn]) -> Partner:
    scoring, method, person = result.scoring, result.scoring.method, result.case.person
    start_s, end_s = np.reshape([(turn.start_s, turn.end_s) for turn in turns], (-1, 2)).T
    judgement = scoring.judge(start_s, end_s)
    voice = judgement.probabilities("voice")
    judged = judged_columns(scoring, judgement)
    judged |= {f"voice_{scale}": affect(method.rules, method.emotions, voice, scale) for scale in SCALES}
    time_s = np.arange(person.start_s, person.end_s, STEP_S)
    seen, signals = np.zeros(len(time_s), bool), {}
    if face := scoring.face:
        # The face alone: a fused score changes whenever its voice starts or stops.
        probabilities = smoothed_probabilities(scoring, "face")[person.frame_ticks]
        raw = {scale: affect(method.rules, method.emotions, probabilities, scale) for scale in SCALES}
        raw["smile"] = face.facs.intensities["AU12"]
        frames = row_at(face.start_s, face.end_s, time_s + STEP_S / 10)
        seen = frames >= 0
        speaking = row_at(speech[:, 0], speech[:, 1], time_s) >= 0 if person.heard else face.speaking[frames] * seen
        for name, values in raw.items():
            left = fluctuation(np.where(seen, values[frames], np.nan), speaking.astype(float))
            if np.isfinite(left).any() and np.nanstd(left) >= _LEAST_SPREAD[name]:
                signals[name] = left
    result.release()
    return Partner(result, speech, turns, judged, seen, signals)


def _turn_rows(partners: Sequence[Partner], turns: Sequence[SpeakingTurn]) -> Iterator[dict[str, Any]]:
    others = [
        stretches(np.vstack([other.speech for other in partners if other is not partner])) for partner in partners
    ]
    counts = [itertools.count() for _ in partners]
    for number, turn in enumerate(turns, 1):
        partner, index = partners[turn.who], next(counts[turn.who])
        yield {
            "path": partner.result.case.trial.name,
            **partner.names,
            "turn": number,
            "start_s": turn.start_s,
            "end_s": turn.end_s,
            "interjection": int(turn.is_interjection),
            "speech_s": turn.speech_s,
            "pauses": len(turn.spans) - 1,
            "pause_s": turn.end_s - turn.start_s - turn.speech_s,
            "gap_s": turn.gap_s,
            "overlap_s": shared_s(np.array(turn.spans), others[turn.who]).sum(),
            **{name: partner.judged[name][index] for name in ("emotion", "confidence", "certain", *SCALES)},
            "row": partner.result.case.trial.row,
        }


def _pair(partners: Sequence[Partner], first: int, second: int) -> Pair | None:
    """`None` for two people who are never seen together, unless both speak or there is nobody else."""
    a, b = partners[first], partners[second]
    if partners[2:] and not ((a.seen & b.seen).any() or (a.turns and b.turns)):
        return None
    case = a.result.case
    row = {"path": case.trial.name} | {f"{name}_a": value for name, value in a.names.items()}
    row |= {f"{name}_b": value for name, value in b.names.items()}
    row |= {"start_s": case.person.start_s, "end_s": case.person.end_s, "together_s": (a.seen & b.seen).sum() * STEP_S}
    both_s = sum(turn.speech_s for turn in (*a.turns, *b.turns))
    for side, one, other in (("a", a, second), ("b", b, first)):
        gaps_s = [turn.gap_s for turn in one.turns if turn.replies_to == other]
        row[f"speaking_share_{side}"] = sum(turn.speech_s for turn in one.turns) / both_s if both_s else np.nan
        row[f"replies_{side}"] = len(gaps_s) if both_s else np.nan
        row[f"response_gap_{side}_s"] = np.median(gaps_s) if gaps_s else np.nan
    row["overlap_s"] = shared_s(a.speech, b.speech).sum() if both_s else np.nan
    synchrony = {
        name: lagged_synchrony(a.signals[name], b.signals[name]) if name in a.signals and name in b.signals else None
        for name in SIGNALS
    }
    for name, found in synchrony.items():
        row |= _columns(
            name, found, {"r": "peak", "lag_s": "peak_lag_s", "r0": "at_once", "chance": "chance", "p": "p"}
        )
    for name in (f"voice_{scale}" for scale in SCALES):
        row |= _columns(name, reply_synchrony(*_exchanges(a, b, name)), {"r": "peak", "chance": "chance", "p": "p"})
    return Pair((a.result, b.result), row | {"row": case.trial.row}, synchrony)


def _columns(signal: str, found: Synchrony | None, attributes: dict[str, str]) -> dict[str, float]:
    return {f"{signal}_{column}": getattr(found, name) if found else np.nan for column, name in attributes.items()}


def _exchanges(a: Partner, b: Partner, column: str) -> FloatArray:
    """Shape (2, exchanges): each one's value, wherever a turn of one answers a turn of the other."""
    turns = [(turn, value) for one in (a, b) for turn, value in zip(one.turns, one.judged[column], strict=True)]
    held = sorted((pair for pair in turns if not pair[0].is_interjection), key=lambda pair: pair[0].start_s)
    values = [
        (before, value) if turn.who > asked.who else (value, before)
        for (asked, before), (turn, value) in itertools.pairwise(held)
        if turn.replies_to == asked.who
    ]
    return np.reshape(values, (-1, 2)).T


def _table(rows: Sequence[dict[str, Any]]) -> Table | None:
    columns = {name: [row[name] for row in rows] for name in (rows[0] if rows else ())}
    return {
        name: np.array(values, object if values[0] is None or isinstance(values[0], str) else None)
        for name, values in columns.items()
    } or None
