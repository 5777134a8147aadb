import json
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from semo_av.errors import RuleError
from semo_av.rules.loading import load_rules
from semo_av.rules.scoring import Readings, scorecard
from semo_av.rules.writing import fingerprint, schema_text, write_rules

SHIPPED = Path(__file__).parents[2] / "rules"


def rule_set(folder, text, encoding="utf-8"):
    (folder / "mine.yaml").write_text(text, encoding=encoding)
    return load_rules(folder)


def anger(rules, **cues):
    card = scorecard(rules, "voice_rules", ["anger"])
    readings = Readings(rules, lambda name: np.array([cues[name]], float))
    return card.scores(readings.truths(card.conditions, 1))[0, 0]


@pytest.mark.parametrize(
    ("when", "cues", "score"),
    [
        ("{f1: high}", {"f1": 1}, 0.5),
        ("{f1: high}", {"f1": 9}, 1),
        ("{f1: {is: low, weight: -3}}", {"f1": -1}, -1.5),
        ("{f1: slightly left-skewed}", {"f1": -1}, 1),
        ("{f1: slightly left-skewed}", {"f1": -2}, 0.5),
        ("{f1: slightly left-skewed}", {"f1": -3}, 0),
        ("{f1: {from: 10, to: 0}}", {"f1": 2}, 0.8),
        ("{f1: high, f2: high}", {"f1": 1, "f2": 2}, 1.5),
        ("{all: {f1: high, f2: high, weight: 4}}", {"f1": 1, "f2": 2}, 2),
        ("{or: [{f1: high}, {f1: low}]}", {"f1": -0.5}, 0.25),
        ("{any: {of: [{f1: high}, {f1: low}], weight: 2}}", {"f1": -0.5}, 0.5),
        ("{and: {f1: high, not: {f2: high}}}", {"f1": 2, "f2": 0.5}, 0.75),
        ("{not: {f1: high}}", {"f1": np.nan}, 0),
        ("{any: {f1: high, f2: high}}", {"f1": np.nan, "f2": 1}, 0.5),
    ],
)
def test_conditions(tmp_path, when, cues, score):
    assert anger(rule_set(tmp_path, f"- {{id: a, emotion: anger, when: {when}}}"), **cues) == pytest.approx(score)


def test_weight_base_and_mean(tmp_path):
    text = "- {id: a, emotion: anger, weight: 2, base: -1, combine: mean, when: {f1: {is: high, weight: 3}, f2: high}}"
    assert anger(rule_set(tmp_path, text), f1=2, f2=0) == pytest.approx(2 * (-1 + 0.75))


def test_a_cue_combination_is_a_unit(tmp_path):
    text = """
units: [{id: shrill, when: {all: {f1: high, f2: high}}}]
rules: [{id: a, emotion: anger, when: {shrill: 3}}]
"""
    assert anger(rule_set(tmp_path, text), f1=1, f2=2) == pytest.approx(1.5)


def test_a_set_holds_only_its_changes(tmp_path):
    mine = rule_set(tmp_path, "extends: thesis\nremove: [hybrid-*]\nrules: [{id: voice-4, weight: 2}]")
    before = {rule.keys.id: rule for rule in load_rules("thesis").rules if rule.source != "hybrid_rules"}
    after = {rule.keys.id: rule for rule in mine.rules}
    assert after.keys() == before.keys()
    assert [key for key in after if after[key] != before[key]] == ["voice-4"]
    assert (after["voice-4"].keys.weight, after["voice-4"].when) == (2, before["voice-4"].when)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_type_it(tmp_path, encoding):
    typed = "Rules:\r\n\r\n- ID: a\r\n  Emotion: Angry\r\n  Weight: 1,5\r\n  When:\r\n    Pitch Level: HIGH\r\n"
    assert anger(rule_set(tmp_path, typed, encoding), pitch_level=1) == pytest.approx(0.75)


RULE = "rules:\n  - id: a\n    emotion: anger\n    when:\n      f1: high\n"
SECOND = RULE.removeprefix("rules:\n").replace("id: a", "id: b")
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
CHAIN = "units:\n- {id: u0, when: {f1: high}}\n" + "".join(f"- {{id: u{n + 1}, when: u{n}}}\n" for n in range(20))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (RULE.replace("f1", "pitch_levle"), 5, "unknown cue 'pitch_levle'; did you mean 'pitch_level'?"),
        (RULE.replace("high", "hihgest"), 5, "unknown term 'hihgest'; did you mean 'highest'?"),
        (RULE.replace("anger", "angre"), 3, "unknown emotion 'angre'; did you mean 'anger'?"),
        (RULE.replace("emotion", "emotoin"), 3, "unknown key 'emotoin'; did you mean 'emotion'?"),
        (RULE.replace("rules", "rule"), 1, "unknown key 'rule'; did you mean 'rules'?"),
        (RULE.replace("high", "{is: high, wieght: 2}"), 5, "did you mean 'weight'?"),
        (RULE.replace("high", "{is: high, weight: 1,5}"), 5, "write decimals with a point"),
        (RULE.replace("high", "{is: high, weight: .nan}"), 5, "'weight' should be"),
        (RULE.replace("high", "{from: 1, to: 1}"), 5, "must differ"),
        (RULE.replace("high", "2"), 5, "needs a term"),
        (RULE + "      f1: low\n", 6, "given twice"),
        (RULE + "    weight: heavy\n", 6, "not 'heavy'"),
        (RULE + RULE.removeprefix("rules:\n"), 6, "already defined at"),
        (RULE.replace("      f1", "\tf1"), 5, "this line has a tab at column 1"),
        (RULE.replace("      f1", "\xa0" * 6 + "f1"), 5, "no-break space at column 1"),
        (RULE.replace("f1: ", "f1:\xa0"), 5, "no-break space at column 10"),
        (RULE.replace("- id", "-\xa0id"), 2, "no-break space"),
        (RULE.replace("f1: high", "speaking:3"), 5, "a space is missing after 'speaking:'"),
        (RULE.replace("f1: high", "speaking:3\n      f1: high"), 5, "a space is missing after 'speaking:'"),
        (RULE + "      speaking:3\n\n      f2: high\n", 6, "a space is missing after 'speaking:'"),
        (RULE.replace("high", "{is: high, weight:2}"), 5, "a space is missing after 'weight:'"),
        (RULE.replace("  - id", "    id"), 2, "write '- id:'"),
        (RULE.replace("- id", "-id"), 2, "write '- id:'"),
        (RULE.replace("  - id", "    id") + SECOND, 2, "write '- id:'"),
        (RULE + SECOND.replace("  - id", "    id"), 6, "write '- id:'"),
        (RULE + SECOND.replace("- id", "id"), 6, "write '- id:'"),
        (RULE + "      all: {f2: high, wieght: 2}\n", 6, "unknown cue 'wieght'; did you mean 'weight'?"),
        (RULE + "      all: {f2: high, weight: 2,5}\n", 6, "write decimals with a point"),
        (RULE + "      weight: 2\n", 6, "indent it as far as 'when'"),
        (RULE + "      all:\n      f2: high\n", 6, "under 'all', indented further"),
        (RULE.replace("      f1", "    f1"), 5, "indent each condition further than 'when'"),
        (RULE + "    f2: high\n", 6, "indent each condition further than 'when'"),
        (RULE + "weight: 2\n", 6, "belongs to a rule or a unit"),
        (RULE.replace("when:\n     ", "when:"), 4, "on a line of its own"),
        (RULE.replace("high", "{is: high") + SECOND, 5, "the '{' on this line is never closed"),
        (RULE.replace("high", "{is: high"), 5, "the '{' on this line is never closed"),
        (RULE.replace("anger", "[anger, fear") + SECOND, 3, "the '[' on this line is never closed"),
        (RULE.replace("anger", '"anger') + SECOND, 3, 'the quote " on this line is never closed'),
        (RULE.replace("anger", '"anger') + SECOND + '    note: "a b"\n', 3, "is never closed"),
        (RULE + "    note: Ekman's list: the first\n", 6, "put the text in quotes"),
        (RULE + "     f2: high\n", 6, "indented as their neighbours"),
        (RULE.replace("when:", "when"), 4, "a colon is missing"),
        (RULE.replace("f1: high", "speaking 3\n      f1: high"), 5, "a colon is missing"),
        (RULE.replace("f1: high", "- f1: low\n      f1: {is: high}"), 6, "begins with a dash"),
        ("emotions:\n  awe:\xa0{valence: 1}\n" + RULE, 2, "no-break space"),
        (RULE.replace("f1", "sparkle"), 5, "unknown cue 'sparkle'.\n"),
        (RULE.replace("f1: high", "AU11: 2"), 5, "AU11 is not measured; there are AU1, AU2, AU4,"),
        ("units:\n- {id: a, episodes: true, when: {f1: high, AU12: 1}}", 2, "the face or the voice, not both"),
        ("rules: [{id: a, emotion: anger}]", 1, "conditions are missing"),
        ("\nextends: theses", 2, "did you mean 'thesis'?"),
        ("extends: .", 1, "circle"),
        ("extends: thesis\nremove: [voise-4]", 2, "did you mean 'voice-4'?"),
        ("fusion:\n  voice_rule: 1", 2, "did you mean 'voice_rules'?"),
        ("", 1, "has no rules"),
        ("format: 3", 1, "'format' should be less than or equal to 2"),
        ("units:\n- {id: a, when: b}\n- {id: b, when: a}", 2, "circle"),
        ("units:\n- {id: f1, when: {f2: high}}", 2, "already names a cue"),
        ("reliability:\n  face: {f1: high}", 2, "only cues of the face"),
        ("description: !!python/object/apply:os.getcwd []", 1, "should be a valid string"),
        pytest.param(CHAIN, 18, "more than 16 deep", id="chain"),
        pytest.param("[" * 40 + "]" * 40, 1, "deeper than the limit", id="nesting"),
        pytest.param("a: &a [*a]", 1, "deeper than the limit", id="endless alias"),
        pytest.param(BOMB, 1, "100,000 values", id="aliases"),
        pytest.param("#" * 1_000_001, 1, "larger than the limit", id="size"),
    ],
)
def test_a_mistake_gives_file_line_and_cause(cli, tmp_path, text, line, cause):
    (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    outcome = cli("rules", "check", tmp_path)
    assert outcome.status == 1
    assert outcome.err.startswith(f"{tmp_path / 'mine.yaml'}:{line}: ")
    assert cause in outcome.err


KEYS = ["rules", "units", "id", "emotion", "when", "all", "not", "of", "is", "weight", "from", "to", "f1", "SU4"]
KEYS += ["terms", "emotions", "reliability", "face", "remove", "settings"]
VALUES = st.recursive(
    st.sampled_from(["", "a", "anger", "high", "1", "-2,5", "SU4"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
)


@given(VALUES, st.booleans())
def test_any_yaml_is_a_set_that_exports_or_a_mistake_with_a_line(tmp_path_factory, content, as_conditions):
    folder = tmp_path_factory.mktemp("rules")
    try:
        rules = rule_set(
            folder, yaml.dump([{"id": "a", "emotion": "fear", "when": content}] if as_conditions else content)
        )
    except RuleError as error:
        assert str(error).startswith(f"{folder / 'mine.yaml'}:")
    else:
        write_rules(rules, folder / "copy")
        assert fingerprint(load_rules(folder / "copy")) == fingerprint(rules)


@pytest.mark.parametrize("name", ["thesis", "default"])
def test_an_export_is_the_same_set_and_obeys_the_published_schema(cli, tmp_path, name):
    assert cli("rules", "export", name, "-o", tmp_path).status == 0
    assert cli("rules", "diff", name, tmp_path).out == "No differences.\n"
    assert fingerprint(load_rules(tmp_path)) == fingerprint(load_rules(name))
    assert (SHIPPED / "rules.schema.json").read_text(encoding="utf-8") == schema_text()
    schema = jsonschema.Draft202012Validator(json.loads(schema_text()))
    for file in [*tmp_path.glob("*.yaml"), *(SHIPPED / name).glob("*.yaml")]:
        schema.validate(yaml.safe_load(file.read_bytes()))
    assert not schema.is_valid({"rules": [{"id": "a", "when": {"f1": {"iss": "high"}}}]})


def test_an_exported_set_has_only_the_emotions_that_it_lists_or_uses(cli, tmp_path):
    whole = 'remove: "*"\nreliability: {face: {raw_face_width: high}}\n'
    (tmp_path / "mine.yaml").write_text(whole + "emotions: [fear, awe]\n" + RULE)
    assert list(load_rules(tmp_path).emotions) == ["anger", "fear", "awe"]
    assert cli("rules", "export", tmp_path, "-o", tmp_path / "copy").status == 0
    assert list(load_rules(tmp_path / "copy").emotions) == ["anger", "fear", "awe"]
    assert len(rule_set(tmp_path, "emotions: [awe]\n" + RULE).emotions) == 8


def test_diff_compares_one_set_with_the_default(cli, tmp_path):
    rule_set(tmp_path, "extends: default\nrules: [{id: voice-fear, weight: 0.3}]")
    assert cli("rules", "diff", tmp_path).out == "+ rule voice-fear: weight = 0.3\n"


def test_export_leaves_an_edited_set_alone(cli, tmp_path):
    (tmp_path / "face.yaml").write_text("# mine")
    assert cli("rules", "export", "thesis", "-o", tmp_path).status == 2
    assert [file.read_text() for file in tmp_path.iterdir()] == ["# mine"]


def test_show_and_diff_speak_plainly(cli, tmp_path):
    assert "+1.00  pitch slope falling sharply" in cli("rules", "show", "thesis").out
    rule_set(tmp_path, "extends: thesis\nrules: [{id: voice-3, when: {loudness: {is: lowest, weight: 2}, f1: low}}]")
    assert cli("rules", "diff", "thesis", tmp_path).out.splitlines() == [
        "~ rule voice-3: loudness lowest = 1 → 2",
        "+ rule voice-3: f1 low = 1",
    ]
