"""A rule set as YAML files that stand alone, and as a fingerprint."""

import hashlib
import json
from pathlib import Path
from typing import Any

import yaml

from semo_av.errors import UsageError
from semo_av.formats.storage import write_text
from semo_av.rules.conditions import ramp_keys, to_when
from semo_av.rules.ruleset import RULE_SOURCES, Rule, RuleSet, Unit
from semo_av.rules.schema import json_schema

SCHEMA_FILE = "rules.schema.json"
_HEADINGS = {
    "settings.yaml": "The emotions, the graded terms, each source's weight in the fusion, and the timeline's settings.",
    "units.yaml": "Units: named combinations of cues, from 0 to 1. Face ramps count from the person's neutral face.",
    "voice.yaml": "Voice rules. Each condition adds its weight, times how true it is, to the emotion's log score.",
    "face.yaml": "Face rules. The number after a unit is its weight: what it adds to the log score when fully shown.",
    "hybrid.yaml": "Hybrid rules. They read voice and face together, while the person speaks.",
}


def to_document(rules: RuleSet) -> dict[str, Any]:
    """Everything in the set, inherited or not, as the data of one rule file."""
    return {
        "format": rules.format,
        "description": rules.description,
        "emotions": {name: affect.model_dump(exclude_none=True) for name, affect in rules.emotions.items()},
        "terms": {name.replace("_", " "): ramp_keys(ramp) for name, ramp in rules.terms.items()},
        "fusion": dict(rules.fusion),
        **({"prior": dict(rules.prior)} if rules.prior else {}),
        "reliability": {modality: to_when(when, rules) for modality, when in rules.reliability.items()},
        "settings": dict(rules.settings),
        "units": [item_keys(unit, rules) for unit in rules.units.values()],
        "rules": [item_keys(rule, rules) for source in RULE_SOURCES for rule in rules.rules if rule.source == source],
    }


def item_keys(item: Unit | Rule, rules: RuleSet) -> dict[str, Any]:
    keys = item.keys.model_dump(exclude_defaults=True) | {"when": to_when(item.when, rules)}
    if isinstance(item, Unit) and item.keys.episodes:
        keys = {"id": item.keys.id, "expressive": item.keys.expressive} | keys
    if isinstance(item, Rule) and "," not in "".join(item.keys.emotion):
        keys["emotion"] = ", ".join(item.keys.emotion)
    return keys


def fingerprint(rules: RuleSet) -> str:
    """A hash of what the set means. Comments, layout and its folder's name do not change it."""
    return hashlib.sha256(json.dumps(_tidy(to_document(rules)), sort_keys=True).encode()).hexdigest()


def write_rules(rules: RuleSet, folder: Path) -> None:
    """Write the whole set into a folder that holds no rule files yet."""
    if any(folder.glob("*.[yY]*[lL]")):
        raise UsageError(f"{folder}: it already holds rule files; choose another folder, or move them first")
    document = to_document(rules)
    del document["rules"]
    # Every set that stands alone starts from the thesis's units and emotions, which would otherwise come back.
    units = {"remove": "*", "units": document.pop("units")}
    contents = [document, units] + [
        {"rules": [item_keys(rule, rules) for rule in rules.rules if rule.source == source]} for source in RULE_SOURCES
    ]
    for (name, heading), content in zip(_HEADINGS.items(), contents, strict=True):
        write_text(folder / name, f"# yaml-language-server: $schema={SCHEMA_FILE}\n# {heading}\n{to_yaml(content)}")
    write_text(folder / SCHEMA_FILE, schema_text())


def schema_text() -> str:
    return json.dumps(json_schema(), indent=1, ensure_ascii=False) + "\n"


def to_yaml(content: Any) -> str:
    """A condition a line, with a blank line between items."""
    text = yaml.dump(_tidy(content), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)
    return text.replace("\n- id:", "\n\n- id:")


class _Dumper(yaml.SafeDumper):
    def represent_dict(self, data: Any) -> yaml.MappingNode:
        inline = data.keys() <= {"is", "weight", "from", "to", "fade_from", "fade_to", "valence", "arousal"}
        return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=inline)


_Dumper.add_representer(dict, _Dumper.represent_dict)


def _tidy(value: Any) -> Any:
    """Whole numbers without a decimal point."""
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidy(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
