import json
import random
from pathlib import Path

import pytest

from spacy_parserker.analysis.signatures import Signature
from spacy_parserker.cli.evaluate import evaluate
from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.evaluation.codes import code_agreement, search_agreement
from spacy_parserker.evaluation.predictions import align
from spacy_parserker.evaluation.report import compare
from spacy_parserker.evaluation.significance import bootstrap_interval, paired_p_value
from spacy_parserker.treebanks.brackets import read_trees

CASES = Path(__file__).parents[1] / "treebanks/cases"
GOLD = "(TOP (S (NP (PRP We)) (VP (VBD gave) (PRT (RP up)) (, ,) (NP (NP (NN hope)))) (. .)))"


def trees(text, source="gold"):
    return list(read_trees(text, source))


def report(predicted):
    return compare(trees(GOLD), {"p": align(trees(GOLD), trees(predicted, "mine"))})["p"]


def test_universal_punctuation_is_passed_over_too():
    gold = trees("(S (NP (NOUN a) (PUNCT ,)) (VP (VERB b)))")
    found = align(gold, trees("(S (NP (NOUN a)) (X ,) (VP (VERB b)))", "mine"))
    labelled = compare(gold, {"p": found})["p"]["labelled"]
    assert (labelled["f"], labelled["tag_accuracy"]) == (1, 1)


def test_labelled_scores_follow_evalb():
    # PRT is ADVP, punctuation is not counted, and the NP that stands twice counts twice.
    found = report("(S (NP (PRP We)) (VP (VBD gave) (ADVP (RB up) (, ,)) (NP (NN hope)) (. .)))")
    labelled = found["labelled"]
    assert (labelled["p"], labelled["r"]) == (1, 5 / 6)
    assert labelled["by_label"]["NP"] == {"p": 1, "r": 2 / 3, "f": 0.8}
    assert (labelled["exact_match"], labelled["tag_accuracy"]) == (0, 0.75)
    assert report(GOLD)["labelled"]["exact_match"] == 1


def test_predicted_trees_may_lack_punctuation_tags_and_labels():
    found = report("(X (X We gave) (X up hope))")
    assert found["sentence_f1"] == 0 and "labelled" not in found
    assert found["wsj10"] == {"sentences": 1, "f1": 2 * 1 / (2 + 3)}
    assert report("(X We (X gave (X up hope)))")["f1_by_length"] == {"2-10": 2 / 3}
    assert report("(X We (X gave (X up , hope)))")["f1_by_length"] == {"2-10": 2 / 3}


@pytest.mark.parametrize(
    "predicted, message",
    [
        ("\n\n(X We gave in hope)", "mine, line 3: .*'in' where that of gold, line 1 has 'up'"),
        ("(X We gave)", "no more tokens"),
        (f"{GOLD}\n{GOLD}", "mine, line 2: .*no counterpart"),
    ],
)
def test_other_words_are_refused(predicted, message):
    with pytest.raises(ParserkerError, match=message):
        report(predicted)


def test_the_interval_is_that_of_the_normal_approximation():
    assert bootstrap_interval([0, 1] * 200) == pytest.approx((0.451, 0.549), abs=0.006)


def test_the_paired_test():
    rng = random.Random(0)
    first = [rng.random() for _ in range(100)]
    assert paired_p_value(first, first) == 1
    assert paired_p_value(first, [x + 0.01 for x in first]) < 0.001
    # Of the 16 ways to swap four equal gains, two are as far apart.
    assert paired_p_value([1] * 4, [0] * 4) == pytest.approx(2 / 16, abs=0.02)


def test_code_agreement_by_hand():
    gold = trees("(S (NP (NN a) (NN b)) (VP (NN c) (NN d))) (S (NP (NN e) (NN f)) (NN g) (NN h))")
    codes = [{(0, 2): 0b000, (2, 4): 0b011, (0, 4): 0}, {(0, 2): 0b001, (2, 4): 0b000}]
    found = code_agreement(gold, [{k: Signature(v) for k, v in x.items()} for x in codes])
    # "a b" finds an NP, "c d" finds an NP, and "e f" has one of each at the same distance.
    assert found["nearest"] == pytest.approx((1 + 0 + 0.5) / 3)
    assert found["top_ten_of_all_nodes"] == pytest.approx((1 / 3 + 0 + 1 / 3) / 3)
    assert found["chance"] == pytest.approx(5 / 9)


def test_search_agreement_by_hand():
    def signature(children, content):
        return Signature(0, children, content.to_bytes(32))

    tags = ["DT"] * 11 + ["JJ"] * 11
    gold = trees(" ".join(f"(S (NP ({x} a{i}) (NN b)) (VB c))" for i, x in enumerate(tags)))
    by_children = [{(0, 2): signature(x, i % 2)} for i, x in enumerate(tags)]
    by_content = [{(0, 2): signature("", x == "DT")} for x in tags]
    for predicted in by_children, by_content:
        assert search_agreement(gold, predicted) == pytest.approx(
            {
                "top_ten": 1,
                "top_ten_of_all_nodes": 1,
                "top_ten_by_code_alone": 10 / 21,
                "chance_within_category": 1 / 2,
            }
        )


def scores_of(capsys, gold, predicted, **options):
    evaluate([gold], predicted=[predicted], as_json=True, **options)
    return json.loads(capsys.readouterr().out)["model"]


@pytest.mark.parametrize("name", ["05-failed-corenlp.mrg", "05-failed-parse.mrg"])
def test_a_failed_parse_has_no_brackets_and_is_counted(capsys, name):
    scores = scores_of(capsys, CASES / "05-gold.mrg", CASES / name)
    assert (scores["sentences"], scores["failed"], scores["sentence_f1"]) == (3, 1, 2 / 3)
    assert (scores["labelled"]["p"], scores["labelled"]["r"]) == (1, 2 / 3)
    evaluate([CASES / "05-gold.mrg"], predicted=[CASES / name])
    assert "model failed on 1 of the sentences" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["06-s1-root.mrg", "06-vroot.mrg"])
def test_a_root_that_only_wraps_is_not_scored(capsys, name):
    assert scores_of(capsys, CASES / "05-gold.mrg", CASES / name)["labelled"]["f"] == 1


def test_skipping_a_bad_tree_keeps_the_pairs(capsys, tmp_path):
    good, bad = CASES / "05-gold.mrg", tmp_path / "bad.mrg"
    bad.write_text(good.read_text().replace("baker)", "baker"))
    for gold, predicted, expected in (good, bad, (3, 1)), (bad, good, (2, 0)):
        with pytest.warns(ParserkerWarning, match="bad.mrg, line 2"):
            scores = scores_of(capsys, gold, predicted, skip_bad_trees=True)
        assert (scores["sentences"], scores["failed"]) == expected
