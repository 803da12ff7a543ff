"""Reading the description of one node, such as !@NP|VP, /^VB/=verb, NP[Case=Acc] or ~first."""

import re
from functools import lru_cache

from ..trees.spelling import escape
from . import conditions as c
from .attribute_tests import read_attribute_tests
from .cursor import Cursor
from .labels import (
    EXPRESSION,
    QUOTED,
    LabelTest,
    View,
    find_function_tag,
    list_function_tags,
    match_spellings,
    read_expression,
    unquote,
)
from .relations import PARENT

NAME = r"\w+"
MACRO_NAME = r"[^][\s;:.,&|<>()$!@%'^=]+"
# A bare label stops before the ? of an optional relation. It may end in a $ that is no relation.
_BARE = (
    r"""(?!["/])[^][\s;:.,&|<>(){}$!@%^=#*](?:(?!\?[<>$.,\[])[^][\s;:.,&|<>(){}$!@%^=#*])*"""
    r"(?:\$(?=\s*(?:[])|&;}]|\Z)|\s+!?[<>$.,]))?"
)
_POSITION = r"N\(\s*(?:\d{1,9}\s*,\s*(?:\d{1,9}\s*(?:,\s*\d{1,9}\s*)*(?:,\s*)?)?)?\)"
_BAD_ALTERNATIVE = (
    "only a label can follow this |. Put a space before the | to begin another relation or "
    "pattern, and write one ! or @ before all the labels"
)
_NO_NODE = (
    "a node should come here. Write a label, a /regular expression/ or __ for any node, "
    "and put punctuation in double quotes. Attributes follow a node, as in __[lemma=dog]"
)


class DescriptionReader:
    """Reads descriptions, and notes what they mention.

    labels: the bare labels, and the runs of capitals in the regular expressions.
    links: where each name is first linked to.
    function_tag: the first label that asks for one.
    functions: all the function tags that are asked for.
    attributes: those that are tested.
    """

    def __init__(self, cursor: Cursor, view: View, macros: dict[str, c.Macro]) -> None:
        self._cursor, self._view, self._macros = cursor, view, macros
        self.labels: list[str] = []
        self.links: dict[str, int] = {}
        self.function_tag = ""
        self.functions: set[str] = set()
        self.attributes: set[str] = set()

    def read(self) -> c.Condition:
        """Alternatives joined by |. Attributes after them, or a ! or an @ before, hold for all."""
        cursor, view = self._cursor, self._view
        is_first, is_negated = cursor.at == 0, cursor.take("!")
        if is_negated and cursor.peek("[=~]"):
            raise cursor.mistake("a link cannot be negated. Write (__ !== =a) or (__ !== ~a)")
        is_loose = False
        options: list[c.Condition] = []
        spellings: dict[View, list[str]] = {}
        while True:
            if (macro := cursor.peek(f"@({MACRO_NAME})")) and macro[1] in self._macros:
                cursor.at = macro.end()
                options.append(self._macros[macro[1]])
            else:
                view = View.CATEGORY if cursor.take(r"@(?!\s)") else view
                if isinstance(option := self._read_option(view), str):
                    spellings.setdefault(view, []).append(option)
                else:
                    options.append(option)
            if not cursor.take(r"\|(?!\|)", attached=True):
                break
            is_loose |= cursor.source[cursor.began - 1] == "/" and not cursor.nesting
            if cursor.peek(r"__(?!\w)|[!<>$%.,(\[]|==") or self._peek_category():
                raise cursor.mistake(_BAD_ALTERNATIVE)
        # Tregex ends the whole pattern at a | that follows a regular expression.
        if is_loose and not (is_first and not is_negated and cursor.peek(r"\Z")):
            raise cursor.mistake("this | has two readings. Put round brackets round /A/|B")
        options += [_make_labelled(match_spellings(x, view)) for view, x in spellings.items()]
        described = self._add_attributes(options[0] if len(options) == 1 else c.AnyOf(options))
        return c.Not([described]) if is_negated else described

    def _add_attributes(self, described: c.Condition) -> c.Condition:
        if not (tests := read_attribute_tests(self._cursor)):
            return described
        if self._cursor.take(r"\|(?!\|)", attached=True):
            raise self._cursor.mistake(
                "attributes come after the last alternative. Write NP|PP[Case=Acc], or "
                "(NP[Case=Acc] | PP)"
            )
        self.attributes.update(test.name for test in tests)
        return c.AllOf([described, *tests])

    def _peek_category(self) -> bool:
        """Whether an @ comes next that begins no macro, not even one that is defined later."""
        found = self._cursor.peek(f"@({MACRO_NAME})")
        return bool(found and not re.search(rf"@\s+{re.escape(found[1])}", self._cursor.source))

    def _read_option(self, view: View) -> c.Condition | str:
        """One alternative. A plain spelling is given as it is, so that many make one test."""
        cursor = self._cursor
        if link := cursor.take(f"([=~])({NAME})"):
            self.links.setdefault(link[2], link.start())
            return c.Linked(name=link[2], by_label=link[1] == "~")
        if position := cursor.take(_POSITION):
            return c.Placed(path=[int(x) for x in re.findall(r"\d+", position[0])])
        if quoted := cursor.take(QUOTED):
            text = escape(unquote(quoted[2]))
            self._note(text)
            return _make_labelled(match_spellings([text], view, True)) if quoted[1] else text
        if found := cursor.take(EXPRESSION):
            return self._read_expression(found[2], view, any_case=bool(found[1]))
        if cursor.peek('(i@)?["/]'):
            cursor.expect(
                "(?!)", 'this is never closed. Close it, or write "/" or "\\"" for a word'
            )
        bare = cursor.expect(r"\*|" + _BARE, _NO_NODE)[0]
        if re.search(r"[+\\]", bare) or cursor.peek(r"\*", attached=True):
            raise cursor.mistake("a *, + or \\ needs a /regular expression/ or double quotes")
        if bare == "_ROOT_":
            return c.Not([c.Related([c.AllOf()], relation=PARENT.reverse())])
        self.labels.append(bare)
        self._note(bare)
        return c.AllOf() if bare in ("*", "__") else bare

    def _note(self, label: str) -> None:
        """Take note of a label, or of a regular expression with its slashes."""
        if re.fullmatch(r"-NONE-|/\^?-NONE-?\$?/", label):
            raise self._cursor.mistake("traces are dropped when a tree is read. Leave this out")
        self.function_tag = self.function_tag or find_function_tag(label)
        self.functions.update(list_function_tags(label))

    def _read_expression(self, source: str, view: View, any_case: bool) -> c.Condition:
        """A regular expression, and any variables after it, as in /(.)$/#1%last."""
        expression = read_expression(self._cursor, source, view, any_case)
        self.labels += re.findall("[A-Z]{2,}", source)
        self._note(f"/{source}/")
        parts = [_make_labelled(expression)]
        while found := self._cursor.take(rf"#(\d{{1,9}})(%{NAME})", attached=True):
            if (group := int(found[1])) > expression.compiled.groups:
                raise self._cursor.mistake(f"there is no group {group}. Put it in round brackets")
            parts.append(c.Captured(name=found[2], expression=expression, group=group))
        return parts[0] if len(parts) == 1 else c.AllOf(parts)


def _make_labelled(test: LabelTest) -> c.Condition:
    return c.Labelled(test=lru_cache(maxsize=65_536)(test))
