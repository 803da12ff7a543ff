"""The head of a name of several words.

Universal Dependencies gives a person's name to its first word, and the name of a place or a
body to its last. A tree does not show which is which, so for English some words tell.
"""

from collections.abc import Sequence

_TITLES = {
    "mr", "mrs", "ms", "miss", "dr", "prof", "professor", "sir", "dame", "lord", "lady",
    "president", "king", "queen", "prince", "princess", "emperor", "pope", "senator", "sen", "rep",
    "gov", "governor", "gen", "general", "captain", "judge", "minister", "secretary", "chancellor",
    "mayor", "rev",
}  # fmt: skip
# Words that begin, and words that end, the name of something other than a person.
_BEGINNINGS = {
    "north", "south", "east", "west", "northern", "southern", "eastern", "western", "central",
    "upper", "lower", "middle", "new", "old", "great", "greater", "united", "national",
    "international", "royal", "federal", "first", "second", "saint", "st", "american", "british",
    "european",
}  # fmt: skip
_ENDINGS = {
    "inc", "corp", "co", "ltd", "plc", "company", "corporation", "group", "bank", "association",
    "council", "committee", "commission", "agency", "department", "ministry", "office", "party",
    "union", "university", "college", "school", "institute", "church", "museum", "hospital",
    "court", "house", "hall", "center", "centre", "street", "road", "avenue", "square", "park",
    "bridge", "station", "airport", "city", "county", "state", "states", "republic", "kingdom",
    "empire", "island", "islands", "river", "lake", "sea", "ocean", "bay", "valley", "mountains",
    "war", "act", "treaty", "day", "news", "times", "press", "services",
}  # fmt: skip


def find_name_head(words: Sequence[str], determiner: str) -> int:
    """The position of the head among a name's words. ``determiner`` is the one before, or ""."""
    names = [word.lower().rstrip(".") for word in words]
    is_thing = determiner.lower() in ("the", "a", "an") or names[-1] in _ENDINGS
    titles = [i for i, name in enumerate(names[:-1]) if name in _TITLES]
    if titles and names[-1] not in _ENDINGS:
        return titles[-1] + 1
    return len(names) - 1 if is_thing or names[0] in _BEGINNINGS else 0
