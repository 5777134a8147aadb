"""Cutting a person's time into segments that follow speech and changes of expression, without flicker."""

from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import softmax

from semo_av.analysis.scoring import Scoring
from semo_av.arrays import FloatArray
from semo_av.fusion import Judgement, Modality, overlaps
from semo_av.fusion import winners as winners


@dataclass
class _Piece:
    start_s: float
    end_s: float
    utterance: int
    emotion: int


def smoothed_probabilities(scoring: Scoring, modality: Modality = "both") -> FloatArray:
    """Shape (ticks, emotions), from log scores averaged over a short window. NaN where there is no evidence."""
    person, scores = scoring.person, scoring.moments.scores[modality]
    if person.timed and len(scores) > 1:
        width = int(scoring.method.rules.settings["smoothing_s"] / np.median(np.diff(person.tick_s))) // 2 * 2 + 1
        heard = np.isfinite(scores[:, :1])
        share = uniform_filter1d(heard.astype(float), width, axis=0)
        scores = uniform_filter1d(np.nan_to_num(scores), width, axis=0) / np.where(heard, share, np.nan)
    return softmax(scores, axis=1)


def find_segments(scoring: Scoring) -> tuple[FloatArray, FloatArray]:
    """The segments' starts and ends. Time without evidence lies in no segment."""
    cuts = _cuts(scoring)
    emotions = winners(judge_segments(scoring, cuts[:-1], cuts[1:]).scores())
    utterances = scoring.person.utterance_at((cuts[:-1] + cuts[1:]) / 2)
    pieces = [_Piece(*piece) for piece in zip(cuts[:-1], cuts[1:], utterances, emotions, strict=True) if piece[3] >= 0]
    segments = _joined(pieces, scoring.method.rules.settings["shortest_segment_s"])
    return np.array([piece.start_s for piece in segments]), np.array([piece.end_s for piece in segments])


def judge_segments(scoring: Scoring, start_s: FloatArray, end_s: FloatArray) -> Judgement:
    """An utterance or a sequence is one act, judged at its peak. A pause may be long, so it is averaged."""
    acts = np.full(len(start_s), not scoring.person.timed)
    if voice := scoring.person.voice:
        acts[[span for span, *_ in overlaps(voice.start_s, voice.end_s, start_s, end_s)]] = True
    return scoring.judge(start_s, end_s, at_peak=acts)


def _cuts(scoring: Scoring) -> FloatArray:
    """The edges of utterances, and the changes in the face but for those that would clip an utterance."""
    person, voice = scoring.person, scoring.person.voice
    edges = np.r_[person.start_s, person.end_s, *((voice.start_s, voice.end_s) if voice else ())]
    edges = np.unique(edges.clip(person.start_s, person.end_s))
    if scoring.face is None:
        return edges
    changes = _face_changes(scoring)
    after = np.searchsorted(edges, changes).clip(1, len(edges) - 1)
    room_s = np.minimum(changes - edges[after - 1], edges[after] - changes)
    clipping = (room_s < scoring.method.rules.settings["shortest_segment_s"]) & (person.utterance_at(changes) >= 0)
    # A face that is unseen or unscored at either end leaves that time without a segment, however short it is.
    seen_s = np.array([scoring.face.start_s[0], scoring.face.end_s[-1]]).clip(person.start_s, person.end_s)
    return np.unique(np.r_[edges, seen_s[person.utterance_at(seen_s) < 0], changes[~clipping]])


def _face_changes(scoring: Scoring) -> FloatArray:
    """When the face takes on another expression, or leaves or returns, for long enough and clearly enough."""
    person, settings = scoring.person, scoring.method.rules.settings
    probabilities = smoothed_probabilities(scoring, "face")
    states = np.c_[np.nan_to_num(probabilities), np.isnan(probabilities[:, 0])]
    totals = np.vstack([np.zeros(states.shape[1]), states.cumsum(axis=0)])
    best = states.argmax(axis=1)
    bounds = np.r_[0, np.flatnonzero(np.diff(best)) + 1, len(best)]
    current, departure, changes = best[0], None, []
    for first, last in pairwise(bounds):
        if best[first] == current:
            departure = None
            continue
        departure = first if departure is None else departure
        if person.tick_end_s[last - 1] - person.tick_s[departure] >= settings["shortest_segment_s"]:
            mean = (totals[last] - totals[departure]) / (last - departure)
            if mean.max() - mean[current] >= settings["change_margin"]:
                # One long run is the change itself; short ones before it were only the way there.
                long = person.tick_end_s[last - 1] - person.tick_s[first] >= settings["shortest_segment_s"]
                changes.append(person.tick_s[first if long else departure])
                current = mean.argmax()
            departure = None
    return np.array(changes)


def _joined(pieces: list[_Piece], shortest_s: float) -> list[_Piece]:
    """Join neighbours that say the same of one utterance or one pause, and give short pauses to their neighbours."""

    def is_short_pause(piece: _Piece) -> bool:
        return piece.utterance < 0 and piece.end_s - piece.start_s < shortest_s

    joined: list[_Piece] = []
    for piece, following in zip_longest(pieces, pieces[1:]):
        last = joined[-1] if joined and joined[-1].end_s == piece.start_s else None
        if is_short_pause(piece) and following and following.start_s == piece.end_s:
            leads_in = last is None or last.emotion != piece.emotion == following.emotion
            if leads_in:
                following.start_s = piece.start_s
                continue
        if last and (is_short_pause(piece) or (last.utterance, last.emotion) == (piece.utterance, piece.emotion)):
            last.end_s = piece.end_s
        else:
            joined.append(piece)
    return joined
