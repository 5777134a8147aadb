"""The shipped thesis set against Tables 4-1 and 4-3."""

import pytest

from semo_av.rules.loading import load_rules

HAPPY = {"pitch peak highest", "loudness highest", "speech rate lowest"}
ANGRY = {"pitch peak highest", "pitch level highest", "speech rate highest", "loudness highest"}
DISGUSTED = {"pitch level lowest", "pitch slope falling sharply"}
RIGHT, LEFT = "pitch skew right skewed", "pitch skew slightly left skewed"

TABLE_4_1 = [
    ("happiness", HAPPY),
    ("anger", ANGRY),
    ("fear sadness", {"loudness lowest"}),
    ("disgust", DISGUSTED),
    ("happiness surprise", {RIGHT}),
    ("anger fear", {LEFT, "pitch rise rising"}),
    ("sadness neutral", {"pitch ending lowest"}),
]
TABLE_4_3 = [
    ("happiness", HAPPY | {RIGHT}, {"mouth open", "teeth visible"}),
    ("surprise", {"pitch range widest", "pitch peak high", RIGHT}, {"eyes widened", "mouth narrowed", "jaw dropped"}),
    ("anger", ANGRY | {LEFT}, {"gaze steady", "brows drawn together", "lips pressed", "lips thinned"}),
    ("fear", {"loudness lowest", LEFT}, {"inner brows raised", "brows drawn together", "mouth stretched"}),
    ("sadness", {"pitch ending lowest"}, {"lower lids tensed", "inner brows raised", "lip corners lowered"}),
    ("disgust", DISGUSTED, {"nose wrinkled"}),
]


@pytest.fixture(scope="module")
def thesis():
    return load_rules("thesis")


def table(thesis, number):
    return [rule for rule in thesis.rules if rule.keys.source.startswith(f"Table {number}")]


def test_table_4_1(thesis):
    rules = table(thesis, "4-1")
    assert [(" ".join(rule.keys.emotion), set(map(thesis.phrase, rule.when))) for rule in rules] == TABLE_4_1
    assert {(rule.source, rule.keys.weight, one.weight) for rule in rules for one in rule.when} == {
        ("voice_rules", 1, 1)
    }


def test_table_4_3(thesis):
    def column(condition):
        unit = thesis.units[condition.subject]
        return {unit.name} if unit.keys.facs else set(map(thesis.phrase, unit.when))

    rules = table(thesis, "4-3")
    found = [(*rule.keys.emotion, *map(column, reversed(rule.when[0].parts))) for rule in rules]
    assert found == TABLE_4_3
    assert {(rule.source, rule.when[0].subject) for rule in rules} == {("hybrid_rules", "all")}
