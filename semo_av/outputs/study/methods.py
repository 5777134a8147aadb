"""What was done in a run, in the words of a paper's methods section."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from semo_av.analysis.method import Method
from semo_av.analysis.tables import Table
from semo_av.outputs.record import versions
from semo_av.outputs.wording import BASELINES, PRIORS, counted, listed


def methods_text(summary: Table, method: Method, settings: Mapping[str, Any]) -> str:
    """Up to the averaging, which the page describes as the reader leaves rows out."""
    scored = {name: values[summary["status"] == "ok"] for name, values in summary.items()}
    sides = [side for side in ("voice", "face") if any(scored[f"{side}_baseline"])]
    length_s = (scored["end_s"] - scored["start_s"]).round(1)
    timed = length_s.any()  # Pictures have no length.
    sentences = [_material(summary), *_scoring(method, settings, sides, timed=timed)]
    sentences += [_baselines(side, scored[f"{side}_baseline"]) for side in sides]
    if timed:
        median_s, coverage = np.median(length_s[length_s > 0]), np.median(scored["coverage"])
        sentences.append(f"The median trial lasted {median_s:.1f} s, and the median coverage was {coverage:.0%}.")
    if unsure := int((scored["certain"] == 0).sum()):
        sentences.append(f"Of {counted(len(scored['row']), 'verdict')}, semo-av marked {unsure:,} as uncertain.")
    sentences.append(
        "Valence and arousal were derived from the emotions' probabilities, not measured separately. "
        "All are measures of expression, not of felt emotion."
    )
    return " ".join(sentences)


def _material(summary: Table) -> str:
    trials, files = len(set(summary["row"].tolist())), len(set(summary["path"]))
    people = len(set(filter(None, summary["person"])))
    text = f"Emotional expression was scored with semo-av {versions()['semo-av']} in {counted(trials, 'trial')} from "
    text += counted(files, "recording") + (f" of {counted(people, 'person', 'people')}" if people else "") + "."
    unscored = trials - len(set(summary["row"][summary["status"] == "ok"].tolist()))
    return text + (f" {counted(unscored, 'trial')} could not be read or held no evidence." if unscored else "")


def _scoring(method: Method, settings: Mapping[str, Any], sides: list[str], *, timed: bool) -> Iterable[str]:
    if "voice" in sides:
        praat = versions()["praat-parselmouth"]
        yield f"Speech was cut into utterances, whose pitch and voice quality Praat measured (Parselmouth {praat})."
    if "face" in sides:
        rate = f"at {settings['fps']:g} frames a second" if settings.get("fps") else "in every frame"
        yield f"Faces were measured with MediaPipe's face mesh{f', for video {rate}' if timed else ''}."
        yield "FACS action units were estimated from these measures, with intensities not calibrated against coders."
    unused = {source.name for source in method.models if source.modality not in sides}
    used = {name: digest for name, digest in method.fingerprints.items() if name not in unused}
    hashes = ", ".join(f"{name.replace('_', ' ')} {digest[:8]}" for name, digest in used.items())
    yield (
        f"The rule set '{settings.get('rules', 'default')}' and the model '{settings.get('model', 'default')}' "
        f"(hashes: {hashes}) gave the probabilities of {listed(method.emotions)}."
    )
    if prior := settings.get("prior"):
        yield f"The prior was '{prior}': {PRIORS[prior]}."


def _baselines(side: str, kinds: np.ndarray) -> str:
    counts = Counter(filter(None, kinds)).most_common()
    named = [BASELINES[kind] + (f" ({counted(count, 'trial')})" if counts[1:] else "") for kind, count in counts]
    return f"The {side} was judged against a baseline taken from {listed(named, 'or')}."
