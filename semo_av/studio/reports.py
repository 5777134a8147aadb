"""The reports in results folders. Anyone may have written these pages, so they run apart from the studio's own."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from semo_av.errors import UsageError
from semo_av.outputs.folders import LEDGER
from semo_av.outputs.report import REPORT
from semo_av.outputs.study.page import INDEX
from semo_av.studio.workspace import Workspace

_SENT = (REPORT, INDEX, "summary.csv")
"""The study's report links to the others."""
_APART = (
    "sandbox allow-scripts allow-downloads; default-src 'none'; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def report_name(workspace: Workspace, path: Path) -> str | None:
    """How pages name it, if it is there and is one of ours."""
    is_ours = path.name in _SENT and workspace.holds(path) and (path.parent / LEDGER).is_file()
    return workspace.name(path) if is_ours and path.is_file() else None


def send_report(request: Request) -> Response:
    """The address ends in the report's own path, so that the study's report finds those of its recordings."""
    workspace, name = request.app.state.workspace, request.path_params["path"]
    if not report_name(workspace, path := workspace.path(name)):
        raise UsageError(f"{name}: there is no such report")
    return FileResponse(path, headers={"Content-Security-Policy": _APART})


routes = [Route("/reports/{path:path}", send_report)]
