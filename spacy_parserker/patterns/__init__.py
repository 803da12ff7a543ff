"""Tree patterns: Tregex (Levy and Andrew 2006), with the spellings and macros of NLTK's tgrep."""

from .lookup import MatchedNode
from .pattern import Match, Pattern

__all__ = ["Match", "MatchedNode", "Pattern"]
