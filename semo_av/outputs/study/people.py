"""Which rows of a study are of one person, so that nobody counts twice and no bystander counts as a participant."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from semo_av.analysis.case_result import CaseResult


class Who(NamedTuple):
    key: Hashable
    """Equal for the rows of one person."""
    named: bool = False
    bystander: bool = False
    """Whether another row of the trial is known to be the person that the manifest names."""


def who_is_who(results: Sequence[CaseResult]) -> list[Who]:
    """For the results of one recording."""
    cases = [result.case for result in results]
    found = {case.trial.row for case in cases if case.trial.person and case.identified}
    return [
        Who((case.trial.study, case.trial.person), named=True)
        if case.trial.person and case.identified
        else Who((case.content_hash, case.who), bystander=case.trial.row in found)
        for case in cases
    ]
