"""The manual's examples, run page by page and in order, as a reader would type them.

Two things stand in for what would take minutes: a few clips of EmoDB for all of it, and the smallest Whisper for the
default ones. The benchmarks and the scripts that build the shipped models are only imported.
"""

import importlib
import os
import re
import runpy
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pandas as pd
import pytest

from semo_av.errors import InputError
from semo_av.voice.neural.checkpoints import find_checkpoint
from tests.support.studio import PATIENCE_S
from tests.support.study import write_study

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("data_manifests/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$|(?<=\n\n)((?: {4}[^\n]*\n)+)", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"`([\w/-]+\.(?:csv|yaml|srt|vtt))`")
PORT = re.compile(r"\b878[67]\b")
INSTALLS = re.compile(r"make |python -m venv |uv |\S*pip install ")
"""These need a package index. `.ci/run` runs make, and installs with pip."""
MEASURES = re.compile(r"python -m (benchmarks|scripts|examples)\.")
TINY = "openai/whisper-tiny"


def name_of(page):
    return page.relative_to(ROOT).as_posix()


class Terminal:
    """Runs a page's commands in the current folder."""

    def __init__(self, cli, stack):
        self._cli, self._jobs, self._ports = cli, stack, {}

    def run(self, line):
        line = PORT.sub(lambda port: self._ports.setdefault(port[0], free_port()), line)
        match shlex.split(line.partition(" > ")[0], comments=True):
            case ["semo-av", "studio" | "live", *rest] as words if "--headless" not in rest:
                self._open_studio(words[1:])
            case ["semo-av", *words]:
                outcome = self._cli(*self._with_small_models(words))
                assert outcome.status == 0, f"{line}\n{outcome.err}"
            case ["dask", *words, "&"]:
                pytest.importorskip("distributed")
                self._start(["dask", *words])
            case ["kill", *_]:
                self._jobs.close()
            case words:
                assert not words or INSTALLS.match(line) or MEASURES.match(line), f"no test runs: {line}"

    def _start(self, words, **settings):
        process = self._jobs.enter_context(subprocess.Popen([sys.executable, "-m", *words], **settings))
        self._jobs.callback(process.terminate)
        return process

    def _open_studio(self, words):
        """The browser that it starts prints the address that it was given."""
        browser = shlex.join([sys.executable, "-c", "import sys; print('opened', sys.argv[1])"]) + " %s"
        studio = self._start(["semo_av", *words], env=os.environ | {"BROWSER": browser}, stdout=subprocess.PIPE)
        address = next(line for line in studio.stdout if line.startswith(b"opened")).split()[1].decode()
        page = httpx.get(address, follow_redirects=True, trust_env=False, timeout=PATIENCE_S)
        assert "semo-av studio" in page.text and address.endswith("#live" if words[0] == "live" else "#review")
        self._jobs.close()

    def _with_small_models(self, words):
        if "--transcribe" in words and "--recognizer" not in words:
            words = [*words, "--recognizer", TINY]
        if "--model whisper" not in " ".join(words):
            return words
        if words[0] != "analyze":
            return [*words, "--encoder", TINY]
        # The shipped head takes no other Whisper than its own.
        self.run("semo-av train study.csv -o tiny-head --model whisper")
        return ["tiny-head" if word == "whisper" else word for word in words]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


def lay_out_corpora(data, folder, clips):
    """Of EmoDB, some ``clips`` of each person's each emotion, with the manifest to match."""
    (folder / "emodb").mkdir(parents=True)
    for corpus in data.iterdir():
        if corpus.name != "emodb":
            (folder / corpus.name).symlink_to(corpus)
    manifest = pd.read_csv(ROOT / "data_manifests" / "emodb.csv", dtype=str).groupby(["person", "emotion"]).head(clips)
    for name in manifest["path"]:
        (folder / "emodb" / name).symlink_to(data / "emodb" / name)
    Path("data_manifests").mkdir()
    manifest.to_csv("data_manifests/emodb.csv", index=False)


@pytest.fixture
def text(page, request, tmp_path, monkeypatch):
    """The page's text, in a folder that holds what its examples take for granted."""
    text, work = page.read_text("utf-8"), tmp_path / "checkout"
    commands = "\n".join(re.findall(r"^ *semo-av .*", text, re.MULTILINE))
    work.mkdir()
    (work / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(work)
    if re.search("--model whisper|--transcribe", commands):
        pytest.importorskip("torch")
        try:
            find_checkpoint(TINY)
        except InputError as error:
            pytest.skip(str(error))
        write_study(work, takes=1).to_csv("study.csv", index=False)
    if "../shared/data" in commands:
        clips = 2 if ROOT / "docs" in page.parents else 1
        lay_out_corpora(request.getfixturevalue("data"), tmp_path / "shared" / "data", clips)
    if re.search("cache clear|--scheduler", commands):
        monkeypatch.setenv("SEMO_AV_CACHE", str(tmp_path / "cache"))
    return text


@pytest.mark.parametrize(
    "page", [page for page in PAGES if re.search(r"^ *semo-av |^```python", page.read_text("utf-8"), re.M)], ids=name_of
)
def test_the_examples_run(text, cli):
    with ExitStack() as jobs:
        terminal = Terminal(cli, jobs)
        for block in BLOCK.finditer(text):
            language, code = block[1], block[2] or block[3]
            if language == "python":
                Path("example.py").write_text(code, "utf-8")
                runpy.run_path("example.py")
            elif language in ("csv", "yaml", "srt"):
                for name in FILE_NAME.findall(text[: block.start()].split("\n\n")[-2])[-1:]:
                    Path(name).parent.mkdir(exist_ok=True)
                    Path(name).write_text(code, "utf-8")
            else:
                for line in map(str.strip, code.replace("\\\n", " ").splitlines()):
                    if language == "sh" or line.startswith("semo-av "):
                        terminal.run(line)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere_and_named_modules_import(page):
    text = page.read_text("utf-8")
    for link in (link for link in re.findall(r"\]\(([^)]+)\)", text) if "://" not in link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], link
    for name in re.findall(r"python -m ((?:benchmarks|scripts|examples)\.\w+)", text):
        importlib.import_module(name)
