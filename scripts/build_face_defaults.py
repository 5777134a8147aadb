"""Rebuild semo_av/baseline/face_norms.json and rules/default/face.yaml from FER+, the London set and face-shapes.

Run ``python -m scripts.build_face_defaults DATA`` in the repository's root.
"""

import argparse
from pathlib import Path

from scripts.face_corpora import FaceShapes, London, Photographs, ferplus
from scripts.face_norms import fit_norms
from scripts.face_weights import fit_weights
from semo_av.baseline.norms import Norms
from semo_av.face.extractors import FACE_MEASURES
from semo_av.formats.storage import write_text
from semo_av.rules.fitting import FITTED
from semo_av.rules.loading import load_rules
from semo_av.rules.ruleset import RuleSet
from semo_av.rules.writing import item_keys, to_yaml

ROOT = Path(__file__).parent.parent
_HEADING = """\
# Face rules. The number after a unit is what it adds to the emotion's log score when it is fully shown.
# scripts/build_face_defaults.py writes this file. It fits the weights on FER+ (Barsoum et al. 2016), the Face Research
# Lab London Set (DeBruine and Jones 2017, CC BY 4.0) and summary statistics of CK+ (Lucey et al. 2010). A unit may
# speak only for the emotions whose FACS prototypes have it.

"""


def fit_face(faces: Photographs, london: London, shapes: FaceShapes) -> tuple[Norms, RuleSet]:
    """The face norms, and the default rule set with its face weights fitted afresh."""
    norms = fit_norms(faces, london, shapes)
    return norms, fit_weights(faces, london, norms, load_rules("default"))


def save(norms: Norms, rules: RuleSet) -> None:
    norms.save(ROOT / "semo_av" / "baseline" / "face_norms.json", FACE_MEASURES)
    fitted = [rule for rule in rules.rules if (rule.source, rule.keys.source) == ("face_rules", FITTED)]
    content = {"remove": "face-*", "rules": [item_keys(rule, rules) for rule in fitted]}
    write_text(ROOT / "rules" / "default" / "face.yaml", _HEADING + to_yaml(content))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ferplus/, london/ and face-shapes/")
    data = parser.parse_args().data
    save(*fit_face(ferplus(data, "train").usable(), London.measure(data), FaceShapes.load(data)))
