import json
import random

import pytest
import spacy
from spacy.tokens import Doc

from spacy_parserker import chunks, from_tree
from spacy_parserker.errors import ParserkerError
from spacy_parserker.trees.punctuation import is_word

VOCAB = spacy.vocab.Vocab()
BOAT = (
    "(S (NP (NP (DT The) (NN owner)) (PP (IN of) (NP (DT the) (NN boat)))) (VP (VBD said) (SBAR "
    "(IN that) (S (NP (DT the) (JJ old) (NN engine)) (VP (VBD had) (VP (VBN failed)))))) (. .))"
)
BITS = [
    *["a", "the", "boat", "don't", "well-known", "我们", "extraordinarily"],
    *',.!("”—',
    "\n",
    "\n\n",
    "  ",
]


@pytest.fixture(scope="module")
def right():
    nlp = spacy.blank("en")
    nlp.add_pipe("parserker_branching")
    return nlp


def cut(text, **limits):
    return "|".join(piece.text for piece in chunks(text, **limits))


@pytest.mark.parametrize(
    "limits, expected",
    [
        ({"max_chars": 80}, "The owner of the boat said that the old engine had failed ."),
        ({"max_chars": 40}, "The owner of the boat|said that the old engine had failed ."),
        ({"max_chars": 35}, "The owner of the boat said|that the old engine had failed ."),
        ({"max_words": 3}, "The owner|of the boat|said that|the old engine|had failed ."),
    ],
)
def test_the_highest_boundaries_that_fit(limits, expected):
    assert cut(from_tree(BOAT, VOCAB), **limits) == expected


def test_a_lower_cut_is_made_to_avoid_a_short_piece():
    tree = "(S (NP (PRP We)) (VP (VBD sold) (NP (DT the) (JJ older) (NNS engines))))"
    assert cut(from_tree(tree, VOCAB), max_chars=22) == "We sold|the older engines"


def test_a_list_is_cut_before_its_conjunction():
    tree = "(NP (NP (JJ fresh) (NNS eggs)) (CC and) (NP (JJ stale) (NN bread)))"
    assert cut(from_tree(tree, VOCAB), max_chars=16) == "fresh eggs|and stale bread"


@pytest.mark.parametrize(
    "text, max_chars, expected",
    [
        ("Eat. We left.\n\nIt rained. It hailed.", 32, "Eat. We left.\n\n|It rained. It hailed."),
        ('Ann said, "Go home (now)!"', 10, 'Ann said,|"Go home|(now)!"'),
        ("So don't be well-known", 10, "So|don't be|well-known"),
        ("Stop—please", 8, "Stop—|please"),
        ("a extraordinarily b", 5, "a|extraordinarily|b"),
    ],
)  # fmt: skip
def test_where_text_is_cut(right, text, max_chars, expected):
    assert cut(right(text), max_chars=max_chars) == expected


def test_text_with_no_spaces(right):
    words = ["他", "说", "：", "“", "我们", "走", "吧", "。", "”"]
    doc = Doc(right.vocab, words=words, spaces=[False] * 9, sent_starts=[True] + [False] * 8)
    assert cut(right(doc), max_chars=7) == "他说：|“我们走吧。”"


@pytest.mark.parametrize("parser", ["right", "nlp"])
def test_the_pieces_fit_and_are_the_whole_text(parser, request):
    rng, nlp = random.Random(0), request.getfixturevalue(parser)
    texts = [
        "".join(x + rng.choice(["", " ", " "]) for x in rng.choices(BITS, k=k)) for k in range(40)
    ]
    for doc in nlp.pipe(texts):
        chars, words = rng.randint(1, 40), rng.randint(1, 9)
        for text in doc, doc[rng.randint(0, 5) : rng.randint(5, 40)]:
            pieces = chunks(text, max_chars=chars, max_words=words)
            assert "".join(piece.text_with_ws for piece in pieces) == text.text_with_ws
            assert all(len(x) == 1 or 0 < len(x.text) <= chars for x in pieces)
            assert all(sum(is_word(token.text) for token in x) <= words for x in pieces)


def test_a_deep_tree(right):
    assert len(chunks(right("a " * 1100), max_words=100)) == 11


def test_text_that_was_not_parsed(right):
    with pytest.raises(ParserkerError, match="has not been parsed"):
        chunks(right.make_doc("We ate."), max_chars=9)
    with pytest.raises(ParserkerError, match="not a str"):
        chunks("We ate.", max_chars=9)


@pytest.mark.parametrize("options", [(), ("--lines",), ("--tokenized",)])
def test_the_command_gives_each_whole_document(cli, tmp_path, options):
    texts = {"a.txt": " Yes.\n\nWe  ate a\tbun.\nThey left the old boat.\n\n\n", "b.txt": "Go."}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, newline="\r\n")
    arguments = *texts, "--max-chars", 20, *options
    pieces = [*map(json.loads, cli("chunk", *arguments, "-f", "jsonl").splitlines())]
    for name, text in texts.items():
        own = [piece for piece in pieces if piece["file"] == name]
        assert "".join(piece["text"] + piece["space"] for piece in own) == text
        assert all(text[x["start"] : x["end"]] == x["text"] and len(x["text"]) <= 20 for x in own)
    assert cli("chunk", *arguments).splitlines() == [" ".join(x["text"].split()) for x in pieces]


def test_the_command_names_records(cli):
    records = '{"id": "x", "text": "We ate."}\n{"text": ""}\n{"text": "Go."}\n'
    found = cli("chunk", "--max-words", 5, "-f", "jsonl", stdin=records).splitlines()
    assert [(x.get("document"), x["record"], x["text"]) for x in map(json.loads, found)] == [
        ("x", 1, "We ate."), (None, 3, "Go."),
    ]  # fmt: skip
    with pytest.raises(SystemExit, match="--max-chars"):
        cli("chunk", "-t", "Go.")
