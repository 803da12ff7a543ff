"""Text that is safe to show."""

import re

# Control codes, marks that turn the text after them around, and what XML cannot hold.
_UNSHOWABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufffe\uffff]"
)


def visible(text: str) -> str:
    """On one line, with any control code spelt out."""
    return escape_controls(re.sub(r"\s+", " ", text))


def escape_controls(text: str, keep: str = "") -> str:
    """With control and direction characters spelt out, but for those in ``keep``."""
    return _UNSHOWABLE.sub(lambda x: x[0] if x[0] in keep else ascii(x[0])[1:-1], text)
