"""What can be measured in each frame of a face."""

from semo_av.extractor import Extractor
from semo_av.face.catalog import MEASURE_NAMES

FACE_MEASURES = Extractor(
    "measures", 1, "face frame", MEASURE_NAMES, ("ai-edge-litert", "opencv-python-headless"), always=True
)
"""Its version also stands for how faces are found and followed. Any other's rows go to `FaceTrack.extracted`."""

FRAME_EXTRACTORS = {one.name: one for one in (FACE_MEASURES,)}
