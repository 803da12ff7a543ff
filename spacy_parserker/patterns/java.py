"""Regular expressions as Java reads them, since Tregex's are Java's.

Whatever Python would read in another way is either respelt or refused.
"""

import re
from math import prod

import regex

_MAX_COPIES = 100_000  # Compiling (a{9}){9} makes 81 copies of the a.
_ESCAPE = r"\\[pP]\{[^}]*\}|\\."
_PIECE = re.compile(
    rf"{_ESCAPE}|\[\^?\]?(?:\\.|[^\\\]])*\]|\{{\d+(?:,\d*)?\}}|\{{"
    r"|\(\?(?:[=!>]|<[=!]|<[a-zA-Z]|[imsuU-]*[:)])|\([?*].?"
)
_SHARED = re.compile(r"\\([AbBZzfnrtuxpP1-9]|[\W_]|[pP]\{.*)|\{\d.*|\(\?([=!>]|<.|.*[:)])")
_ASCII = {"d": "digit", "s": "space", "w": "word"}
_POSIX = "Lower|Upper|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space"


def compile_java(source: str, any_case: bool) -> "regex.Pattern[str]":
    r"""As in Java, \w and \p{Alpha} know only ASCII, unless the expression begins with (?U)."""
    counts = re.findall(r"([)}]?)\{(\d+)", source)
    innermost = max((int(count) for closing, count in counts if not closing), default=1)
    if prod(int(n) or 1 for closing, n in counts if closing) * innermost > _MAX_COPIES:
        raise regex.error(f"it repeats something over {_MAX_COPIES:,} times")
    flags = "".join(re.findall(r"\(\?([a-zA-Z]+)", source))
    if "i" in flags and "u" not in flags.lower() and not source.isascii():
        raise regex.error("(?i) knows only ASCII, and (?iu) all letters")
    is_unicode = bool(re.match(r"\(\?[a-z]*U", source))
    respelt = _PIECE.sub(lambda found: _respell(found[0], is_unicode), source)
    # Version 1 has sets within sets, and (?-f) keeps it from taking "ß" for "ss".
    return regex.compile(f"(?-f){respelt}", regex.V1 | (regex.IGNORECASE if any_case else 0))


def _respell(piece: str, is_unicode: bool) -> str:
    if piece.startswith("["):
        if found := re.search(r"\[|&&|--|\|\||~~", re.sub(_ESCAPE, "x", piece[1:])):
            raise regex.error(f"{found[0]} is not supported inside square brackets")
        return re.sub(_ESCAPE, lambda found: _respell(found[0], is_unicode), piece)
    if found := re.fullmatch(rf"\\([dswDSW])|\\([pP])\{{({_POSIX})\}}", piece):
        name = found[3] or _ASCII[found[1].lower()]
        negation = "^" if piece[1].isupper() else ""
        return piece if is_unicode else rf"[{negation}[[:{name}:]&&\x00-\x7f]]"
    if not _SHARED.fullmatch(piece) or (piece[0] == "(" and "U" in piece[2:-1] and not is_unicode):
        raise regex.error(f"Java and Python do not read {piece} alike")
    return piece[:-1].replace("U", "u") + piece[-1] if piece[0] == "(" else piece
