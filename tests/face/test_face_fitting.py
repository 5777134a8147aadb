"""The shipped face rules, and the scripts that rebuild them and the face network."""

import numpy as np
import pytest

from scripts.build_face_defaults import fit_face
from scripts.face_checks import embeddings, posed_samples, rule_scores
from scripts.face_corpora import FaceShapes, London, Photographs, ferplus_tiles
from scripts.face_signs import AGAINST, SIGNS
from scripts.face_weights import LabelledFaces
from semo_av.analysis.method import Method, load_method
from semo_av.emotions import EMOTIONS
from semo_av.errors import InputError
from semo_av.rules.fitting import FITTED
from semo_av.sources.registry import load_sources


@pytest.fixture(scope="module")
def few(data, tmp_path_factory):
    """Sixty photographs or so of each emotion, and ten of London's people, with closed and open smiles."""
    tiles, votes = ferplus_tiles(data, "validation")
    rows = np.concatenate([np.flatnonzero(column >= 4)[:60] for column in votes.T])
    rows = np.union1d(rows, np.flatnonzero(votes[:, EMOTIONS.index("neutral")] >= 7)[:200])
    folder = tmp_path_factory.mktemp("data") / "london"
    folder.mkdir()
    for look in ("neutral", "smiling"):
        (folder / look).symlink_to(data / "london" / look)
    heading, *people = (data / "london" / "people.csv").read_text().splitlines()
    (folder / "people.csv").write_text("\n".join([heading, *people[22:32]]))
    return Photographs.measure(tiles[rows], votes[rows]).usable(), London.measure(folder.parent)


def test_each_fitted_weight_has_a_sign_that_facs_allows():
    rules = load_method(model="none").rules
    fitted = [rule for rule in rules.rules if (rule.source, rule.keys.source) == ("face_rules", FITTED)]
    assert [rule.keys.emotion for rule in fitted] == [[emotion] for emotion in EMOTIONS]
    for emotion, rule in zip(EMOTIONS, fitted, strict=True):
        for condition in rule.when:
            allowed = SIGNS if condition.weight > 0 else AGAINST
            assert rules.phrase(condition) in allowed[emotion], emotion
        assert not {*SIGNS[emotion]} & {*AGAINST[emotion]}


def test_the_shipped_rules_and_a_small_rebuild_read_posed_samples(data, few):
    shapes, shipped = FaceShapes.load(data), load_method(model="none")
    norms, rules = fit_face(*few, shapes)
    assert (norms.names, norms.states) == (shipped.face_norms.names, shipped.face_norms.states)
    assert np.isfinite(norms.within).all()
    changes, targets = posed_samples(shapes, 100)
    for method, least in ((shipped, 0.88), (Method(rules, norms, shipped.voice_norms), 0.8)):
        scores = rule_scores(method, LabelledFaces(changes, norms.neutral + changes, targets))
        assert np.mean(scores.argmax(axis=1) == targets.argmax(axis=1)) > least


def test_the_exported_network_is_the_one_that_was_trained(few, tmp_path):
    torch = pytest.importorskip("torch")
    pytest.importorskip("onnx")
    from scripts.build_face_network import save, trained_network
    from semo_av.face.halves import cut_halves

    faces, london = few
    network = trained_network(faces, london, 0.0006, bfloat16=False)
    save(network, faces, faces, tmp_path / "face_network.onnx")
    first = faces.take(np.arange(len(faces.votes)) == 0)
    halves = cut_halves(np.dstack([first.tiles[0]] * 3), first.axes[0], first.noses[0])
    expected = [
        half(torch.tensor(view)[None, None])[0].tolist() for half, view in zip(network.halves, halves, strict=True)
    ]
    assert embeddings((tmp_path / "face_network.onnx").read_bytes(), first)[0] == pytest.approx(
        np.array(expected), abs=0.03
    )
    with pytest.raises(InputError, match="does not measure"):  # Its head must not be put on the shipped network.
        load_sources(tmp_path)
