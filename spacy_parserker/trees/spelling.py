"""Tokens as bracket notation spells them, and as plain text."""

import re
import unicodedata

_BRACKETS = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}
_PENN_TOKENS = {f"-{name}-" for name in _BRACKETS}
_NAME = r"[LR][RSC]B|U\+(?!D[89A-F])[0-9A-F]{4}"
_ESCAPED = re.compile(rf"-({_NAME})-|\\([/*])")
# What would break the notation, and a hyphen that would be read as opening an escape.
_UNSAFE = re.compile(rf"[()\\\s]|-(?=(?:{_NAME})[-()\\\s])")
# Latin ligatures, and full-width letters and digits. Full-width punctuation is Chinese's own.
_VARIANTS = (chr(code) for code in (*range(0xFB00, 0xFB07), *range(0xFF10, 0xFF5B)))
_PLAIN = str.maketrans("‘’‚‛“”„‟", "''''\"\"\"\"") | {
    ord(x): unicodedata.normalize("NFKC", x) for x in _VARIANTS if x.isalnum()
}
_PENN_SLASH = re.compile(r"(?<!\\)\\(?=[/*])")


def escape(token: str) -> str:
    """A token as brackets spell it: -LRB-, -RRB-, and -U+0020- for white space or a backslash.

    A token that is already a Penn bracket stays as it is, so reads back as the bracket.
    The backslash that Penn text puts before a slash or a star is dropped.
    """
    if token in _PENN_TOKENS:
        return token
    return _UNSAFE.sub(_escape_character, _PENN_SLASH.sub("", token))


def unescape(token: str) -> str:
    return _ESCAPED.sub(_unescape_character, token)


def plain(token: str) -> str:
    """The token as an encoder should see it: plain letters, straight quotes, no Penn spellings."""
    if token.isascii() and token.isalnum():
        return token
    return {"``": '"', "''": '"', "`": "'"}.get(token) or unescape(token).translate(_PLAIN)


def _escape_character(match: re.Match[str]) -> str:
    return {"(": "-LRB-", ")": "-RRB-"}.get(match[0]) or f"-U+{ord(match[0]):04X}-"


def _unescape_character(match: re.Match[str]) -> str:
    return match[2] or _BRACKETS.get(match[1]) or chr(int(match[1][2:], 16))


def name_script(token: str) -> str:
    """The script of a token's last letter, as Unicode's names begin. With none it is LATIN."""
    letter = next(filter(str.isalpha, reversed(token)), "a")
    return re.split("[ -]", unicodedata.name(letter, "CJK"))[0]
