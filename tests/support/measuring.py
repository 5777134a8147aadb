"""Helpers for tests of the measuring stage."""

from dataclasses import fields

import numpy as np

from semo_av.measuring.measurements import Request
from semo_av.measuring.run import measure_all
from tests.support.media import demo_scene, write_media


def measure(*paths, jobs=2, cache=True, scheduler=None, progress=None, fps=5, **settings):
    requests = [Request(path, fps=fps, **settings) for path in paths]
    results = list(measure_all(requests, jobs=jobs, cache=cache, scheduler=scheduler, progress=progress))
    assert [request for request, _ in results] == requests
    return [outcome for _, outcome in results]


def write_interview(path, repeats):
    """The demo's smile, 3.2 s long, over and over at 5 frames a second, with a key frame every 2 s."""
    images, samples = demo_scene()
    return write_media(path, images[::5] * repeats, np.tile(samples, repeats), video={"fps": 5, "gop_size": 10})


def assert_identical(first, second):
    assert (first.content_hash, first.missing_s, first.notes) == (second.content_hash, second.missing_s, second.notes)
    np.testing.assert_array_equal(first.frame_time_s, second.frame_time_s)
    for one, other in zip((*first.faces, first.voice), (*second.faces, second.voice), strict=True):
        for field in fields(one) if one or other else ():
            np.testing.assert_equal(getattr(one, field.name), getattr(other, field.name))
