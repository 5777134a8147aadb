"""What index.html costs for a large study: python -m benchmarks.study_report [FOLDER]

The study is synthetic: parts of the demo stand for 5,000 trials, and seeded noise parts their summary rows.
"""

import shutil
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import semo_av
from benchmarks.report import DEMO
from semo_av.analysis.tables import joined
from semo_av.outputs.study.page import INDEX, StudyReport

CONDITIONS = {"rest": (0, 3.2), "joke": (3.2, 6.2), "jump scare": (5.6, 8.6), "bad news": (8.6, 12)}


def write_large_study(folder: Path, trials: int, people: int) -> float:
    """Return the CPU seconds spent on the page."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = "".join(f"{DEMO},1,{name},{start_s},{end_s}\n" for name, (start_s, end_s) in CONDITIONS.items())
    (folder / "parts.csv").write_text(f"path,person,condition,start,end\n{rows}")
    analysis, random = semo_av.analyze(folder / "parts.csv", jobs=1), np.random.default_rng(0)
    [recording], report = analysis.recordings, StudyReport()
    summary = {name: np.resize(values, trials) for name, values in joined(recording.parts("summary")).items()}
    for name in ("valence", "arousal", "au04", "au06", "au12", "pitch_level_rel"):
        summary[name] = summary[name] + random.normal(0, 0.1, trials)
    summary["face_coverage"] = random.beta(9, 1, trials)
    summary |= {"row": np.arange(trials) + 1, "path": np.array([f"clip{row}.mp4" for row in range(trials)], object)}
    summary["person"] = np.array([f"p{row * people // trials}" for row in range(trials)], object)
    began_s = time.process_time()
    for row, (path, person) in enumerate(zip(summary["path"], summary["person"], strict=True)):
        result = recording.tracks[row % len(CONDITIONS)]
        columns = {**result.case.trial.columns, "age": str(20 + row * people // trials % 50)}
        trial = replace(result.case.trial, name=path, person=person, row=row + 1, columns=columns)
        copy = replace(result, case=replace(result.case, trial=trial, content_hash=path))
        vars(copy)["moments"] = result.moments  # The tables are made with or without the page.
        report.follow(copy, [])
        report.add(replace(recording, tracks=(copy,)), path)
    report.write(folder / INDEX, summary, analysis.settings, [])
    return time.process_time() - began_s


def main(folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    cpu_s, index = write_large_study(folder, trials=5000, people=250), folder.resolve() / INDEX
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")

        def browser_s() -> float:
            return next(
                m["value"] for m in session.send("Performance.getMetrics")["metrics"] if m["name"] == "ThreadTime"
            )

        before_s = browser_s()
        page.goto(index.as_uri())
        page.wait_for_selector("#figures[aria-busy=false]")
        drawn_s = browser_s() - before_s
    size_mb = index.stat().st_size / 1e6
    print(f"{size_mb:.1f} MB, written in {cpu_s:.1f} CPU s; opened and drawn in {drawn_s:.2f} CPU s of the browser")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
