"""Tree patterns: Tregex (Levy and Andrew 2006), with the spellings and macros of NLTK's tgrep."""

from .pattern import Match, Pattern
from .table import MatchedNode

__all__ = ["Match", "MatchedNode", "Pattern"]
