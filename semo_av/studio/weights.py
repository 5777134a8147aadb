"""Where each weight stands in a rule file's text, so that a slider can rewrite just those characters."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from semo_av.rules.conditions import GROUPS
from semo_av.rules.documents import key_form


@dataclass(frozen=True)
class Weight:
    group: str
    """A rule's id, ``fusion`` or ``prior``."""
    label: str
    value: float
    start: int
    end: int
    """The characters to replace, counted in code points. A weight that is not written out has none, or its term's."""
    template: str = "{}"
    """What replaces them, with the new number in place of ``{}``."""


def find_weights(text: str) -> list[Weight]:
    """The numbers of the fusion, the prior, and each rule and its conditions, in a file that is known to load."""
    root = yaml.compose(text, yaml.CBaseLoader)
    sections = _entries(root)
    found = [
        _written(name, key, node) for name in ("fusion", "prior") for key, node in _entries(sections.get(name)).items()
    ]
    for rule in _items(root if isinstance(root, yaml.SequenceNode) else sections.get("rules")):
        keys = _entries(rule)
        group = keys["id"].value
        found += [_written(group, label, keys[key]) for key, label in _WHOLE_RULE.items() if key in keys]
        found += [_of_condition(group, key.value, node) for key, node in _conditions(keys.get("when"))]
    # An alias leads to the same characters again.
    unique = {weight.start: weight for weight in reversed(found) if weight and _is_plain(text, weight)}
    return sorted(unique.values(), key=lambda weight: weight.start)


_WHOLE_RULE = {"weight": "the whole rule", "base": "starting score"}


def _entries(node: Any) -> dict[str, Any]:
    return {key_form(key.value): value for key, value in node.value} if isinstance(node, yaml.MappingNode) else {}


def _items(node: Any) -> list[Any]:
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _conditions(when: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(when, yaml.MappingNode):
        yield from when.value
    for item in _items(when):
        yield from _conditions(item)


def _written(group: str, label: str, node: Any) -> Weight | None:
    try:
        value = float(node.value.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return Weight(group, label.replace("_", " "), value, node.start_mark.index, node.end_mark.index)


def _phrase(name: str, node: Any) -> str:
    """A condition in a few words, enough to tell it from the rule's others."""
    if key_form(name) in GROUPS or name == "of":
        parts = [_phrase(key.value, part) for key, part in _conditions(node) if key.value != "weight"]
        parts += [item.value for item in [node, *_items(node)] if isinstance(item, yaml.ScalarNode)]
        joined = {"all": " and ", "any": " or "}.get(GROUPS.get(name, ""), ", ").join(parts)
        return f"not {joined}" if name == "not" else joined
    term = getattr(_entries(node).get("is", node), "value", "")
    return f"{name} {term}" if isinstance(term, str) and term[:1].isalpha() and term != "present" else name


def _of_condition(group: str, name: str, node: Any) -> Weight | None:
    keys = _entries(node)
    label = _phrase(name, node).replace("_", " ")
    if "weight" in keys:
        return _written(group, label, keys["weight"])
    if key_form(name) in GROUPS or not node.value:
        return None
    start, end = node.start_mark.index, node.end_mark.index
    if isinstance(node, yaml.ScalarNode):
        spelled_out = Weight(group, label, 1.0, start, end, f"{{is: {node.value}, weight: {{}}}}")
        return _written(group, label, node) or spelled_out
    after = node.value[-1][1].end_mark.index
    separator = ", " if node.flow_style else "\n" + " " * node.start_mark.column
    return Weight(group, label, 1.0, after, after, separator + "weight: {}")


def _is_plain(text: str, weight: Weight) -> bool:
    """Replacing an anchor would orphan its aliases."""
    return not text.startswith("&", weight.start)
