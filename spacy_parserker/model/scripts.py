"""Noticing text in a script that a model was not made for."""

import unicodedata
from collections import Counter
from collections.abc import Collection

LEAST = 6  # Fewer letters than this, as in a symbol or "OK", say nothing of a text's language.


def find_foreign_script(text: str, scripts: Collection[str]) -> str | None:
    """The commonest other script, if most letters are in none of these. No scripts means all."""
    if not scripts or ("LATIN" in scripts and text.isascii()):
        return None
    counts: Counter[str] = Counter()
    for letter, count in Counter(unicodedata.normalize("NFKC", text)).items():
        if letter.isalpha():
            is_wide = unicodedata.east_asian_width(letter) == "W"  # It says as much as a syllable.
            counts[unicodedata.name(letter, "CJK").split()[0]] += count * (3 if is_wide else 1)
    foreign = Counter({script: n for script, n in counts.items() if script not in scripts})
    if foreign.total() < LEAST or 2 * foreign.total() <= counts.total():
        return None
    return foreign.most_common(1)[0][0]
