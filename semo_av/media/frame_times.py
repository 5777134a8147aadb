"""When each frame of a video is shown, read without decoding any."""

from itertools import dropwhile

import numpy as np

from semo_av.arrays import FloatArray
from semo_av.media.container import main_stream, open_media, packets
from semo_av.media.info import MediaInfo


def frame_times(info: MediaInfo) -> FloatArray:
    with open_media(info.path) as container:
        stream = main_stream(container, "video")
        shown = dropwhile(lambda packet: not packet.is_keyframe, packets(container, stream))
        # AVI stores no presentation times, and a raw stream no times at all.
        stamps = [
            packet.dts if packet.pts is None or container.format.name == "avi" else packet.pts
            for packet in shown
            if not packet.is_discard
        ]
        if None in stamps:
            return np.arange(len(stamps)) / info.fps
        return (np.unique(np.array(stamps, float)) * float(stream.time_base) - info.origin_s).clip(min=0)
