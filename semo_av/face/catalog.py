"""The face measures, in the order of `FaceTrack.measures`."""

from semo_av.quantity import Quantity

MEASURES = (
    Quantity("face_width", "px", "width of the face in the recording"),
    Quantity("head_pitch", "degrees", "head tilt, down positive"),
    Quantity("head_yaw", "degrees", "head turn, toward the picture's right positive"),
    Quantity("head_roll", "degrees", "head lean, clockwise positive"),
    Quantity("mouth_opening", "% of eye distance", "gap between the lips"),
)
MEASURE_NAMES = tuple(measure.name for measure in MEASURES)
