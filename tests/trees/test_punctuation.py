import pytest

from spacy_parserker.trees import punctuation


def split(text):
    """A space separates tokens, and | separates tokens that touch."""
    tokens, spaces = [], []
    for chunk in text.split():
        parts = chunk.split("|")
        tokens += parts
        spaces += [False] * (len(parts) - 1) + [True]
    return tokens, spaces, punctuation.find_words(tokens, spaces)


@pytest.mark.parametrize(
    "text, words",
    [
        ("$|5 & 10|%|, U.S. 🙂|!", "$ 5 & 10 % U.S. 🙂"),
        ("a -- b — c … (|d|) [|e|] «|f|» ; : ? * \u200b", "a b c d e f"),
        ("他|，|「|我|」|。 ،|؟ ।", "他 我"),
        ("-LRB- a -RRB- `` b '' ` c '", "a b c"),
        ("the girls|' coats", "the girls ' coats"),
        ("the girls ' coats and Alex|’ hat", "the girls ' coats and Alex ’ hat"),
        ("he says '|cats|' twice", "he says cats twice"),
        ("‘|the girls|’ coats|’", "the girls ’ coats"),
        ("'|hi|' said the boys|' aunt", "hi said the boys ' aunt"),
        ("'|experts|' hate James|' advice", "experts hate James ' advice"),
        ("in the '|90s the girls|' coats", "in the 90s the girls ' coats"),
        ("’|Twas the girls|’ day", "Twas the girls ’ day"),
        ("'|cats|' and '|dogs|'", "cats and dogs"),
    ],
)
def test_words(text, words):
    tokens, _, found = split(text)
    assert [tokens[i] for i in found] == words.split()


def test_compounds():
    assert punctuation.find_compounds(*split("a b|-|c|-|d e - f g|-|h i|- j")) == [(1, 4), (6, 8)]


def test_pauses():
    tokens, _, words = split('a|, b|-|c "|d|" (|e|) f -- g|，|h|.')
    assert punctuation.find_pauses(tokens, words) == [1, 4, 5, 6, 7]
    tokens, _, words = split("a|، b|\u05be|c|፣ d|\u0387 e|၊ f|।")
    assert punctuation.find_pauses(tokens, words) == [1, 3, 4, 5]


@pytest.mark.parametrize(
    "text, pairs",
    [
        ('"|a (|b|)|" [|c|]', [(2, 4), (0, 5), (6, 8)]),
        ("`` a '' -LCB- b -RCB-", [(0, 2), (3, 5)]),
        ("„|a|“ «|b|» 「|c|」 （|d|）", [(0, 2), (3, 5), (6, 8), (9, 11)]),
        ('a|" b "|c|"', [(3, 5)]),
        ("( a [ b ) c ]", [(0, 4)]),
        ("a|, ¿|b ¡|c|!|? d|?", [(4, 6), (2, 7)]),
        ("« a »|, b « c »|.", [(0, 2), (5, 7)]),
        ("»|a|« b »|c|» ‚|d|‘", [(0, 2), (4, 6), (7, 9)]),
        ("”|a|” b|” ”|c|”", [(0, 2), (5, 7)]),
    ],
)
def test_pairs(text, pairs):
    assert punctuation.find_pairs(*split(text)) == pairs
