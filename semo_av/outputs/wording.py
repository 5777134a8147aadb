"""How reports and exports name people, times and text."""

import re
from collections.abc import Sequence

from semo_av.analysis.result import CaseResult

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def clean(text: str) -> str:
    """Text without the control characters that XML forbids."""
    return _NOT_IN_XML.sub("\ufffd", text)


def clock(time_s: float, decimals: int = 1) -> str:
    """
    >>> clock(59.96), clock(3725, 0)
    ('1:00.0', '1:02:05')
    """
    minutes, seconds = divmod(round(time_s, decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    lead = f"{hours}:{minutes:02}" if hours else minutes
    return f"{lead}:{seconds:0{2 + decimals + bool(decimals)}.{decimals}f}"


def speaker_names(results: Sequence[CaseResult]) -> list[str]:
    """For each result of one recording, who it is: no more than it takes to tell them apart."""
    cases = [result.case for result in results]
    people = [case.trial.person if case.identified else "" for case in cases]
    names = []
    for case, person in zip(cases, people, strict=True):
        namesakes = [other for other, name in zip(cases, people, strict=True) if name == person]
        face = case.track and (not person or any(other.track not in (None, case.track) for other in namesakes))
        channel = case.trial.channel and any(other.trial.channel != case.trial.channel for other in namesakes)
        words = [person, face and f"face {case.track}", channel and f"channel {case.trial.channel}"]
        names.append(" ".join(", ".join(word for word in words if isinstance(word, str) and word).split()) or "speaker")
    return names
