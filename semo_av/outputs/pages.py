"""Self-contained pages. A template extends ``page.html``, and whatever is put into it stays text."""

import base64
import hashlib
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import jinja2

_SAVE_FIGURES = """
for (const button of document.querySelectorAll("figure button[data-file]")) button.onclick = () => {
  const drawing = new XMLSerializer().serializeToString(button.closest("figure").querySelector("svg"));
  const href = URL.createObjectURL(new Blob([drawing], {type: "image/svg+xml"}));
  Object.assign(document.createElement("a"), {href, download: button.dataset.file}).click();
};
"""
"""The only script that a page may run: its security policy names this one by its hash."""


def render(package: str, template: str, filters: Mapping[str, Callable[..., Any]] = {}, /, **values: Any) -> str:
    """Fill a template from the ``templates`` folder of ``package``."""
    pages = _environment(package)
    pages.filters.update(filters)
    return pages.get_template(template).render(values)


def data_address(content: str | bytes, media_type: str = "image/svg+xml") -> str:
    packed = content.encode() if isinstance(content, str) else content
    return f"data:{media_type};base64,{base64.b64encode(packed).decode()}"


@cache
def _environment(package: str) -> jinja2.Environment:
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader("semo_av.outputs")])
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, auto_reload=False)
    digest = base64.b64encode(hashlib.sha256(_SAVE_FIGURES.encode()).digest()).decode()
    pages.globals |= {"script": _SAVE_FIGURES, "script_hash": f"sha256-{digest}"}
    return pages
