"""semo-av studio"""

from pathlib import Path
from typing import Annotated

import typer

Folder = Annotated[
    Path, typer.Argument(metavar="[DIR]", exists=True, file_okay=False, help="The only folder that the studio opens.")
]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="The port; by default 8765, or any if that is taken.")]
Browser = Annotated[bool, typer.Option(help="Open the studio in the browser.")]


def command(folder: Folder = Path(), port: Port = None, browser: Browser = True) -> None:
    """Open the studio: live sessions, review of results, and a rule editor."""
    run(folder, port, page="review", browser=browser)


def run(folder: Path, port: int | None, *, page: str, browser: bool) -> None:
    from semo_av.studio.server import serve

    serve(folder, port, page=page, browser=browser)
