"""Reading a pattern's text, by recursive descent. The grammar is:

pattern    = statement (";" statement)*
statement  = ["@ " macro] choice
choice     = node [relations] ("|" node [relations])*
node       = (description ["[" attributes "]"] | "(" choice ")") ["=" name]
relations  = relation (["&"] relation)* ("|" relations)*
relation   = ["!" | "?"] (operator node | "[" relations "]" | "(" relations ")")
"""

from .attribute_tests import OPENING
from .conditions import AllOf, AnyOf, Condition, Macro, Maybe, Named, Not, Related
from .cursor import Cursor
from .descriptions import MACRO_NAME, NAME, DescriptionReader
from .labels import View
from .relations import find_relation, nth_child

# The ' of an operator is followed by no word, so that POS<'s finds an 's.
_OPERATOR = (
    r"<\.\.\.|[<>.,]\+(?=\s*\()|==|:|<=(?!\w)|\$\+\+?|(?:<<?|>>?)(?:[#`]|'(?![\w']))"
    r"|[$%,.<>][%,.<>0-9:-]*"
)
_RELATION_AHEAD = r"(?:[\s!?(\[]|#.*\n)*+(?:[$%,.<>:]|==)"
_BAR = r"\|\|?"
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_NO_RELATION = "a relation such as < should come here. Put a word with punctuation in double quotes"


def read_pattern(source: str, view: View) -> "PatternReader":
    """A macro may be used before it is defined, so a pattern that has any is read twice."""
    reader = PatternReader(source, view, {})
    if reader.macros:
        reader = PatternReader(source, view, reader.macros)
    reader.check_links()
    return reader


class PatternReader:
    """Reads a pattern into ``top``. ``names`` has where each name is first given."""

    def __init__(self, source: str, view: View, macros: dict[str, Macro]) -> None:
        self._cursor = cursor = Cursor(source)
        self.macros = macros
        self.descriptions = DescriptionReader(cursor, view, macros.copy())
        self.names: dict[str, int] = {}
        self.uses_heads = False
        statements: list[Condition] = []
        while not (statements and cursor.peek(r"\Z")):
            if defined := cursor.take(rf"@\s+({MACRO_NAME})"):
                macros.setdefault(defined[1], Macro()).parts = [self._read_choice()]
            else:
                statements.append(self._read_choice())
            cursor.expect(r";[\s;]*|\Z", _NO_RELATION)
        self.top = _join(AnyOf, statements)

    def check_links(self) -> None:
        for name, at in self.descriptions.links.items():
            if name not in self.names or (at < self.names[name] and not self.macros):
                problem = f"no node before this is named {name}. Name one, as in NP={name}"
                raise self._cursor.mistake(problem, at)

    def _read_choice(self) -> Condition:
        options: list[Condition] = []
        while not options or self._cursor.take(_BAR):
            node = self._read_node()
            has_relations = self._cursor.peek(_RELATION_AHEAD)
            options.append(AllOf([node, self._read_relations()]) if has_relations else node)
        return _join(AnyOf, options)

    def _read_node(self) -> Condition:
        cursor = self._cursor
        if cursor.take(r"\("):
            with cursor.nested():
                node = self._read_choice()
            self._close("(")
        else:
            node = self.descriptions.read()
        name = cursor.take(rf"=\s*({NAME})")
        if cursor.take(OPENING):
            raise cursor.mistake("attributes come straight after a label. Write NP[Case=Acc]=name")
        if not name:
            return node
        self.names.setdefault(name[1], name.start())
        if cursor.take(r"\|", attached=True):
            raise cursor.mistake("a name comes after the last alternative. Write NP|VP=name")
        # The name comes first, so that the relations inside a bracket can link to it.
        return AllOf([Named(name=name[1]), node])

    def _read_relations(self) -> Condition:
        cursor, options = self._cursor, [[self._read_relation()]]
        while True:
            if cursor.take(f"{_BAR}(?={_RELATION_AHEAD})"):
                options.append([])
            elif not (cursor.take("&") or cursor.peek(_RELATION_AHEAD)):
                return _join(AnyOf, [_join(AllOf, parts) for parts in options])
            options[-1].append(self._read_relation())

    def _read_relation(self) -> Condition:
        cursor = self._cursor
        mark = cursor.take("[!?]")
        if opening := cursor.take(r"[(\[]"):
            with cursor.nested():
                relation = self._read_relations()
            self._close(opening[0])
        else:
            relation = self._read_operator()
        if mark and isinstance(relation, Not | Maybe):
            raise cursor.mistake("one relation has two of ! and ?. Keep one", mark.start())
        return (Not if mark[0] == "!" else Maybe)([relation]) if mark else relation

    def _read_operator(self) -> Condition:
        cursor = self._cursor
        operator = cursor.expect(_OPERATOR, _NO_RELATION)[0]
        if operator == "<...":
            return self._read_children()
        if (relation := find_relation(operator)) is None:
            raise cursor.mistake(f"there is no relation {operator:.20}. Put a space after one")
        self.uses_heads |= operator.endswith("#")
        chain = []
        if operator[0] != "$" and operator.endswith("+"):
            cursor.take(r"\(")
            chain.append(self.descriptions.read())
            cursor.expect(r"\)", "a chain takes only labels, as in <+(VP|S). Close it with )")
        return Related([self._read_node(), *chain], relation=relation)

    def _read_children(self) -> Condition:
        """All of a node's children, as in { DT ; NN }."""
        cursor = self._cursor
        cursor.expect(r"\{", "the children should come here, as in <... { DT ; NN }")
        children: list[Condition] = []
        with cursor.nested():
            while not children or cursor.take(";"):
                child = self._read_choice()
                children.append(Related([child], relation=nth_child(len(children) + 1)))
        self._close("{")
        return AllOf([*children, Not([Related([AllOf()], relation=nth_child(len(children) + 1))])])

    def _close(self, opening: str) -> None:
        closing = _CLOSING[opening]
        self._cursor.expect("\\" + closing, f"a {opening} is still open. Close it with {closing}")


def _join(kind: type[Condition], parts: list[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else kind(parts)
