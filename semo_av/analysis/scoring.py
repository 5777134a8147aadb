"""The interpreting stage: every source of evidence reads one person."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from semo_av.analysis.face_evidence import FaceReading
from semo_av.analysis.method import Method
from semo_av.analysis.voice_evidence import VoiceReading
from semo_av.arrays import BoolArray, FloatArray
from semo_av.baseline.personal import Baseline
from semo_av.emotions import NEUTRAL
from semo_av.fusion import Evidence, Judgement, Modality, time_shares
from semo_av.people.person import Person
from semo_av.rules.ruleset import RULE_SOURCES, VOICE_CUES
from semo_av.rules.scoring import Readings, Scorecard

CONDITIONS: tuple[Modality, ...] = ("both", "voice", "face")
_TICKS_AT_ONCE = 6000
_TICKS_FOR_THE_PRIOR = 1000


class Moments(NamedTuple):
    scores: dict[Modality, FloatArray]
    """Shape (ticks, emotions)."""
    well_founded: BoolArray


@dataclass(frozen=True)
class Scoring:
    """Files, live sessions, evaluation and the studio all come through here."""

    person: Person
    baseline: Baseline
    method: Method

    @cached_property
    def face(self) -> FaceReading | None:
        track = self.person.face
        return FaceReading(track, self.person, self.baseline, self.method.rules) if track else None

    @cached_property
    def voice(self) -> VoiceReading | None:
        return VoiceReading(self.person.voice, self.baseline, self.method.rules) if self.person.voice else None

    @cached_property
    def evidence(self) -> tuple[Evidence, ...]:
        cards = self.method.cards
        found = (self.rule_evidence(source, cards[source]) for source in RULE_SOURCES if cards[source].terms)
        return (*filter(None, found), *self._model_evidence())

    def judge(self, start_s: FloatArray, end_s: FloatArray, *, at_peak: bool | BoolArray = False) -> Judgement:
        """Each span's evidence, pooled."""
        parts = tuple(evidence.over(start_s, end_s, at_peak=at_peak) for evidence in self.evidence)
        return self.method.judgement(len(start_s), parts, self._prior_shares)

    def verdict(self) -> Judgement:
        """All of it as one act, with strong expressions counting most."""
        return self.judge(np.array([self.person.start_s]), np.array([self.person.end_s]), at_peak=True)

    @property
    def is_long(self) -> bool:
        """Whether it is too long to be one act."""
        person = self.person
        return person.timed and person.end_s - person.start_s > self.method.rules.settings["longest_act_s"]

    @cached_property
    def moments(self) -> Moments:
        """Each row of the timeline judged by itself."""
        tick_s, pieces = self.person.tick_s, []
        for time_s in np.array_split(tick_s, len(tick_s) // _TICKS_AT_ONCE + 1):
            judged = self.method.judgement(len(time_s), [one.at(time_s) for one in self.evidence], self._prior_shares)
            pieces.append([*map(judged.scores, CONDITIONS), judged.well_founded(self.method.rules.settings)])
        *scores, well_founded = map(np.concatenate, zip(*pieces, strict=True))
        return Moments(dict(zip(CONDITIONS, scores, strict=True)), well_founded)

    @cached_property
    def _prior_shares(self) -> FloatArray:
        """An emotion that fills much of a long trial is not rare there. No other trial has a say in that."""
        method, settings = self.method, self.method.rules.settings
        if method.prior == "balanced" or not self.is_long:
            return method.prior_shares
        time_s = self.person.tick_s[:: len(self.person.tick_s) // _TICKS_FOR_THE_PRIOR + 1]
        scores = method.judgement(len(time_s), [one.at(time_s) for one in self.evidence]).scores()
        beyond = (time_shares(scores, np.ones(len(time_s))) - settings["prior_moves_from"]).clip(0)
        shares = method.prior_shares + settings["prior_pull"] * beyond * (np.array(method.emotions) != NEUTRAL)
        return shares / shares.sum()

    def rule_evidence(self, source: str, card: Scorecard) -> Evidence | None:
        """The truth of a card's conditions, over the rows that this source of rules reads."""
        if source == "hybrid_rules":
            return self._hybrid_evidence(card)
        modality: Modality = "face" if source == "face_rules" else "voice"
        rows = self.face if modality == "face" else self.voice
        if rows is None:
            return None
        truths = rows.readings.truths(card.conditions, len(rows.start_s))
        reliability = rows.reliability * (self._posed_factor if modality == "face" else 1)
        return Evidence(source, modality, rows.start_s, rows.end_s, truths, card, reliability, rows.emphasis)

    @property
    def _posed_factor(self) -> float:
        posed = not self.person.timed and self.baseline.face_kind == "given"
        beside_model = any(model.modality == "face" for model in self.method.models)
        return self.method.rules.settings["posed_rules_factor"] if posed and beside_model else 1

    def _hybrid_evidence(self, card: Scorecard) -> Evidence | None:
        """A row for each frame inside an utterance, with that utterance's cues."""
        face, voice, rules = self.face, self.voice, self.method.rules
        if face is None or voice is None:
            return None
        utterances = self.person.utterance_at(face.start_s)
        frames = np.flatnonzero(utterances >= 0)
        if not len(frames):
            return None

        def either(name: str) -> FloatArray:
            heard = rules.units[name].reads == {"voice"} if name in rules.units else name in VOICE_CUES
            return voice.readings[name][utterances[frames]] if heard else face.readings[name][frames]

        mixed = {key for key, unit in rules.units.items() if len(unit.reads) > 1}
        truths = Readings(rules, either, derives=mixed).truths(card.conditions, len(frames))
        reliability = face.reliability[frames] * voice.reliability[utterances[frames]]
        spans = face.start_s[frames], face.end_s[frames]
        return Evidence("hybrid_rules", "both", *spans, truths, card, reliability, face.emphasis[frames])

    def _model_evidence(self) -> Iterator[Evidence]:
        for model in self.method.models:
            if rows := self.face if model.modality == "face" else self.voice:
                scores, card = model.score(self.person, self.baseline), self.method.cards[model.name]
                if isinstance(rows, FaceReading):
                    scores[rows.speaking] = model.while_speaking(scores[rows.speaking])
                scores = scores.reshape(len(scores), -1)
                # A model marks a row that it cannot judge with NaN.
                reliability = np.where(np.isnan(scores).any(axis=1), 0, rows.reliability)
                spans = rows.start_s, rows.end_s
                yield Evidence(
                    model.name, model.modality, *spans, np.nan_to_num(scores), card, reliability, rows.emphasis
                )
