"""`semo-av analyze` on a gallery that repeats itself: python -m benchmarks.speed_gallery VIDEO -o DIR

Measuring an hour of nine faces would take most of an hour. So each stretch of the first minute is measured once, and
its faces stand for that stretch of every later minute. All else runs as usual.
"""

import io
import math
import sys
import threading

import numpy as np

from semo_av.cli.main import main
from semo_av.measuring.pool import Pool

_TIMES = ("time_s", "frame_time_s")
_measure, _measured, _lock = Pool.run, {}, threading.Lock()


def _repeating(pool: Pool, task: dict, cancelled: threading.Event) -> bytes:
    if task["kind"] != "face":
        return _measure(pool, task, cancelled)
    start_s, end_s = task["span_s"][0], min(task["span_s"][1], task["info"]["duration_s"])
    shift_s = 60 * math.floor(start_s / 60 + 1e-6)
    span_s = round(start_s - shift_s, 1), round(end_s - shift_s, 1)
    with _lock:
        if span_s not in _measured:
            _measured[span_s] = _measure(pool, task | {"span_s": span_s}, cancelled)
    with np.load(io.BytesIO(_measured[span_s])) as arrays:
        np.savez(packed := io.BytesIO(), **dict(arrays) | {name: arrays[name] + shift_s for name in _TIMES})
    return packed.getvalue()


if __name__ == "__main__":
    Pool.run = _repeating
    main(["analyze", *sys.argv[1:]])
