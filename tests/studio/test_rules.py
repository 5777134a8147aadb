import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semo_av.rules.loading import load_rules, locate
from semo_av.rules.writing import fingerprint
from semo_av.studio.held_out import Split
from semo_av.studio.weights import find_weights
from tests.support.studio import Refused, running_studio

MINE = """# My rules 🙂
extends: default
rules:
  - id: mine   # keep me
    emotion: anger
    weight: 1.5
    when:
      cheeks raised: -0,5
      pitch_peak: highest
      mouth_width: {from: 1, to: 4}  # a ramp
      pitch_slope: {is: falling, weight: 2}
      brow_gap:
        from: 0
        to: -3
      any: {lips pressed: present, weight: 3}
"""
ALL_SAD = """extends: default
fusion: {voice_rules: 1}
rules:
  - {id: gloom, emotion: sadness, base: 90, when: {pitch_peak: high}}
"""


@pytest.fixture
def mine(client):
    (client.folder / "mine").mkdir()
    (client.folder / "mine" / "a.yaml").write_text("extends: default\n")
    return client.folder / "mine" / "a.yaml"


def slid(text, weight, value):
    return text[: weight.start] + weight.template.replace("{}", str(value)) + text[weight.end :]


def test_each_slider_changes_its_own_weight_and_nothing_else(tmp_path):
    weights = find_weights(MINE)
    assert [weight.label for weight in weights][1:5] == [
        "cheeks raised",
        "pitch peak highest",
        "mouth width",
        "pitch slope falling",
    ]
    before = [1.5, -0.5, 1, 1, 2, 1, 3]
    assert [weight.value for weight in weights] == before
    for index, weight in enumerate(weights):
        (tmp_path / "a.yaml").write_text(text := slid(MINE, weight, -7.25), encoding="utf-8")
        [rule] = (rule for rule in load_rules(tmp_path).rules if rule.keys.id == "mine")
        assert [rule.keys.weight, *(part.weight for part in rule.when)] == [
            *before[:index],
            -7.25,
            *before[index + 1 :],
        ]
        assert all(comment in text for comment in ("# My rules 🙂", "   # keep me", "  # a ramp"))


@pytest.mark.parametrize("name", ["default", "thesis"])
def test_sliding_every_shipped_weight_to_its_own_value_changes_nothing(name):
    edits = {}
    for path in locate(name).glob("*.yaml"):
        text = path.read_text(encoding="utf-8")
        for weight in reversed(find_weights(text)):
            text = slid(text, weight, weight.value)
        edits[path] = text.encode()
    assert any(content != path.read_bytes() for path, content in edits.items())
    assert fingerprint(load_rules(name, edits=edits)) == fingerprint(load_rules(name))


def test_mistakes_come_with_their_line(client, mine):
    [mistake] = client.post("rules/try", rules="mine", texts={"a.yaml": MINE.replace("brow_gap", "brow_gp")})[
        "mistakes"
    ]
    assert (mistake["file"], mistake["line"]) == ("a.yaml", 12) and "did you mean 'brow_gap'" in mistake["text"]


def test_an_edit_changes_the_timeline_and_its_reasons(client, mine):
    bench = client.post("rules/bench", path="demo.mp4")["bench"]
    before, after = (
        client.post("rules/try", rules="mine", texts={"a.yaml": text}, bench=bench, at_s=5)["timeline"]["chosen"]
        for text in (mine.read_text(), ALL_SAD)
    )
    assert (before["emotion"], after["emotion"]) == ("happiness", "sadness")
    assert max(after["reasons"], key=lambda reason: reason["contribution"])["rule"] == "gloom"
    assert mine.read_text() == "extends: default\n"


def test_rules_are_tried_on_results_as_those_were_made(client, cli):
    options = ["--neutral", "3.6-6", "--end", 11, "--modality", "face", "--no-report"]
    assert cli("analyze", client.folder / "demo.mp4", "-o", client.folder / "out", *options).status == 0
    bench = client.post("rules/bench", path="out/demo")["bench"]
    tried = client.post("rules/try", rules="default", texts={}, bench=bench)["timeline"]["segments"]
    shown = client.post("review/show", results="out/demo")["segments"]
    assert [(round(one["end_s"], 3), one["emotion"]) for one in tried] == [
        (round(one["end_s"], 3), one["emotion"]) for one in shown
    ]


def test_results_of_a_manifest_are_tried_with_the_baseline_and_the_model_that_they_had(client, cli):
    (client.folder / "one.csv").write_text(
        "path,person,start,end\nlow.flac,a,0,3.4\nhigh.flac,a,3.4,6.2\nlow.flac,a,6.2,12"
    )
    assert cli("train", client.folder / "labelled.csv", "-o", client.folder / "model", "--jobs", 1).status == 0
    options = ["--model", client.folder / "model", "--no-report", "--jobs", 1]
    assert cli("analyze", client.folder / "one.csv", "-o", client.folder / "out", *options).status == 0
    loaded = client.post("rules/bench", path="out/high")
    assert (loaded["model"], loaded["notes"], len(loaded["cases"])) == ("model", [], 1)
    tried = client.post("rules/try", rules=loaded["rules"], texts={}, bench=loaded["bench"])["timeline"]["verdict"]
    [stored] = json.loads((client.folder / "out" / "high" / "analysis.json").read_text())["tracks"]
    assert sum(reason["contribution"] for reason in tried["reasons"]) == pytest.approx(
        stored["verdict"]["score"], abs=1e-4
    )

    draft = {
        "rules": "default",
        "texts": {},
        "bench": client.post("rules/bench", path="labelled.csv", model="model")["bench"],
    }
    groups = client.post("rules/score", **draft), client.post("rules/look", **draft, saved={})["after"]
    assert [group["cautions"][0].partition(" of")[0] for group in groups] == [
        f"model was trained on {n}" for n in (2, 1)
    ]


def test_the_matrix_is_evaluates_and_keeps_some_people_out_of_sight(client, mine, cli):
    loaded = client.post("rules/bench", path="labelled.csv")

    def score(text):
        return client.post("rules/score", rules="mine", texts={"a.yaml": text}, bench=loaded["bench"])

    assert [len(group["names"]) for group in loaded["groups"].values()] == [2, 1] and len(loaded["cases"]) == 6
    assert len({title.partition(",")[0] for title in loaded["cases"].values()}) == 2
    hidden_case = min(set(range(9)) - set(map(int, loaded["cases"])))
    with pytest.raises(Refused, match="not among those shown"):
        client.post("rules/try", rules="mine", texts={}, bench=loaded["bench"], case=hidden_case)
    assert score(ALL_SAD)["counts"] == [[0, 0, 2, 0]] * 3

    # Only a weight differs from the last edit, so this takes the quick way.
    mine.write_text(gloomy := ALL_SAD.replace("90", "1"))
    draft = {"rules": "mine", "texts": {"a.yaml": gloomy}, "saved": {"a.yaml": gloomy}}
    seen, hidden = score(gloomy), client.post("rules/look", bench=loaded["bench"], **draft)["after"]
    assert hidden["trials"] == [] and seen["counts"] != [[0, 0, 2, 0]] * 3
    out = client.folder.parent / "out"
    assert cli("evaluate", client.folder / "labelled.csv", "-o", out, "--rules", mine.parent, "--no-report").status == 0
    fused = json.loads((out / "metrics.json").read_text())["conditions"]["fused"]
    assert (2 * seen["uar"] + hidden["uar"]) / 3 == pytest.approx(fused["uar"])


@given(st.sets(st.text(max_size=5), min_size=2, max_size=40))
def test_some_people_but_never_most_are_held_out(people):
    held_out = Split().including({person: {person} for person in people}).held_out
    assert held_out < people and 0 < len(held_out) <= len(people) / 2


@given(st.lists(st.dictionaries(st.sampled_from("abcdefghijk"), st.sets(st.sampled_from("0123456789"), max_size=1))))
def test_whoever_was_tuned_on_is_never_held_out_however_the_manifest_changes(manifests):
    split, people, trials = Split(), set(), set()
    for manifest in manifests:
        split = split.including(manifest)
        assert not any(person in people or manifest[person] & trials for person in split.held_out & manifest.keys())
        people |= manifest.keys() - split.held_out
        trials = trials.union(*(manifest[person] for person in manifest.keys() - split.held_out))


def test_looks_are_counted_across_studios(client):
    for count in (1, 2):
        with running_studio(client.folder) as studio:
            loaded = studio.post("rules/bench", path="labelled.csv")
            looked = studio.post("rules/look", rules="default", texts={}, saved={}, bench=loaded["bench"])
        assert (loaded["looks"], looked["looks"]) == (count - 1, count)


def test_saving_keeps_every_other_byte(client, mine):
    original = codecs.BOM_UTF8 + MINE.replace("\n", "\r\n").encode()
    mine.write_bytes(original)
    opened = client.post("rules/open", rules="mine")
    assert opened["texts"] == {"a.yaml": MINE}
    saved = client.post("rules/save", **opened | {"texts": {"a.yaml": MINE.replace("1.5", "2.5")}})
    assert mine.read_bytes() == original.replace(b"1.5", b"2.5")
    client.post("rules/save", **saved | {"texts": {"a.yaml": MINE.replace("1.5", "much")}})
    assert mine.read_bytes() == original.replace(b"1.5", b"much")


@pytest.mark.parametrize(
    "lose", [lambda file: file.unlink(), lambda file: file.parent.rename(file.parent.with_name("x"))]
)
def test_a_draft_whose_files_are_gone_can_still_be_copied(client, mine, lose):
    client.post("rules/keep", **client.post("rules/open", rules="mine") | {"texts": {"a.yaml": MINE}})
    lose(mine)
    assert client.post("rules/last")["drafted"] == ["mine"]
    client.post("rules/save", **client.post("rules/open", rules="mine"), copy_name="ours")
    assert (client.folder / "ours" / "a.yaml").read_text(encoding="utf-8") == MINE
    assert client.post("rules/last")["drafted"] == []


def test_a_file_that_changed_on_disk_is_not_overwritten(client, mine):
    edited = client.post("rules/open", rules="mine") | {"texts": {"a.yaml": MINE}}
    mine.write_text(ALL_SAD)
    with pytest.raises(Refused, match=r"a\.yaml changed on disk"):
        client.post("rules/save", **edited)
    with pytest.raises(Refused, match="is taken"):
        client.post("rules/save", **edited, copy_name="mine")
    assert client.post("rules/save", **edited, copy_name="../../ours")["rules"] == "ours"
    assert (mine.read_text(), (client.folder / "ours" / "a.yaml").read_text(encoding="utf-8")) == (ALL_SAD, MINE)


@pytest.mark.parametrize("name", ["default", "thesis"])
def test_a_shipped_set_is_only_ever_copied(client, name):
    opened = client.post("rules/open", rules=name)
    with pytest.raises(Refused, match="never overwritten"):
        client.post("rules/save", **opened)
    assert not client.post("rules/save", **opened, copy_name="copy")["shipped"]
    for path in locate(name).glob("*.yaml"):
        assert (client.folder / "copy" / path.name).read_bytes() == path.read_bytes()
    assert fingerprint(load_rules(client.folder / "copy")) == fingerprint(load_rules(name))
