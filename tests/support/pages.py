"""Checks on a page that a browser has drawn."""

_CLIPPED = """() => [...document.querySelectorAll("svg text")].filter((text) => {
  const own = text.getBoundingClientRect(), frame = text.closest("svg").getBoundingClientRect();
  return Math.min(own.left - frame.left, own.top - frame.top, frame.right - own.right, frame.bottom - own.bottom) < -1;
}).map((text) => text.textContent)"""


def clipped_text(page):
    """Every text that reaches outside its figure."""
    return page.evaluate(_CLIPPED)
