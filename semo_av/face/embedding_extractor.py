"""The declaration of the face network's embedding."""

from pathlib import Path

from semo_av.extractor import Extractor
from semo_av.formats.storage import file_digest

NETWORK_FILE = Path(__file__).parents[1] / "models" / "shipped" / "face" / "face_network.onnx"
HALVES = ("upper", "lower")
HALF_COLUMNS = 32
_HELD_S = 0.075
"""Ten readings a second or a few more, at any frame rate. The timeline smooths over far longer."""


def embedding_extractor(network: Path) -> Extractor:
    """Another network's numbers mean other things, so each column's name says which network it is from."""
    digest = file_digest(network)[:8]
    columns = tuple(f"{half}{number}_{digest}" for half in HALVES for number in range(HALF_COLUMNS))
    function = "semo_av.face.embedding:embed"
    libraries = ("opencv-python-headless",)
    return Extractor("embedding", 1, "face frame", columns, libraries, function, always=True, held_s=_HELD_S)


FACE_EMBEDDING = embedding_extractor(NETWORK_FILE)
