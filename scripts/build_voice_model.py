"""Rebuild the shipped voice model, semo_av/baseline/voice_norms.json and rules/default/voice.yaml.

Run ``python -m scripts.build_voice_model DATA`` in the repository's root.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from scripts.corpus_listings import ROOT
from scripts.voice_corpora import CORPORA, RECORDED, RESAVED, SIMULATED, Take, measure_takes
from semo_av.analysis.method import load_method
from semo_av.analysis.voice_evidence import VoiceReading
from semo_av.arrays import FloatArray
from semo_av.baseline.norms import Norms
from semo_av.formats.storage import write_text
from semo_av.models.neural.stored import SHIPPED
from semo_av.models.voice_classifier import VoiceClassifier
from semo_av.models.voice_training import fit_voice_norms, train_voice_classifier
from semo_av.people.person import Person
from semo_av.rules.fitting import candidates, fit_rules
from semo_av.rules.ruleset import RuleSet
from semo_av.rules.writing import item_keys, to_yaml
from semo_av.sources.registry import save_sources
from semo_av.sources.source import Need
from semo_av.sources.voice_model import VoiceModelSource
from semo_av.voice.extractors import VOICE_CUES, VOICE_FEATURES
from semo_av.voice.measures import VoiceMeasures

_SIMULATED_WEIGHT = 0.3
"""Enough to steady the model in noise and rooms. More costs accuracy on clean sound."""
_HEADING = """\
# Voice rules. Each cue is high or low for the person's neutral voice, and its weight is what it then adds to the
# emotion's log score. scripts/build_voice_model.py writes this file. It fits the weights on EmoDB (Burkhardt et al.
# 2005, CC0), CREMA-D (Cao et al. 2014, ODbL) and BanglaSER (Das et al. 2022, CC BY 4.0).

"""


def _each_utterance(takes: Sequence[Take], field: str) -> list[str]:
    return [getattr(take, field) for take in takes for _ in take.voice.start_s]


def fit_model(takes: Sequence[Take]) -> VoiceClassifier:
    copies, takes = _copies(takes), examples(takes)
    labels = (_each_utterance(takes, field) for field in ("emotion", "person", "recording", "corpus"))
    features = np.vstack([take.voice.features for take in takes])
    setups = _each_utterance(takes, "setup")
    weights = np.where(np.array(setups) == SIMULATED, _SIMULATED_WEIGHT, 1.0)
    return train_voice_classifier(features, *labels, setups=setups, weights=weights, copies=copies)


def examples(takes: Sequence[Take]) -> list[Take]:
    """A resaved copy is no further example of its emotion."""
    return [take for take in takes if take.setup != RESAVED]


def _copies(takes: Sequence[Take]) -> tuple[FloatArray, FloatArray] | None:
    """The features of each recording's longest utterance, as recorded and as resaved."""
    recorded = {(take.corpus, take.recording): take.voice for take in takes if take.setup == RECORDED}
    resaved = {(take.corpus, take.recording): take.voice for take in takes if take.setup == RESAVED}
    # Where the pauses fall otherwise, the two would not be the same speech.
    alike = [key for key, voice in resaved.items() if key in recorded and len(voice.end_s) == len(recorded[key].end_s)]
    if not alike:
        return None
    before, after = (np.vstack([_longest(side[key]).features for key in alike]) for side in (recorded, resaved))
    return before, after


def as_source(classifier: VoiceClassifier) -> VoiceModelSource:
    return VoiceModelSource(classifier, (Need.of(VOICE_FEATURES),))


def fit_norms(takes: Sequence[Take]) -> Norms:
    takes = examples(takes)
    cues = np.vstack([take.voice.cues for take in takes])
    return fit_voice_norms(cues, _each_utterance(takes, "emotion"), _each_utterance(takes, "speaker"))


def fit_weights(takes: Sequence[Take], norms: Norms) -> RuleSet:
    """The cues are read against each speaker's adapted baseline, with the longest utterance standing for a take."""
    method = replace(load_method("thesis", "none"), voice_norms=norms)
    rules = method.rules
    # Loudness stands for effort. Formants say more of the words than of the emotion, apart from the first.
    cues = [name for name in norms.names if name not in ("effort", "f2", "f3")]
    conditions = [found for found in candidates(rules, "voice_rules", cues) if found.term in ("high", "low")]
    by_speaker = defaultdict(list)
    for take in examples(takes):
        by_speaker[take.speaker].append(take)
    truths, labels = [], []
    for own in by_speaker.values():
        voice = VoiceMeasures.concatenate([_longest(take.voice) for take in own])
        baseline = method.baseline(own=[Person(0, 0, np.empty(0), np.empty(0), None, voice)])
        truths.append(VoiceReading(voice, baseline, rules).readings.truths(conditions, len(own)))
        labels += [take.emotion for take in own]
    return fit_rules(rules, "voice_rules", conditions, np.vstack(truths), labels, most_conditions=6, penalty=30)


def _longest(voice: VoiceMeasures) -> VoiceMeasures:
    return voice.select(np.arange(len(voice.start_s)) == np.argmax(voice.end_s - voice.start_s))


def build(takes: Sequence[Take]) -> None:
    save_sources([as_source(fit_model(takes))], SHIPPED / "voice")
    norms = fit_norms(takes)
    norms.save(ROOT / "semo_av" / "baseline" / "voice_norms.json", VOICE_CUES)
    rules = fit_weights(takes, norms)
    fitted = [item_keys(rule, rules) for rule in rules.rules if rule.source == "voice_rules"]
    write_text(ROOT / "rules" / "default" / "voice.yaml", _HEADING + to_yaml({"remove": "voice-*", "rules": fitted}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"the folder that holds {', '.join(CORPORA)}")
    data = parser.parse_args().data
    build([take for corpus in CORPORA for take in measure_takes(data, corpus)])
