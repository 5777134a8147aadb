"""What can be measured in each frame of a face."""

from semo_av.extractor import Extractor
from semo_av.face.catalog import MEASURE_NAMES, SIGHT_NAMES
from semo_av.face.embedding_extractor import FACE_EMBEDDING
from semo_av.face.sides import FACE_SIDES

FACE_MEASURES = Extractor(
    "measures", 2, "face frame", MEASURE_NAMES, ("ai-edge-litert", "opencv-python-headless"), always=True
)
"""Its version also stands for how faces are found and followed. Any other's rows go to `FaceTrack.extracted`."""

SIGHT = Extractor("sight", 2, "face frame", SIGHT_NAMES, function="semo_av.face.recorder:sight_row", always=True)

FRAME_EXTRACTORS = {one.name: one for one in (FACE_MEASURES, SIGHT, FACE_SIDES, FACE_EMBEDDING)}
