"""How reports and exports name people, times and text."""

import re
from collections.abc import Iterable, Sequence

from semo_av.analysis.case import Case
from semo_av.analysis.case_result import CaseResult
from semo_av.outputs.stretches import heading_shares, is_certain, uncertain_share

BASELINES = {
    "given": "a neutral frame, range or recording",
    "adapted": "the person's own recordings",
    "single": "the recording itself",
    "population": "the norms of many people",
}
"""What each kind of baseline is taken from."""
PRIORS = {
    "everyday": "emotions are taken to be rare, as they are in ordinary recordings",
    "balanced": "every emotion is taken to be equally common",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def clean(text: str) -> str:
    """Text without the control characters that XML forbids."""
    return _NOT_IN_XML.sub("\ufffd", text)


def counted(count: int, one: str, several: str = "") -> str:
    """
    >>> counted(1, "trial"), counted(5000, "person", "people")
    ('1 trial', '5,000 people')
    """
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def listed(words: Iterable[str], last: str = "and") -> str:
    """
    >>> listed(["fear", "anger", "neutral"])
    'fear, anger and neutral'
    """
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def clock(time_s: float, decimals: int = 1) -> str:
    """
    >>> clock(59.96), clock(3725, 0)
    ('1:00.0', '1:02:05')
    """
    minutes, seconds = divmod(round(time_s, decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    lead = f"{hours}:{minutes:02}" if hours else minutes
    return f"{lead}:{seconds:0{2 + decimals + bool(decimals)}.{decimals}f}"


def heading(result: CaseResult) -> str:
    """A result in a line: a short one's verdict, or a long one's shares of time."""
    row = {name: values[0] for name, values in result.summary.items()}
    if row["status"] != "ok":
        return row["status"]
    if shares := heading_shares(row):
        text = ", ".join(f"{emotion} {share:.0%}" for emotion, share in shares.items()) + " of the time"
        return text + (f" ({unsure:.0%} uncertain)" if (unsure := uncertain_share(result.segments)) >= 0.005 else "")
    sides = ", ".join(f"{side} {row[f'{side}_emotion']}" for side in ("voice", "face") if row[f"{side}_emotion"])
    return f"{row['emotion']} {row['confidence']:.0%}{'' if is_certain(result.summary)[0] else ', uncertain'} ({sides})"


def who_in(result: CaseResult) -> list[str]:
    """The name, and the face's or the voice's number, as far as there are any."""
    case = result.case
    unseen = not case.track and case.speaker and (case.speaker > 1 or not case.identified) and not case.voice_name
    words = case.name, case.track and f"face {case.track}", unseen and f"voice {case.speaker}"
    return [word for word in words if isinstance(word, str) and word]


def speaker_names(results: Sequence[CaseResult]) -> list[str]:
    """For each result of one recording, who it is: no more than it takes to tell them apart."""
    cases = [result.case for result in results]
    namesakes: dict[str, list[Case]] = {}
    for case in {(case.name, case.who): case for case in cases}.values():
        namesakes.setdefault(case.name, []).append(case)
    return [_name_among(case, namesakes[case.name]) for case in cases]


def _name_among(case: Case, namesakes: Sequence[Case]) -> str:
    words, others = [case.name], [other for other in namesakes if other.who != case.who]
    if case.track and (not case.name or any(other.track not in (None, case.track) for other in others)):
        words.append(f"face {case.track}")
    if not (case.name or case.track) and case.speaker and any(other.speaker != case.speaker for other in others):
        words.append(f"voice {case.speaker}")
    if case.trial.channel and any(other.trial.channel != case.trial.channel for other in others):
        words.append(f"channel {case.trial.channel}")
    return " ".join(", ".join(filter(None, words)).split()) or "speaker"
