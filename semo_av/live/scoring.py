"""The interpreting stage on a session's last seconds. Its results are plain data, ready to be JSON."""

from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from semo_av.analysis.action_units import PRESENT
from semo_av.analysis.method import Method
from semo_av.analysis.reasons import PRIOR, explain, headline
from semo_av.analysis.scoring import Scoring
from semo_av.baseline.calibration import Calibration
from semo_av.fusion import Judgement, Modality, Pooled
from semo_av.live.recent import Recent
from semo_av.people.speech import OFF_CAMERA, read_lips
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.measures import VoiceMeasures

Event: TypeAlias = dict[str, Any]

VOICE_HELD_S = 2.0
"""An utterance is known only when it is over, so it has its say in the fused score for this long afterwards."""
_CONTEXT_S = 2.0
"""Telling a blink or a syllable from an expression takes the frames before it."""
_FRAME_S = 1 / 30
_ACTIVE = 0.1
_MOST_REASONS = 7
_CONTOUR_STEP = 2


class Scorer:
    def __init__(self, method: Method, recent: Recent, saved: Calibration | None, calibration_s: float) -> None:
        self.method, self.calibration_s = method, calibration_s
        self.baseline = method.baseline(saved)
        self.log_prior = method.judgement(0, ()).log_prior
        """A long trial's prior moves toward what the person shows. This is that of the session so far."""
        self._recent = recent
        self._last_said: tuple[float, tuple[Pooled, ...]] = (-np.inf, ())

    def calibrate(self) -> Event:
        """Take the calibration's range as neutral. What it lacks, face or voice, is measured against the population."""
        if self.calibration_s:
            neutral = self._recent.person(0, self.calibration_s).within(0, self.calibration_s)
            self.baseline = replace(self.baseline, given=Calibration.of(neutral, same_recording=True))
        return {"type": "baseline", "face": self.baseline.face_kind, "voice": self.baseline.voice_kind}

    def frame(self, time_s: float) -> Event:
        """The scores as of the newest frame, over the rule set's smoothing time."""
        end_s, rules = time_s + _FRAME_S, self.method.rules
        scoring = Scoring(self._recent.person(time_s - _CONTEXT_S, end_s, heard=False), self.baseline, self.method)
        start_s = min(max(end_s - rules.settings["smoothing_s"], self.calibration_s), time_s)
        judgement = scoring.judge(np.array([start_s]), np.array([end_s]))
        said_s, said = self._last_said
        if time_s < said_s + VOICE_HELD_S:
            judgement = replace(judgement, parts=judgement.parts + said)
        face = scoring.face if scoring.face and scoring.face.start_s[-1] == time_s else None
        shown = {
            unit.name: face.readings[key][-1] for key, unit in rules.face_units.items() if face and unit.keys.expressive
        }
        units = {name: round(float(value), 2) for name, value in shown.items() if value >= _ACTIVE}
        intensities = face.facs.intensities if face else {}
        facs = {key: round(float(values[-1]), 1) for key, values in intensities.items() if values[-1] >= PRESENT}
        return _verdicts(replace(judgement, log_prior=self.log_prior), self.method) | {"units": units, "facs": facs}

    def is_participants(self, voice: VoiceMeasures) -> bool:
        """Whether the participant's lips moved with an utterance, or were out of sight or covered."""
        person = self._recent.person(voice.start_s[0] - _CONTEXT_S, voice.end_s[0] + _CONTEXT_S, heard=False)
        if person.face is None:
            return True
        lips = read_lips([person.face], voice, person.tick_s)
        return bool(lips.claim[0] != OFF_CAMERA or not lips.seen[0, 0])

    def utterance(self, voice: VoiceMeasures, *, own: bool) -> Event:
        """An utterance's scores, with the face as it was meanwhile. Someone else's is never fused with that face."""
        person = self._recent.person(voice.start_s[0] - _CONTEXT_S, voice.end_s[0] + _CONTEXT_S)
        person = replace(person, voice=voice, face=person.face if own else None)
        judgement = Scoring(person, self.baseline, self.method).judge(voice.start_s, voice.end_s)
        if own:
            self._last_said = voice.end_s[0], tuple(part for part in judgement.parts if part.modality != "face")
        return _verdicts(replace(judgement, log_prior=self.log_prior), self.method)


def pitch_of(voice: VoiceMeasures) -> Event:
    def hertz(semitones: Any) -> float | None:
        return round(100 * 2 ** (float(semitones) / 12), 1) if np.isfinite(semitones) else None

    contour = zip(voice.contour_time_s[::_CONTOUR_STEP].round(3).tolist(), voice.pitch_st[::_CONTOUR_STEP], strict=True)
    return {
        "pitch_hz": hertz(voice.cues[0, CUE_NAMES.index("pitch_level")]),
        "contour": [[time_s, hertz(pitch_st)] for time_s, pitch_st in contour],
    }


def _verdicts(judgement: Judgement, method: Method) -> Event:
    [reasons] = explain(judgement)
    conditions = [reason for reason in reasons if reason.strength is not None or reason.rule in ("", PRIOR)]
    strongest = sorted(conditions, key=lambda reason: -abs(reason.contribution))[:_MOST_REASONS]
    fused = _verdict(judgement, "both")
    return {
        "fused": fused and fused | {"certain": bool(judgement.certain(method.rules.settings)[0])},
        "face": _verdict(judgement, "face"),
        "voice": _verdict(judgement, "voice"),
        "why": headline(reasons),
        "reasons": [
            {"source": reason.source, "text": reason.text, "contribution": round(reason.contribution, 2)}
            for reason in strongest
        ],
    }


def _verdict(judgement: Judgement, modality: Modality) -> Event | None:
    [probabilities] = judgement.probabilities(modality)
    if np.isnan(probabilities[0]):
        return None
    return {
        "emotion": judgement.emotions[probabilities.argmax()],
        "confidence": round(float(probabilities.max()), 3),
        "p": dict(zip(judgement.emotions, probabilities.round(3).tolist(), strict=True)),
    }
