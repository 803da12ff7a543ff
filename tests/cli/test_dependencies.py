import json
import unicodedata

import conllu
import pytest

from spacy_parserker.errors import ParserkerWarning
from spacy_parserker.evaluation.dependencies import score_arcs
from spacy_parserker.render.conllu import list_written, to_conllu
from spacy_parserker.trees.tree import Tree

from ..doc.test_arcs import with_arcs
from ..doc.test_dependencies import MODEL, TEXT
from ..training.test_arcs import GOLD, TREEBANK

# "Aboat" is one token of two words.
CONTRACTED = "# sent_id = first\n1-2\tAboat" + "\t_" * 7 + "\tSpaceAfter=No\n" + TREEBANK


def parse(cli, *arguments, **options):
    return cli("parse", "-m", MODEL, "-f", "conllu", *arguments, **options)


def score(cli, *arguments, **options):
    return json.loads(cli("evaluate", "--json", *arguments, **options))


def test_text_as_conllu(cli):
    first, second, end = parse(cli, "-t", TEXT).split("\n\n")
    assert first.splitlines()[:2] == ["# sent_id = 1", "# text = A boat came with oars."]
    assert first.splitlines()[6] == "5\toars\t_\tNOUN\t_\t_\t2\tnmod\t_\tSpaceAfter=No"
    assert second.startswith("# sent_id = 2\n") and second.endswith("\tobj\t_\t_") and not end


@pytest.mark.parametrize("options", [[], ["--lines"], ["--tokenized"]])
def test_odd_white_space_stays_valid(cli, options):
    text = "\n \tA\u00a0boat\tcame\n\n \u3000\n\n#\u2028cafe\u0301  _ x\x1cy\u0085z.\r\n"
    written = parse(cli, *options, stdin=text)
    assert written.splitlines() == written.split("\n")[:-1]
    assert unicodedata.is_normalized("NFC", written)
    assert all(x.count("\t") == (9 if x[:1].isdigit() else 0) for x in written.splitlines())
    sentences = conllu.parse(written)
    for sentence in sentences:
        spelt = "".join(x["form"] + " " * (not x["misc"]) for x in sentence)
        assert spelt.strip() == sentence.metadata["text"] == " ".join(spelt.split())
        assert [x["head"] for x in sentence].count(0) == 1
    assert (
        "".join(x["form"] for s in sentences for x in s).replace(" ", "") == "Aboatcame#café_xyz."
    )


def test_records_start_documents(cli, tmp_path):
    records = [{"id": "a\nb", "text": TEXT}, {"id": "c", "text": "It came"}]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(x) + "\n" for x in records))
    sentences = conllu.parse(parse(cli, "a.jsonl"))
    assert [x.metadata.get("newdoc id") for x in sentences] == ["a b", None, "c"]


def test_a_models_own_tags_are_xpos():
    tree = with_arcs("(NP (SYM +) (NN tax))", [1, -1], "dep root")
    [sentence] = conllu.parse(to_conllu(tree, "1", list_written(tree)))
    assert [token["xpos"] for token in sentence] == ["SYM", "NN"]


def test_a_model_with_no_arcs_writes_no_conllu(cli):
    with pytest.raises(SystemExit, match="no dependencies.*en_labelled"):
        cli("parse", "-f", "conllu", "-t", "We ate.")


def test_a_treebank_keeps_its_words_and_names(cli, tmp_path):
    (tmp_path / "a.conllu").write_text(CONTRACTED)
    found, gold = conllu.parse(parse(cli, "a.conllu")), conllu.parse(CONTRACTED)
    assert [x.metadata["sent_id"] for x in found] == ["first", "2"]
    assert found[0].metadata["text"] == "Aboatcame with oars ."
    for key in "id", "form", "upos", "head", "deprel", "misc":
        assert [x[key] for s in found for x in s] == [x[key] for s in gold for x in s]


def test_json_lines_have_the_dependencies(cli):
    line = json.loads(cli("parse", "-m", MODEL, "-f", "jsonl", "-t", TEXT).splitlines()[0])
    oars = {"start": 17, "end": 21, "text": "oars", "pos": "NOUN", "head": 2, "relation": "nmod"}
    assert line["dependencies"][4] == oars and line["dependencies"][2]["head"] is None
    assert [(x["head"], x["relation"]) for x in line["constituents"][:2]] == [
        (7, "root"), (2, "nsubj"),
    ]  # fmt: skip
    assert "dependencies" not in cli("parse", "-f", "jsonl", "-t", TEXT)


def test_arcs_are_scored_over_the_words(cli, tmp_path, tiny_model):
    (tmp_path / "a.conllu").write_text(CONTRACTED)
    wrong = parse(cli, "a.conllu").replace("2\tnmod", "3\tobl").replace("\tobj", "\tiobj")
    (tmp_path / "b.conllu").write_text(wrong.replace("\tnsubj", "\tnsubj:pass"))
    report = score(cli, "a.conllu", "-m", MODEL, "-p", "b.conllu")
    assert report[MODEL]["dependencies"] == {"uas": 1, "las": 1, "pos": 1, "roles": 1, "words": 12}
    expected = {"uas": 11 / 12, "las": 10 / 12, "pos": 1, "words": 12}
    assert report["b.conllu"]["dependencies"] == expected
    assert "dependencies" not in report[tiny_model]
    table = cli("evaluate", "a.conllu", "-p", "b.conllu")
    assert ["b.conllu", "91.7", "83.3", "100.0", "-"] in [x.split() for x in table.splitlines()]


def test_arcs_that_cannot_be_scored_are_left_out(cli, tmp_path):
    (tmp_path / "a.conllu").write_text(CONTRACTED)
    (tmp_path / "whole.conllu").write_text(parse(cli, stdin=CONTRACTED))
    with pytest.warns(ParserkerWarning, match="other words"):
        assert "dependencies" not in score(cli, "a.conllu", "-p", "whole.conllu")["whole.conllu"]
    with pytest.warns(ParserkerWarning, match="read only once"):
        assert "dependencies" not in score(cli, "-", "-m", MODEL, stdin=CONTRACTED)[MODEL]
    assert "dependencies" not in score(cli, "a.conllu", "-m", MODEL, "--no-punctuation")[MODEL]


def test_a_failed_sentence_has_every_arc_wrong():
    scores = score_arcs(GOLD, [GOLD[0], Tree((), (), (), failed=True)])
    assert scores["uas"] == scores["las"] == 0.5


def test_a_treebank_as_windows_saves_it(cli, tmp_path):
    (tmp_path / "a.conllu").write_text(CONTRACTED)
    (tmp_path / "b.txt").write_text(CONTRACTED.rstrip(), encoding="utf-8-sig", newline="\r\n")
    assert parse(cli, "b.txt") == parse(cli, "a.conllu")
