"""A voice's utterances as cues that rules can read."""

from semo_av.baseline.personal import Baseline
from semo_av.rules.ruleset import RAW, RuleSet
from semo_av.rules.scoring import Readings
from semo_av.voice.catalog import CUE_NAMES
from semo_av.voice.extractors import VOICE_CUES
from semo_av.voice.measures import VoiceMeasures


class VoiceReading:
    """A row for each utterance."""

    emphasis = 1.0

    def __init__(self, voice: VoiceMeasures, baseline: Baseline, rules: RuleSet) -> None:
        self.start_s, self.end_s = voice.start_s, voice.end_s
        self.raw = dict(zip(CUE_NAMES, voice.cues.T, strict=True))
        self.relative = baseline.relative_voice(voice.cues)
        # Rules read a cue in the meaning that it had when their norms were made.
        norms = baseline.voice_norms
        raw = self.raw | dict(zip(norms.names, voice.cues[:, norms.positions(VOICE_CUES)].T, strict=True))
        cues = self.relative | {RAW + name: values for name, values in raw.items()}
        self.readings = Readings(rules, cues.__getitem__)
        self.reliability = self.readings.reliability("voice")
