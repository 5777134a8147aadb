"""A rule set, and the difference between two, in plain words."""

from collections.abc import Iterator
from typing import Any

from semo_av.rules.conditions import ramp_keys
from semo_av.rules.ruleset import RULE_SOURCES, Rule, RuleSet, Unit, shares
from semo_av.rules.writing import to_document


def describe(rules: RuleSet) -> Iterator[str]:
    yield f"{rules.name}: {rules.description}"
    yield f"Emotions: {', '.join(rules.emotions)}"
    if total := sum(rules.prior.values()):
        yield f"Everyday prior: {', '.join(f'{name} {share / total:.1%}' for name, share in rules.prior.items())}"
    for source in RULE_SOURCES:
        yield f"\n{source.replace('_', ' ').capitalize()} (weight {rules.fusion[source]:g} in the fusion)"
        for rule in (rule for rule in rules.rules if rule.source == source):
            origin = f"  [{rule.keys.source}]" if rule.keys.source else ""
            yield f"  {rule.keys.id}: {', '.join(rule.keys.emotion)}{origin}"
            if rule.keys.base:
                yield f"    {rule.keys.base * rule.keys.weight:+6.2f}  starting score"
            for condition, share in zip(rule.when, shares(rule), strict=True):
                yield f"    {share * rule.keys.weight:+6.2f}  {rules.phrase(condition)}"
    yield "\nUnits"
    for unit in rules.units.values():
        facs = f" (FACS {unit.keys.facs})" if unit.keys.facs else ""
        yield f"  {unit.keys.id}: {unit.name}{facs}: {', '.join(rules.phrase(part) for part in unit.when)}"
    yield "\nFACS action units, the same in every set"
    yield from (f"  {subject.replace('_', ' ')}: {unit.name}" for subject, unit in rules.facs.items())


def differences(before: RuleSet, after: RuleSet) -> Iterator[str]:
    """A line for each value that is added (+), removed (-) or changed (~)."""
    old, new = _values(before), _values(after)
    for key in sorted(old | new, key=lambda key: key[0]):
        label = ": ".join(key)
        if key not in new:
            yield f"- {label} = {old[key]}"
        elif key not in old:
            yield f"+ {label} = {new[key]}"
        elif old[key] != new[key]:
            yield f"~ {label} = {old[key]} → {new[key]}"


def _values(rules: RuleSet) -> dict[tuple[str, str], str]:
    document = to_document(rules)
    values = {
        (section, key): _text(value)
        for section in ("emotions", "terms", "fusion", "prior", "reliability", "settings")
        for key, value in document.get(section, {}).items()
    }
    items: list[Unit | Rule] = [*rules.units.values(), *rules.rules]
    for item in items:
        owner = f"{type(item).__name__.lower()} {item.keys.id}"
        keys = item.keys.model_dump(exclude={"id"}, exclude_defaults=True)
        values |= {(owner, key): _text(value) for key, value in keys.items()}
        for condition in item.when:
            ramps = [ramp_keys(leaf.ramp) for leaf in condition.leaves() if leaf.ramp and not leaf.term]
            values[owner, rules.phrase(condition)] = f"{condition.weight:g}" + (f" ({_text(ramps)})" if ramps else "")
    return values


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    return f"{value:g}" if isinstance(value, float) else str(value)
