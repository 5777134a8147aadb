"""Segments in the formats of ELAN, Praat and video players."""

import html
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from semo_av.analysis.result import RecordingAnalysis
from semo_av.formats.annotations import Annotation
from semo_av.formats.storage import write_text
from semo_av.outputs.stretches import is_certain
from semo_av.outputs.tiers import Tier, tiers_of
from semo_av.outputs.wording import clean, speaker_names
from semo_av.paths import link_to, relative_path

_ELAN_TYPES = {".wav": "audio/x-wav", ".mp4": "video/mp4", ".mov": "video/quicktime", ".mpg": "video/mpeg"}
_SPELLS_HOME = (
    "The ELAN files name your home folder, because ELAN finds a recording in no other way from where the results are."
)
_ELAN_SCHEMA = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


def write_elan(path: Path, recording: RecordingAnalysis) -> list[str]:
    """EAF 3.0, linked to the recording so that ELAN opens the two together."""
    date = datetime.now(UTC).isoformat(timespec="seconds")
    document = Element("ANNOTATION_DOCUMENT", _ELAN_SCHEMA, AUTHOR="semo-av", DATE=date, FORMAT="3.0", VERSION="3.0")
    header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    kind = recording.tracks[0].case.info.kind
    if linked := kind in ("video", "audio") and recording.path.is_file():
        SubElement(header, "MEDIA_DESCRIPTOR", _media_link(recording.path.resolve(), path.parent, kind))
    order, slots, count = SubElement(document, "TIME_ORDER"), list[tuple[float, str]](), 0
    for tier in tiers_of(recording):
        element = SubElement(
            document, "TIER", LINGUISTIC_TYPE_REF="semo-av", PARTICIPANT=tier.speaker, TIER_ID=tier.name
        )
        for start_s, end_s, text in tier.annotations:
            # Slots that annotations shared would move together when one is edited.
            count += 1
            own = {"TIME_SLOT_REF1": f"ts{2 * count - 1}", "TIME_SLOT_REF2": f"ts{2 * count}"}
            slots += zip((start_s, end_s), own.values(), strict=True)
            aligned = SubElement(
                SubElement(element, "ANNOTATION"), "ALIGNABLE_ANNOTATION", own, ANNOTATION_ID=f"a{count}"
            )
            SubElement(aligned, "ANNOTATION_VALUE").text = text
    for time_s, name in sorted(slots, key=lambda slot: slot[0]):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=str(round(1000 * time_s)))
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(count)
    SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="semo-av", TIME_ALIGNABLE="true")
    ElementTree.indent(document)
    write_text(path, f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(document, "unicode")}\n')
    return [_SPELLS_HOME] if linked and link_to(recording.path, path.parent).startswith("~") else []


def write_textgrid(path: Path, recording: RecordingAnalysis) -> None:
    """Praat's long text format, in UTF-8."""
    tiers = tiers_of(recording)
    ends_s = [annotation.end_s for tier in tiers for annotation in tier.annotations[-1:]]
    end_s = max(round(recording.tracks[0].case.info.duration_s, 3), 0.001, *ends_s)
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", f"xmax = {end_s}"]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, tier in enumerate(tiers, 1):
        intervals = list(_without_gaps(tier, end_s))
        fields = ['class = "IntervalTier"', f"name = {_praat_text(tier.name)}", "xmin = 0", f"xmax = {end_s}"]
        fields.append(f"intervals: size = {len(intervals)}")
        for index, (first_s, last_s, text) in enumerate(intervals, 1):
            fields += [f"intervals [{index}]:", f"    xmin = {first_s}", f"    xmax = {last_s}"]
            fields.append(f"    text = {_praat_text(text)}")
        lines += [f"    item [{number}]:", *(f"        {field}" for field in fields)]
    write_text(path, "\n".join(lines) + "\n")


def write_vtt(path: Path, recording: RecordingAnalysis) -> None:
    """A cue for each segment with a verdict. It names the speaker where there are several."""
    names, cues = speaker_names(recording.tracks), set()
    for name, result in zip(names, recording.tracks, strict=True):
        table, who = result.segments, f"{name}: " if len(set(names)) > 1 else ""
        certain = is_certain(table)
        for index, emotion in enumerate(table["emotion"]):
            start_ms, end_ms = (round(1000 * times[index]) for times in result.spans)
            words = table["transcript"][index] if "transcript" in table else None
            doubt = "" if certain[index] else ", uncertain"
            if emotion and end_ms > start_ms:
                lines = filter(None, [f"{who}{emotion} {table['confidence'][index]:.0%}{doubt}", words])
                cues.add((start_ms, end_ms, "\n".join(filter(None, map(_cue_text, lines)))))
    blocks = (f"{_cue_time(start_ms)} --> {_cue_time(end_ms)}\n{text}\n\n" for start_ms, end_ms, text in sorted(cues))
    write_text(path, "WEBVTT\n\n" + "".join(blocks))


def _media_link(media: Path, folder: Path, kind: str) -> dict[str, str]:
    """ELAN requires an absolute address. It holds only the name, so ELAN goes on to the relative one, and else asks.

    Its addresses are plain paths, with nothing percent-encoded.
    """
    link = {"MEDIA_URL": f"file:///{media.name}", "MIME_TYPE": _ELAN_TYPES.get(media.suffix.lower(), f"{kind}/*")}
    if Path(relative := relative_path(media, folder.resolve())).is_absolute():  # It is on another drive.
        link["MEDIA_URL"] = f"file:///{relative.lstrip('/')}"
    else:
        link["RELATIVE_MEDIA_URL"] = relative if relative.startswith("../") else f"./{relative}"
    return {name: clean(value) for name, value in link.items()}


def _without_gaps(tier: Tier, end_s: float) -> Iterator[Annotation]:
    reached_s = 0.0
    for annotation in tier.annotations:
        if annotation.start_s > reached_s:
            yield Annotation(reached_s, annotation.start_s, "")
        yield annotation
        reached_s = annotation.end_s
    if reached_s < end_s:
        yield Annotation(reached_s, end_s, "")


def _praat_text(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _cue_text(text: str) -> str:
    """A blank line would end the cue, and an arrow would start another."""
    return html.escape(" ".join(clean(text).split()), quote=False)


def _cue_time(time_ms: int) -> str:
    return f"{time_ms // 3_600_000:02}:{time_ms // 60_000 % 60:02}:{time_ms % 60_000 / 1000:06.3f}"
