"""Score ``head_word`` against Universal Dependencies, on sentences that no model learnt from."""

import random
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from statistics import mean

from conllu import parse
from spacy.language import Language
from spacy.tokens import Doc

from spacy_parserker.components.pipelines import load_pipeline
from spacy_parserker.doc.texts import sentence_doc
from spacy_parserker.errors import check_setting
from spacy_parserker.files import read_text
from spacy_parserker.running import run_function
from spacy_parserker.treebanks.conllu import read_tokens
from spacy_parserker.trees.tree import Bounds

# Japanese has no PUD treebank among the assets, so GSD's test split stands in.
FILES = ("*_pud-ud-test.conllu", "ja_gsd-ud-test.conllu")


def score_heads(
    assets: Path, draw: int = 80, english: str = "en_labelled", multilingual: str = "xx_labelled"
) -> None:
    """English has all its held-out sentences, and each other language a draw of them."""
    files = {file.name[:2]: file for pattern in FILES for file in assets.rglob(pattern)}
    is_whole = "en" in files and len(files) > 1
    check_setting("assets", str(assets), is_whole, "a folder with English PUD and another language")
    check_setting("draw", draw, draw >= 1, "1 or more")
    held_out = {lang: read_text(files[lang]).strip().split("\n\n")[4::5] for lang in sorted(files)}
    # spaCy splits the English "don't" into its words, but leaves the German "zum" whole.
    in_words = [re.sub(r"(?m)^\d+-\d+\t.*\n", "", x) for x in held_out.pop("en")]
    print("| model | language | sentences | phrases | right | of two words or more |")
    print("| --- " * 6 + "|")
    _report(load_pipeline(english, "en", "fastest")[0], english, "en", in_words)
    nlp, scores = load_pipeline(multilingual, "xx", "fastest")[0], []
    _report(nlp, multilingual, "en", in_words)
    for lang, sentences in held_out.items():
        drawn = random.Random(0).sample(sentences, min(draw, len(sentences)))
        scores.append(_report(nlp, multilingual, lang, drawn))
    right, longer = map(mean, zip(*scores, strict=True))
    print(f"| {multilingual} | mean, but for en | | | {right:.1%} | {longer:.1%} |")


def judge_heads(doc: Doc, sentence: str) -> Iterator[tuple[int, bool]]:
    """The size of each phrase that is a subtree of a sentence, and whether its head is right."""
    tokens, heads = find_subtrees(sentence)
    found = {
        (bisect_left(tokens, span.start), bisect_left(tokens, span.end)): span._.head_word.i
        for span in doc._.constituents
        if span._.labels
    }
    return ((b - a, head == heads[a, b]) for (a, b), head in found.items() if (a, b) in heads)


def find_subtrees(sentence: str) -> tuple[list[int], dict[Bounds, int]]:
    """The tokens that are no punctuation, and the head of each subtree that is a run of them.

    Bounds count those tokens. A subtree that takes part of a token, such as "zum", is left out.
    """
    [rows] = parse(sentence)
    words = [row for row in rows if isinstance(row["id"], int)]
    runs = (row["id"] for row in rows if isinstance(row["id"], tuple) and row["id"][1] == "-")
    joined = {i for first, _, last in runs for i in range(first + 1, last + 1)}
    token_of = [*accumulate((word["id"] not in joined for word in words), initial=-1)]
    spoken = [word["id"] for word in words if word["deprel"] != "punct"]
    under: dict[int, list[int]] = {}
    for number in spoken:
        above = number
        while above:
            under.setdefault(above, []).append(number)
            above = words[above - 1]["head"]
    tokens, heads = sorted({token_of[number] for number in spoken}), {}
    for head, own in under.items():
        first, last = token_of[own[0]], token_of[own[-1]]
        if own == [number for number in spoken if first <= token_of[number] <= last]:
            heads[tokens.index(first), tokens.index(last) + 1] = token_of[head]
    return tokens, heads


def _report(nlp: Language, model: str, lang: str, sentences: list[str]) -> tuple[float, float]:
    tokens = read_tokens("\n\n".join(sentences), lang)
    docs = nlp.pipe(sentence_doc(nlp.vocab, *each) for each in tokens)
    judged = [x for pair in zip(docs, sentences, strict=True) for x in judge_heads(*pair)]
    right, longer = (mean(x for words, x in judged if words >= least) for least in (1, 2))
    print(f"| {model} | {lang} | {len(sentences)} | {len(judged)} | {right:.1%} | {longer:.1%} |")
    return right, longer


if __name__ == "__main__":
    run_function(score_heads)
