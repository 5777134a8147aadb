import cv2
import numpy as np

from semo_av.face.tracker import measure_faces
from semo_av.media.probe import probe
from semo_av.media.video import read_frames
from semo_av.people.faces import link
from tests.support.people import frames, portrait


def tracks_in(pictures, chunk_frames=1000, stills=False):
    starts = range(0, len(pictures), chunk_frames)
    parts = (frames(pictures[start : start + chunk_frames], first=start) for start in starts)
    return link([measure_faces(part, stills=stills) for part in parts])


def tracks_of(video, fps=10, end_s=np.inf):
    return link([measure_faces(read_frames(probe(video), 0, end_s, fps=fps))])


def hidden(picture, landmarks, radii, colour):
    """The sample portrait with an oval over some of its landmarks. The radii are in face widths."""
    points = portrait().landmarks[:, :2]
    size = 2 * np.ptp(points[:, 0]) * np.array(radii)
    return cv2.ellipse(picture.copy(), (tuple(points[list(landmarks)].mean(axis=0)), tuple(size), 0), colour, -1)
