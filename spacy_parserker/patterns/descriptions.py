"""Reading the description of one node, such as !@NP|VP, /^VB/=verb or ~first."""

import re
from functools import lru_cache

import regex

from ..errors import first_line
from .conditions import AllOf, AnyOf, Captured, Condition, Labelled, Linked, Macro, Not, Placed
from .cursor import Cursor
from .labels import Expression, LabelTest, View, match_spellings

NAME = r"\w+"
MACRO_NAME = r"[^][\s;:.,&|<>()$!@%'^=]+"
# A bare label stops before the ? of an optional relation. It may end in a $ that is no relation.
_BARE = (
    r"""(?!["/*])[^][\s;:.,&|<>()$!@%'^={0}](?:(?!\?[<>$.,\[])[^][\s;:.,&|<>()$!@%'^=#{0}])*"""
    r"(?:\$(?=\s*(?:[])|&;{0}]|\Z)|\s+!?[<>$.,]))?"
)
_QUOTED = r'(i@)?"((?:[^"\\\n]|\\.)*)"'
_EXPRESSION = r"(i@)?/((?:[^/\\\n]|\\.)*)/"
_POSITION = r"N\(\s*(?:\d{1,9}\s*,\s*(?:\d{1,9}\s*(?:,\s*\d{1,9}\s*)*(?:,\s*)?)?)?\)"
_NO_NODE = (
    "a node should come here. Write a label, a /regular expression/ or __ for any node, "
    "and put punctuation in double quotes"
)


class DescriptionReader:
    """Reads descriptions, and notes what they mention.

    labels: the bare labels, and the runs of capitals in the regular expressions.
    links: where each name is first linked to.
    """

    def __init__(self, cursor: Cursor, view: View, macros: dict[str, Macro]) -> None:
        self._cursor, self._view, self._macros = cursor, view, macros
        self.labels: list[str] = []
        self.links: dict[str, int] = {}
        self.open_braces = 0  # Outside <... { }, a brace is a word.

    def read(self) -> Condition:
        """Alternatives joined by |. A ! or an @ before the first holds for them all."""
        cursor, view = self._cursor, self._view
        is_negated = cursor.take("!")
        cursor.take("'")  # TGrep2 marks the node to print so.
        options: list[Condition] = []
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
            if not self.take_bar():
                break
        options += [_make_labelled(match_spellings(x, view)) for view, x in spellings.items()]
        described = options[0] if len(options) == 1 else AnyOf(options)
        return Not([described]) if is_negated else described

    def take_bar(self) -> bool:
        """Read a | if another alternative follows it, and not a relation or a bracket."""
        cursor, at = self._cursor, self._cursor.at
        if cursor.take(r"\|") and not cursor.peek(r"[|(\[!<>$%.,]|==|\?\s*[!<>$.,\[(]"):
            return True
        cursor.at = at
        return False

    def _read_option(self, view: View) -> Condition | str:
        """One alternative. A plain spelling is given as it is, so that many make one test."""
        cursor = self._cursor
        if link := cursor.take(f"([=~])({NAME})"):
            self.links.setdefault(link[2], link.start())
            return Linked(name=link[2], by_label=link[1] == "~")
        if position := cursor.take(_POSITION):
            return Placed(path=[int(x) for x in re.findall(r"\d+", position[0])])
        if quoted := cursor.take(_QUOTED):
            text = quoted[2].replace('\\"', '"').replace("\\\\", "\\")
            return _make_labelled(match_spellings([text], view, True)) if quoted[1] else text
        if found := cursor.take(_EXPRESSION):
            return self._read_expression(found[2], view, any_case=bool(found[1]))
        if cursor.peek('(i@)?["/]'):
            cursor.expect(
                "(?!)", 'this is never closed. Close it, or write "/" or "\\"" for a word'
            )
        bare = cursor.expect(r"\*|" + _BARE.format("}" if self.open_braces else ""), _NO_NODE)[0]
        self.labels.append(bare)
        return AllOf() if bare in ("*", "__") else bare

    def _read_expression(self, source: str, view: View, any_case: bool) -> Condition:
        """A regular expression, and any variables after it, as in /(.)$/#1%last."""
        try:
            expression = Expression(source, view, any_case)
        except (regex.error, ValueError, KeyError) as error:
            problem = f"this is no regular expression ({first_line(error)}). Mend it"
            raise self._cursor.mistake(problem) from None
        self.labels += re.findall("[A-Z]{2,}", source)
        parts = [_make_labelled(expression)]
        while found := self._cursor.take(rf"#(\d{{1,9}})(%{NAME})", attached=True):
            if (group := int(found[1])) > expression.compiled.groups:
                raise self._cursor.mistake(f"there is no group {group}. Put it in round brackets")
            parts.append(Captured(name=found[2], expression=expression, group=group))
        return parts[0] if len(parts) == 1 else AllOf(parts)


def _make_labelled(test: LabelTest) -> Condition:
    return Labelled(test=lru_cache(maxsize=65_536)(test))
