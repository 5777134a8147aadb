"""The manual's examples, run page by page and in order, as a reader would type them."""

import importlib.util
import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"`([\w/-]+\.(?:csv|yaml|srt|vtt))`")
# These wait for a person, a device or a cluster. The studio's, live and cluster tests run them.
WAITS = re.compile(r"semo-av studio|semo-av live(?!.*--replay)|--scheduler")
CLIPS_PER_PERSON_AND_EMOTION = 2


def thinned_emodb(data, folder):
    """Enough of every person and emotion for each command to work, and few enough for it to be quick."""
    folder.mkdir(parents=True)
    clips = {}
    for clip in sorted((data / "emodb").glob("*.flac")):
        clips.setdefault((clip.name[:2], clip.name[5]), []).append(clip)
    for some in clips.values():
        for clip in some[:CLIPS_PER_PERSON_AND_EMOTION]:
            (folder / clip.name).symlink_to(clip)


def run_commands(cli, code):
    for line in code.replace("\\\n", " ").splitlines():
        if line.startswith("semo-av ") and not WAITS.search(line):
            outcome = cli(*shlex.split(line.partition(" > ")[0], comments=True)[1:])
            assert outcome.status == 0, f"{line}\n{outcome.err}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run(page, cli, request, tmp_path, monkeypatch):
    text, work = page.read_text("utf-8"), tmp_path / "checkout"
    if re.search(r"^semo-av .*(--model whisper|--transcribe)", text, re.MULTILINE):
        pytest.importorskip("torch")
    if re.search(r"^semo-av .*\.\./shared/data", text, re.MULTILINE):
        thinned_emodb(request.getfixturevalue("data"), tmp_path / "shared" / "data" / "emodb")
    if "semo-av cache clear" in text:
        monkeypatch.setenv("SEMO_AV_CACHE", str(tmp_path / "cache"))
    work.mkdir()
    (work / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(work)
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if language == "sh":
            run_commands(cli, code)
        elif language == "python":
            Path("example.py").write_text(code, "utf-8")
            runpy.run_path("example.py")
        elif language in ("csv", "yaml", "srt") and (
            names := FILE_NAME.findall(text[: block.start()].split("\n\n")[-2])
        ):
            Path(names[-1]).parent.mkdir(exist_ok=True)
            Path(names[-1]).write_text(code, "utf-8")


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("data_manifests/*.md")], ids=lambda page: page.name)
def test_links_and_named_modules_exist(page):
    text = page.read_text("utf-8")
    links = [link.partition("#")[0] for link in re.findall(r"\]\(([^)]+)\)", text) if "://" not in link]
    assert [link for link in links if not (page.parent / link).exists()] == []
    assert [name for name in re.findall(r"python -m ([\w.]+\w)", text) if not importlib.util.find_spec(name)] == []
