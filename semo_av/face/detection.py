"""Finding faces that are not yet followed, at the least cost: only where the picture has changed."""

import math
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from semo_av.face.graph import Graph, bindings
from semo_av.face.mesh import MODEL_PX, REGION_MARGIN, Region
from semo_av.media.video import Frame

View = tuple[int, int, int, int]
"""Left, top, right and bottom, in displayed pixels."""

_SMALLEST_TILE_PX = 480
_TILE_OVERLAP = 1 / 6
_MOST_TILES_ACROSS = 12
_GLANCE_PX = 96
_GLANCE_EVERY_S = 0.45
_GLANCE_WHEN_ALONE_S = 0.09
_CHANGED_LEVELS = 20
_CHANGED_PIXELS = 5
_CUT_SHARE = 0.3

_NODES = """
    node {
        calculator: "SsdAnchorsCalculator" output_side_packet: "anchors"
        options { [mediapipe.SsdAnchorsCalculatorOptions.ext] {
            input_size_width: 192 input_size_height: 192 min_scale: 0.1484375 max_scale: 0.75 num_layers: 1 strides: 4
            anchor_offset_x: 0.5 anchor_offset_y: 0.5 aspect_ratios: 1 interpolated_scale_aspect_ratio: 0
            fixed_anchor_size: true
        } }
    }
    node {
        calculator: "TensorsToDetectionsCalculator" input_side_packet: "ANCHORS:anchors"
        input_stream: "TENSORS:tensors" output_stream: "DETECTIONS:candidates"
        options { [mediapipe.TensorsToDetectionsCalculatorOptions.ext] {
            num_classes: 1 num_boxes: 2304 num_coords: 16 x_scale: 192 y_scale: 192 w_scale: 192 h_scale: 192
            keypoint_coord_offset: 4 num_keypoints: 6 reverse_output_order: true sigmoid_score: true
            score_clipping_thresh: 100 min_score_thresh: 0.5
        } }
    }
    node {
        calculator: "NonMaxSuppressionCalculator" input_stream: "candidates" output_stream: "detections"
        options { [mediapipe.NonMaxSuppressionCalculatorOptions.ext] {
            min_suppression_threshold: 0.3 overlap_type: INTERSECTION_OVER_UNION algorithm: WEIGHTED
        } }
    }
    node { calculator: "ImagePropertiesCalculator" input_stream: "IMAGE:image" output_stream: "SIZE:size" }
    node {
        calculator: "DetectionsToRectsCalculator"
        input_stream: "DETECTIONS:detections" input_stream: "IMAGE_SIZE:size" output_stream: "NORM_RECTS:boxes"
        options { [mediapipe.DetectionsToRectsCalculatorOptions.ext] {
            rotation_vector_start_keypoint_index: 0 rotation_vector_end_keypoint_index: 1
            rotation_vector_target_angle_degrees: 0
        } }
    }
"""


@cache
def _graph() -> Graph:
    return Graph("face_detection/face_detection_full_range_sparse.tflite", _NODES, ("boxes",), zero_centred=True)


def detect(frame: Frame, view: View) -> list[Region]:
    """Likely faces in one view, the likeliest first."""
    left, top, right, bottom = view
    side = max(right - left, bottom - top)
    width, height = (max(2, 2 * round(MODEL_PX / 2 * length / side)) for length in (right - left, bottom - top))
    picture = np.zeros((MODEL_PX, MODEL_PX, 3), np.uint8)
    picture[:height, :width] = frame.rgb(view, (width, height))
    packet = _graph().run(picture).get("boxes")
    regions = []
    for message in bindings()._packet_getter._get_serialized_proto_list(packet) if packet is not None else ():
        # Five fields of protobuf, each a tag and a float.
        x, y, tall, wide, lean_rad = np.ndarray(5, "<f4", message, offset=1, strides=5).tolist()
        regions.append(Region(left + x * side, top + y * side, REGION_MARGIN * max(tall, wide) * side, lean_rad))
    return regions


def views(width: int, height: int) -> list[View]:
    """The whole picture, then overlapping tiles in which a small face is large enough to detect: six in 1080p."""
    side = max(_SMALLEST_TILE_PX, 2 * min(width, height) // 3)
    whole = (0, 0, width, height)
    if max(width, height) <= 1.25 * side:
        return [whole]

    def spans(length: int) -> list[tuple[int, int]]:
        if length <= 1.1 * side:
            return [(0, length)]
        count = min(_MOST_TILES_ACROSS, 1 + math.ceil((length - side) / (side * (1 - _TILE_OVERLAP)) - 0.01))
        return [
            (start, start + side) for start in (2 * (np.linspace(0, length - side, count) // 2)).astype(int).tolist()
        ]

    return [whole, *((left, top, right, bottom) for top, bottom in spans(height) for left, right in spans(width))]


class Lookout:
    """Decides when and where to run the detector.

    It glances at a thumbnail about twice a second. A view that has changed since it was last searched, outside the
    faces being followed, waits its turn. After a cut, or when asked, all changed views are searched at once.
    """

    def __init__(self, width: int, height: int) -> None:
        self.size = (width, height)
        self._views = views(width, height)
        self._shrink = _GLANCE_PX / max(width, height)
        self._thumbnail_size = tuple(max(2, 2 * round(self._shrink * length / 2)) for length in self.size)
        black = np.zeros(self._thumbnail_size[::-1], np.uint8)
        self._searched = dict.fromkeys(self._views, black)
        """The thumbnail at each view's last search; the view that has waited longest comes first."""
        self._last_glance = black
        self._last_glance_s = -math.inf

    def _cells(self, box: Sequence[float]) -> tuple[slice, slice]:
        left, top, right, bottom = (max(0, round(edge * self._shrink)) for edge in box)
        return slice(top, bottom), slice(left, right)

    def due(self, frame: Frame, followed: Sequence[Region], *, urgent: bool) -> list[View]:
        """The views to search in this frame."""
        wait_s = _GLANCE_EVERY_S if followed else _GLANCE_WHEN_ALONE_S
        if not urgent and frame.time_s - self._last_glance_s < wait_s:
            return []
        glance = np.asarray(cv2.cvtColor(frame.rgb(None, self._thumbnail_size), cv2.COLOR_RGB2GRAY), np.uint8)
        cut = (cv2.absdiff(glance, self._last_glance) > _CHANGED_LEVELS).mean() > _CUT_SHARE
        self._last_glance, self._last_glance_s = glance, frame.time_s
        unclaimed = np.ones(glance.shape, bool)
        for x, y, side, _ in followed:
            unclaimed[self._cells((x - side / 2, y - side / 2, x + side / 2, y + side / 2))] = False
        changed = [
            view
            for view, before in self._searched.items()
            if ((cv2.absdiff(glance, before) > _CHANGED_LEVELS) & unclaimed)[self._cells(view)].sum() >= _CHANGED_PIXELS
        ]
        chosen = sorted(changed, key=self._views.index) if urgent or cut else changed[:1]
        for view in chosen:
            del self._searched[view]
            self._searched[view] = glance
        return chosen
