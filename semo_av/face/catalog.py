"""The face measures, in the order of `FaceTrack.measures`: those of the landmarks, then those of the pixels."""

from semo_av.quantity import Quantity

_LENGTH = "% of eye distance"

SHAPE_MEASURES = (
    Quantity("face_width", "px", "width of the face in the recording"),
    Quantity("head_pitch", "degrees", "head tilt, down positive"),
    Quantity("head_yaw", "degrees", "head turn, toward the picture's right positive"),
    Quantity("head_roll", "degrees", "head lean, clockwise positive"),
    Quantity("head_nearness", "log %", "size of the head in the picture; it rises by 1 as the head comes 1% nearer"),
    Quantity("gaze_yaw", "degrees", "gaze, head and irises together, toward the picture's right positive"),
    Quantity("gaze_pitch", "degrees", "gaze, head and irises together, down positive"),
    Quantity("face_height", _LENGTH, "top of the forehead above the angles of the jaw; it shows a squeezed picture"),
    Quantity("inner_brow_height", _LENGTH, "inner ends of the brows above the inner eye corners"),
    Quantity("mid_brow_height", _LENGTH, "middle of the brows above the eye corners"),
    Quantity("outer_brow_height", _LENGTH, "outer ends of the brows above the outer eye corners"),
    Quantity("brow_slant", _LENGTH, "inner ends of the brows above their outer ends"),
    Quantity("brow_gap", _LENGTH, "distance between the brows"),
    Quantity("eye_opening", _LENGTH, "gap between the lids"),
    Quantity("upper_lid_height", _LENGTH, "upper lids above the eye corners"),
    Quantity("lower_lid_height", _LENGTH, "lower lids above the eye corners (negative: below)"),
    Quantity("cheek_height", _LENGTH, "cheeks above the eye corners (negative: below)"),
    Quantity("nose_length", _LENGTH, "wings of the nose below the inner eye corners"),
    Quantity("nose_width", _LENGTH, "distance between the wings of the nose"),
    Quantity("mouth_opening", _LENGTH, "gap between the lips"),
    Quantity("mouth_width", _LENGTH, "distance between the lip corners"),
    Quantity("lip_corner_height", _LENGTH, "lip corners above the base of the nose (negative: below)"),
    Quantity("lip_curve", _LENGTH, "lip corners above the middle of the mouth"),
    Quantity("lip_corner_tilt", _LENGTH, "lip corner on the picture's right above the other one"),
    Quantity("upper_lip_height", _LENGTH, "upper lip above the base of the nose (negative: below)"),
    Quantity("lower_lip_height", _LENGTH, "lower lip above the chin"),
    Quantity("upper_lip_thickness", _LENGTH, "height of the red of the upper lip"),
    Quantity("lower_lip_thickness", _LENGTH, "height of the red of the lower lip"),
    Quantity("jaw_drop", _LENGTH, "chin below the base of the nose"),
)
APPEARANCE_MEASURES = (
    Quantity("teeth", _LENGTH, "height of the pale band between the lips"),
    Quantity("nose_wrinkles", "dB", "contrast of the lines across the bridge of the nose"),
    Quantity("brow_furrows", "dB", "contrast of the upright lines between the brows"),
    Quantity("smile_lines", "dB", "contrast of the folds from the nose to the lip corners"),
)
MEASURES = SHAPE_MEASURES + APPEARANCE_MEASURES
MEASURE_NAMES = tuple(measure.name for measure in MEASURES)

_UPPER_WORDS, _LOWER_WORDS = (
    {"gaze", "brow", "eye", "lid", "wrinkles"},
    {"cheek", "nose", "mouth", "lip", "jaw", "teeth"},
)
UPPER_MEASURES = tuple(name for name in MEASURE_NAMES if _UPPER_WORDS & set(name.split("_")))
"""Those that are missing while the eyes are covered."""
LOWER_MEASURES = (
    *(name for name in MEASURE_NAMES if _LOWER_WORDS & set(name.split("_"))),
    "face_height",
    "smile_lines",
)
"""Those that are missing while the mouth is covered."""

SIGHT_NAMES = ("tracking_confidence", "upper_covered", "lower_covered", "stirred", "seat_change")
"""How well the face is seen in a frame. The last two are as in `Mesh`, and serve to link faces."""
