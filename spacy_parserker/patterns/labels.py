"""Tests of a node's label: by its spelling, or by a regular expression."""

import re
import warnings
from collections.abc import Callable, Collection
from enum import Enum, auto

import regex

from ..errors import ParserkerError, ParserkerWarning, first_line
from ..trees.categories import names_phrase, split_label
from .cursor import Cursor
from .java import compile_java
from .lookup import Label

LabelTest = Callable[[Label], bool]
SECONDS = 1.0  # A regular expression may take this long over one label.
QUOTED = r'(i@)?"((?:[^"\\\n]|\\.)*)"'
EXPRESSION = r"(i@)?/((?:[^/\\\n]|\\.)*)/"
_NO_FUNCTION = re.compile(r"\[[^\]]*\]|-(?:[LR][RSC]B|NONE)-")
_PENN_FUNCTION = re.compile(
    r"(?<![A-Z])(SBJ|I?OBJ|PRD|TMP|LOC|DIR|MNR|CLR|TPC|LGS|VOC|DTV|BNF|(?<=-)(ADV|PRP|NOM))"
    r"(?![A-Z])|\b(S|SBAR|(N|V|P|ADJ|ADV)P)-(?=[A-Z]|/$)"
)


class View(Enum):
    """How a test sees a label such as NP-SBJ."""

    AS_ASKED = auto()  # With its function tags only if the test asks for one.
    WHOLE = auto()
    CATEGORY = auto()


def spell(label: Label) -> str:
    return label if isinstance(label, str) else "-".join(label)


def unquote(quoted: str) -> str:
    return quoted.replace('\\"', '"').replace("\\\\", "\\")


def find_function_tag(label: str) -> str:
    """The label, or /regular expression/, if it asks for a function tag. Otherwise ""."""
    if label.startswith("/"):
        return label if _PENN_FUNCTION.search(label) else ""
    return label if re.fullmatch(r"[A-Z]+(-[A-Z]{2,})+", label) and names_phrase(label) else ""


def list_function_tags(label: str) -> list[str]:
    """Those that a label asks for. In a /regular expression/, only the well-known ones are seen."""
    if label.startswith("/"):
        return [found[1] for found in _PENN_FUNCTION.finditer(label) if found[1]]
    return find_function_tag(label).split("-")[1:]


def warn_of_function_tags(lacking: Collection[str], known: Collection[str]) -> None:
    """Say that a model which gives the ``known`` tags never gives some others."""
    for tag in sorted(lacking):
        warnings.warn(
            f"These trees have no function tag {tag!r}, so it finds nothing. "
            f"The model gives {', '.join(sorted(known)) or 'none'}.",
            ParserkerWarning,
            stacklevel=4,
        )


def match_spellings(spellings: Collection[str], view: View, any_case: bool = False) -> LabelTest:
    """A test for any of some spellings. NP-TMP passes an NP that has TMP among its tags."""
    fold = str.lower if any_case else str
    wanted = {fold(spelling) for spelling in spellings}
    with_functions = [spelling.split("-") for spelling in wanted if "-" in spelling]

    def test(label: Label) -> bool:
        if view is View.WHOLE:
            return fold(spell(label)) in wanted
        if isinstance(label, str):
            bare = split_label(label)[0] if view is View.CATEGORY else label
            return fold(label) in wanted or fold(bare) in wanted
        category, *functions = map(fold, label)
        return category in wanted or any(
            first == category and set(rest) <= set(functions) for first, *rest in with_functions
        )

    return test


class Expression:
    """A regular expression, which is looked for anywhere in a label."""

    def __init__(self, source: str, view: View, any_case: bool = False) -> None:
        self.source, self._view = source, view
        self.compiled = compile_java(source, any_case)
        # /-TMP/, /^NP-/ and /SBJ/ ask for function tags. /ADV/ and /PRP/ mean ADVP and pronouns.
        self._has_hyphen = bool(re.search(r"[A-Z]-|-[(?:]*[A-Z]", _NO_FUNCTION.sub(" ", source)))
        self._capitals = set(re.findall("[A-Z]{3,}", source)) - {"ADV", "PRP"}

    def __call__(self, label: Label) -> bool:
        return self.search(label) is not None

    def search(self, label: Label) -> "regex.Match[str] | None":
        text = self._show(label)
        try:
            return self.compiled.search(text, timeout=SECONDS)
        except (TimeoutError, MemoryError):
            raise ParserkerError(
                f"The pattern was stopped, as /{self.source:.40}/ would run for ever on "
                f"{text!r:.40}. Write it with no repeat inside a repeat."
            ) from None

    def _show(self, label: Label) -> str:
        if isinstance(label, str):
            return split_label(label)[0] if self._view is View.CATEGORY else label
        is_asked = self._has_hyphen or not self._capitals.isdisjoint(label[1:])
        is_whole = self._view is View.WHOLE or (self._view is View.AS_ASKED and is_asked)
        return spell(label) if is_whole else label[0]


def read_expression(cursor: Cursor, source: str, view: View, any_case: bool) -> Expression:
    """The regular expression that a cursor has just read."""
    try:
        return Expression(source, view, any_case)
    except (regex.error, ValueError, KeyError) as error:
        problem = f"this is no regular expression ({first_line(error)}). Mend it"
        raise cursor.mistake(problem) from None
