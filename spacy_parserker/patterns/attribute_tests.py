"""Reading the tests that follow a node's label, as in NP[Case=Acc|Dat, lemma!=/^ge/].

In Tregex a [ after a node opens a group of relations, and no relation begins with a letter.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from . import conditions as c
from .cursor import Cursor
from .labels import EXPRESSION, QUOTED, View, read_expression, unquote

OPENING = r"\[(?=[\s!]*\w)"
_NAMES = ("lemma", "pos", "entity", "relation")
_FEATURE = r"[A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?"  # Such as Case, or Number[psor].
_NO_NAME = f"an attribute should come here. Write {', '.join(_NAMES)} or a feature such as Case"
_NO_SIGN = "= or != should come here. Write [Case=Acc|Dat, Number!=Sing]"
_NO_VALUE = "a value should come here. Write a word, a /regular expression/, or * for any"
_NO_END = "a , or a ] should come here. Write [Case=Acc, Number=Sing], with punctuation in quotes"
ValueTest = Callable[[str], bool]


def read_attribute_tests(cursor: Cursor) -> list[c.Attributed]:
    """The tests in any square brackets that come next."""
    tests = []
    while cursor.take(OPENING):
        tests.append(_read_test(cursor))
        while cursor.take("[,&]"):
            tests.append(_read_test(cursor))
        cursor.expect(r"\]", _NO_END)
    return tests


def _read_test(cursor: Cursor) -> c.Attributed:
    key = cursor.expect(r"\w+(?:\[\w+\])?", _NO_NAME)[0]
    name = key.lower() if key.lower() in _NAMES else "morph"
    if name == "morph" and (key.isupper() or key == "Morph" or not re.fullmatch(_FEATURE, key)):
        raise cursor.mistake(_NO_NAME)
    is_negated = cursor.expect("!?=", _NO_SIGN)[0] == "!="
    options = [_read_value(cursor, name)]
    while cursor.take(r"\|"):
        options.append(_read_value(cursor, name))

    @lru_cache(maxsize=65_536)
    def test(text: str) -> bool:
        values = _list_values(text, key) if name == "morph" else [text]
        return is_negated != any(option(x) for x in values if x for option in options)

    return c.Attributed(name=name, test=test)


def _read_value(cursor: Cursor, name: str) -> ValueTest:
    if quoted := cursor.take(QUOTED):
        fold = str.lower if quoted[1] else str
        return lambda value: fold(value) == fold(unquote(quoted[2]))
    if found := cursor.take(EXPRESSION):
        return read_expression(cursor, found[2], View.WHOLE, any_case=bool(found[1]))
    bare = cursor.expect(r'\*|[^][\s,&|=!"/\\*+?@()<>{}]+', _NO_VALUE)[0]
    if name == "relation" and bare != bare.lower():
        raise cursor.mistake("this value needs lower case. Write it as in relation=root")
    if name == "morph" and bare[0].islower() or name == "pos" and bare != bare.upper():
        example = "pos=NOUN" if name == "pos" else "Case=Acc"
        raise cursor.mistake(f"this value needs capitals. Write it as in {example}")
    return bool if bare in ("*", "__") else bare.__eq__


def _list_values(features: str, wanted: str) -> list[str]:
    """The values of one feature: Case has two in "Case=Acc,Nom|Number=Sing"."""
    pairs = (feature.partition("=") for feature in features.split("|"))
    return [value for name, _, values in pairs if name == wanted for value in values.split(",")]
