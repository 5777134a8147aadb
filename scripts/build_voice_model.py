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
from scripts.voice_corpora import CORPORA, CORPUS_WEIGHTS, ORDINARY, RECORDED, RESAVED, Take, training_takes
from semo_av.analysis.method import load_method
from semo_av.analysis.voice_evidence import VoiceReading
from semo_av.arrays import FloatArray
from semo_av.baseline.norms import Norms
from semo_av.formats.storage import write_text
from semo_av.models.discriminants import Examples
from semo_av.models.neural.stored import SHIPPED
from semo_av.models.voice_classifier import VOICED_S, VoiceClassifier
from semo_av.models.voice_training import fit_voice_norms, train_voice_classifier
from semo_av.people.person import Person
from semo_av.rules.fitting import candidates, fit_rules
from semo_av.rules.ruleset import RuleSet
from semo_av.rules.writing import item_keys, to_yaml
from semo_av.sources.registry import save_sources
from semo_av.sources.source import Need
from semo_av.sources.voice_model import VoiceModelSource
from semo_av.voice.extractors import VOICE_CUES, VOICE_FEATURES
from semo_av.voice.features import MODEL_FEATURES
from semo_av.voice.measures import VoiceMeasures

_SETUP_WEIGHTS = {
    RECORDED: 1.0,
    "room": 0.5,
    "other room": 0.5,
    "pieces": 0.3,
    "joined": 0.3,
    "talker": 0.2,
    "child": 0.2,
}
_ORDINARY_IN_NETWORK = 0.15
"""Given more, the network calls any clean recording neutral."""
_STRANGER_SHARPNESS, _KNOWN_SHARPNESS, _NETWORK_SHARPNESS = 0.38, 0.52, 0.75
"""The factors on the mixtures' and the network's scores, with which their sum is calibrated on unseen actors."""
_HEADING = """\
# Voice rules. Each cue is high or low for the person's neutral voice, and its weight is what it then adds to the
# emotion's log score. scripts/build_voice_model.py writes this file. It fits the weights on EmoDB (Burkhardt et al.
# 2005, CC0), CREMA-D (Cao et al. 2014, ODbL), BanglaSER (Das et al. 2022, CC BY 4.0) and, as neutral speech,
# LibriSpeech (Panayotov et al. 2015, CC BY 4.0).

"""


def _each_utterance(takes: Sequence[Take], field: str) -> list[str]:
    return [getattr(take, field) for take in takes for _ in take.voice.start_s]


def fit_model(takes: Sequence[Take]) -> VoiceClassifier:
    """The mixtures alone, on whatever features the takes have."""
    copies, takes = _copies(takes), examples(takes)
    emotions, people, corpora = (_each_utterance(takes, field) for field in ("emotion", "person", "corpus"))
    features, setups = np.vstack([take.voice.features for take in takes]), _each_utterance(takes, "microphone")
    weights, each_its_own = _weights(takes), range(len(features))
    return train_voice_classifier(
        features, emotions, people, each_its_own, corpora, setups=setups, weights=weights, copies=copies
    )


def fit_source(takes: Sequence[Take]) -> VoiceModelSource:
    """The shipped recipe: the mixtures, and a network beside them."""
    from scripts.voice_network_training import train_network

    takes = [
        replace(one, voice=replace(one.voice, features=one.voice.features[:, : len(MODEL_FEATURES)])) for one in takes
    ]
    model, copies, takes = fit_model(takes), _copies(takes), examples(takes)
    before, after = map(model.projection.standardise, copies)
    corpora, emotion, speaker = (np.array(_each_utterance(takes, name)) for name in ("corpus", "emotion", "speaker"))
    emotion, speaker = np.searchsorted(model.emotions, emotion), np.unique(speaker, return_inverse=True)[1]
    log_shares = np.zeros((len(emotion), len(model.emotions)), np.float32)
    for rows in (corpora == corpus for corpus in set(corpora) - {ORDINARY}):
        counts = np.bincount(emotion[rows], minlength=len(model.emotions))
        log_shares[rows] = np.log(counts / counts.mean() + 0.01)
    x = model.projection.standardise(np.vstack([take.voice.features for take in takes]))
    weight = _weights(takes) * np.where(corpora == ORDINARY, _ORDINARY_IN_NETWORK, 1)
    network = train_network(
        Examples(x, emotion, speaker, speaker, weight), after - before, log_shares, _NETWORK_SHARPNESS
    )
    stranger = replace(model.stranger, sharpness=_STRANGER_SHARPNESS * model.stranger.sharpness)
    known = replace(model.known, sharpness=_KNOWN_SHARPNESS * model.known.sharpness)
    model = replace(model, stranger=stranger, known=known, network=network)
    return VoiceModelSource(model, (Need.of(VOICE_FEATURES, MODEL_FEATURES),))


def _weights(takes: Sequence[Take]) -> FloatArray:
    """For each utterance. An acted take counts once, and each second or more of ordinary speech as much."""
    weights = []
    for take in takes:
        voiced_s = take.voice.features[:, VOICED_S]
        worth = voiced_s.clip(max=1) if take.corpus == ORDINARY else voiced_s / voiced_s.sum()
        weights.append(worth * _SETUP_WEIGHTS[take.setup] * CORPUS_WEIGHTS.get(take.corpus, 1))
    return np.concatenate(weights)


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


def fit_norms(takes: Sequence[Take]) -> Norms:
    takes = [take for take in takes if take.setup == RECORDED]
    cues = np.vstack([take.voice.cues for take in takes])
    return fit_voice_norms(cues, _each_utterance(takes, "emotion"), _each_utterance(takes, "speaker"))


def fit_weights(takes: Sequence[Take], norms: Norms) -> RuleSet:
    """The cues are read against each speaker's adapted baseline. An acted take's longest utterance stands for it."""
    method = replace(load_method("thesis", "none"), voice_norms=norms)
    rules = method.rules
    # Loudness stands for effort. Formants say more of the words than of the emotion, apart from the first. Baselines
    # saved by early releases lack Praat's jitter and shimmer.
    cues = [name for name in norms.names if name not in ("effort", "f2", "f3", "jitter", "shimmer")]
    conditions = [found for found in candidates(rules, "voice_rules", cues) if found.term in ("high", "low")]
    by_speaker = defaultdict(list)
    for take in takes:
        if take.setup == RECORDED:
            by_speaker[take.speaker].append(take)
    truths, labels = [], []
    for own in by_speaker.values():
        voices = [take.voice if take.corpus == ORDINARY else _longest(take.voice) for take in own]
        voice = VoiceMeasures.concatenate(voices)
        baseline = method.baseline(own=[Person(0, 0, np.empty(0), np.empty(0), None, voice)])
        truths.append(VoiceReading(voice, baseline, rules).readings.truths(conditions, len(voice.start_s)))
        labels += [take.emotion for take, kept in zip(own, voices, strict=True) for _ in kept.start_s]
    return fit_rules(rules, "voice_rules", conditions, np.vstack(truths), labels, most_conditions=6, penalty=30)


def _longest(voice: VoiceMeasures) -> VoiceMeasures:
    return voice.select(np.arange(len(voice.start_s)) == np.argmax(voice.end_s - voice.start_s))


def build(takes: Sequence[Take]) -> None:
    save_sources([fit_source(takes)], SHIPPED / "voice")
    norms = fit_norms(takes)
    norms.save(ROOT / "semo_av" / "baseline" / "voice_norms.json", VOICE_CUES)
    rules = fit_weights(takes, norms)
    fitted = [item_keys(rule, rules) for rule in rules.rules if rule.source == "voice_rules"]
    write_text(ROOT / "rules" / "default" / "voice.yaml", _HEADING + to_yaml({"remove": "voice-*", "rules": fitted}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"the folder that holds {', '.join(CORPORA)} and {ORDINARY}")
    build(training_takes(parser.parse_args().data))
