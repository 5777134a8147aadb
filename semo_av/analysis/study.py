"""What only a whole study shows."""

from collections.abc import Sequence

from semo_av.analysis.tables import Table


def mixed_baselines(summaries: Sequence[Table]) -> list[str]:
    """A note for each modality in which the named people of a study got different kinds of baseline."""
    notes = []
    for modality in ("voice", "face"):
        people: dict[str, dict[str, None]] = {}
        for table in summaries:
            for person, kind in zip(table["person"], table[f"{modality}_baseline"], strict=True):
                if person and kind:
                    people.setdefault(kind, {})[person] = None
        if len(people) > 1:
            kinds = "; ".join(f"{kind} for {_some(list(names))}" for kind, names in sorted(people.items()))
            notes.append(f"The {modality} baselines are of different kinds ({kinds}), so compare people with care.")
    return notes


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
