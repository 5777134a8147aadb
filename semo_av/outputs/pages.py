"""Self-contained pages. A template extends ``page.html``, and whatever is put into it stays text."""

import base64
import hashlib
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import jinja2

_COMMON_SCRIPT = "page.js"


def render(
    package: str,
    template: str,
    filters: Mapping[str, Callable[..., Any]] = {},
    /,
    *,
    scripts: tuple[str, ...] = (),
    **values: Any,
) -> str:
    """Fill a template from the ``templates`` folder of ``package``. It may run only its ``scripts``, from there too."""
    pages = _environment(package)
    pages.filters.update(filters)
    return pages.get_template(template).render(values | _script(package, scripts))


def data_address(content: str | bytes, media_type: str = "image/svg+xml") -> str:
    packed = content.encode() if isinstance(content, str) else content
    return f"data:{media_type};base64,{base64.b64encode(packed).decode()}"


@cache
def _environment(package: str) -> "jinja2.Environment":
    import jinja2

    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader("semo_av.outputs")])
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, auto_reload=False)


@cache
def _script(package: str, names: tuple[str, ...]) -> dict[str, str]:
    """The page's one script, and the hash by which its security policy names it."""
    pages = _environment(package)
    assert pages.loader
    script = "\n".join(pages.loader.get_source(pages, name)[0] for name in (_COMMON_SCRIPT, *names))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return {"script": script, "script_hash": f"sha256-{digest}"}
