"""Searching treebanks, ranking similar phrases, and doing both from Python."""

import gzip
import json
import subprocess
import sys
from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from spacy_parserker import open_index
from spacy_parserker.analysis.signatures import Signature
from spacy_parserker.errors import ParserkerError
from spacy_parserker.indexes import indexing
from spacy_parserker.model.contents import ContentCoder
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.treebanks.brackets import read_trees

from ..tiny import ROOT, SAMPLE, load_encoder, make_encoder
from .samples import rows, search

TREES = """\
( (S (NP-SBJ-1 (DT The) (NN boat)) (VP (VBD tried) (S (NP-SBJ (-NONE- *-1))
    (VP (TO to) (VP (VB leave))))) (. .)) )
( (S (NP-SBJ (NP (PRP It))) (VP (VBD hit) (NP (DT a) (NN rock)) (PRN (: --))) (. .)) )
"""
PATTERNS = ["__", "NP", "NP-SBJ", "S|VP", "VP < /^VB/=verb ?< NP=object", "ROOT", "PRN"]
LABELLED = ROOT / "tests/fixtures/v2/weights"


@pytest.fixture
def treebank(cli, tmp_path, monkeypatch):
    """A folder of trees. ``cli`` names a model unless it is given --model= too."""
    monkeypatch.setattr(indexing, "SHARD_CHARACTERS", 20)
    (tmp_path / "trees").mkdir()
    (tmp_path / "trees/a.mrg").write_text(TREES)
    (tmp_path / "trees/b.prd.gz").write_bytes(
        gzip.compress(b"(S (NP-SBJ the old dog) (VP bit (NP him)))")
    )
    (tmp_path / "trees/README").write_text("Some trees.")
    return tmp_path / "trees"


def test_a_treebank_is_searched_as_it_is(cli, treebank):
    def run(*arguments):
        return cli("search", "trees", "--model=", "--pattern", *arguments)

    assert run("NP-SBJ").splitlines() == [
        "NP-SBJ\ta.mrg:0\t[[The boat]] tried to leave .",
        "NP-SBJ\ta.mrg:26\t[[It]] hit a rock -- .",
        "NP-SBJ\tb.prd.gz:0\t[[the old dog]] bit him",
    ]
    assert run("NP", "--count", "-n", 1) == "6\n" and len(run("NP").splitlines()) == 5
    assert run("NP", "--count", "--min-words=2") == "3\n" and run("WHNP", "--count") == "0\n"
    assert len(run("__").splitlines()) == 10 < len(run("__", "--all").splitlines())
    hit = json.loads(run("VP < VBD=verb < NP=object", "--json"))
    assert hit["tree"] == "(VP (VBD hit) (NP (DT a) (NN rock)) (PRN (: --)))"
    verb = {"text": "hit", "start": 29, "end": 32, "label": "VBD", "tree": "(VBD hit)"}
    assert hit["nodes"]["verb"] == verb and hit["nodes"]["object"]["text"] == "a rock"
    assert open_index(treebank).match("VP < VBD=verb < NP=object") == [hit]


def test_a_treebank_and_its_index_give_the_same_hits(cli, treebank, monkeypatch):
    monkeypatch.setattr(ParserModel, "load", None)
    cli("index", "trees", "out", "--model=")
    files, index = open_index("trees"), open_index("out")
    for pattern in PATTERNS:
        assert index.match(pattern) == files.match(pattern) != []
        assert index.count(pattern) == files.count(pattern)
    assert ("It", "NP", None, None) in rows("out", "text, category, code, content")
    assert rows("out", "text, children")[0] == ("The boat tried to leave .", "NP VP")


def test_a_model_parses_a_treebanks_words_anew(cli, treebank):
    cli("index", "trees/a.mrg", "out")
    assert search(cli, "It hit a rock -- .")[0]["start"] == 26
    assert rows("out", "DISTINCT category") == [(None,)]
    with pytest.raises(SystemExit, match="--overwrite"):
        cli("index", "trees/a.mrg", "out", "--model=")


def test_searching_a_treebank_imports_no_model(treebank):
    code = (
        "import sys, spacy_parserker as p; print(p.open_index('trees').count('NP'), "
        "{'spacy', 'torch', 'nltk'} & set(sys.modules))"
    )
    code = f"import sys; sys.path.insert(0, {str(ROOT)!r}); {code}"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "6 set()\n", result.stderr


def test_what_a_treebank_cannot_do_is_explained(cli, treebank):
    cli("index", "trees", "out", "--model=")
    (treebank / "notes.txt").write_text("Some prose.")
    with pytest.warns(UserWarning, match="not trees: notes.txt"):
        assert open_index("trees").count("PRN") == 1
    with pytest.warns(UserWarning, match="with no model"):
        assert cli("search", "out", "--pattern=PRN", "--count") == "1\n"
    (treebank / "a.mrg").write_text(TREES + "(S (NP (NN cut")
    for arguments, message in [
        (["out", "a rock"], "no codes.*--model en_labelled"),
        (["trees/a.mrg", "--code=1"], "no codes"),
        (["out", "--codes", "--count"], "--pattern"),
        (["trees/notes.txt", "--pattern=NP"], "no index or treebank"),
        (["nowhere", "--pattern=NP"], "no file or folder"),
        (["trees/a.mrg", "--pattern=NP", "--count"], "line 4.*--skip-bad-trees"),
    ]:
        with pytest.raises(SystemExit, match=message):
            cli("search", *arguments, "--model=")
    with pytest.warns(UserWarning, match="line 4"):
        assert open_index("trees/a.mrg", skip_bad_trees=True).count("NP") == 4
    with pytest.raises(ParserkerError, match="limit"):
        open_index("out").match("NP", limit=-1)


def test_hits_go_into_pandas(treebank):
    pandas = pytest.importorskip("pandas", reason="pandas is not installed")
    hits = open_index(treebank).match("NP-SBJ $+ (VP < VBD=verb)")
    assert pandas.DataFrame(hits)["text"].tolist() == ["The boat", "It"]
    assert pandas.json_normalize(hits)["nodes.verb.text"].tolist() == ["tried", "hit"]


def test_ties_are_ranked_by_children_and_then_by_content(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "SHARD_CHARACTERS", 500)
    (tmp_path / "a.txt").write_text(SAMPLE.read_text()[:2000])
    cli("index", "a.txt", "out", "--model", LABELLED)
    index, stored = open_index("out"), rows("out", 'code, children, content, start, "end"')
    [((code, children), _)] = Counter(row[:2] for row in stored if row[1]).most_common(1)
    own = Signature(code, children, stored[0][2])

    def rank(row):
        finer = int.from_bytes(row[2]) ^ int.from_bytes(own.content)
        return (row[0] ^ own.code).bit_count(), row[1] != own.children, finer.bit_count()

    expected = sorted(stored, key=rank)
    for fewer in (lambda x: rank(x)[::2]), (lambda x: rank(x)[:2]):  # Each key changes the order.
        assert sorted(stored, key=fewer) != expected
    for limit in 1, 7, 40, None:
        hits = index.require_codes().find_nearest(own, limit, 1)
        found = [(x["start"], x["end"], x["content_distance"]) for x in hits]
        assert found == [(*row[3:], rank(row)[2]) for row in expected[:limit]]


@pytest.mark.parametrize("kind", ["roberta", "electra"])
def test_content_codes_estimate_angles_and_run_no_layer(kind, tmp_path, monkeypatch):
    encoder = load_encoder(make_encoder(tmp_path, kind))
    monkeypatch.setattr(encoder.engine, "run", None)
    coder, tree = ContentCoder(encoder), next(read_trees(TREES))
    phrases = [(x, code) for x, code in coder(tree).items() if tree.is_constituent(*x)]
    words = np.array([coder.embed_word(x) * x.isalpha() for x in tree.tokens])
    sums = np.array([words[slice(*x)].sum(0) for x, _ in phrases])
    sums /= np.linalg.norm(sums, axis=1, keepdims=True)
    angles = np.arccos((sums @ sums.T).clip(-1, 1)) / np.pi
    bits = np.array([np.unpackbits(np.frombuffer(code, np.uint8)) for _, code in phrases])
    assert abs((bits[:, None] != bits).mean(2) - angles).max() < 0.11 < angles.std()


def test_evaluate_measures_a_search(cli, treebank):
    clause = "(S (NP (DT the) (NN {})) (VP (VBD left) (NP (DT a) (JJ big) (NN {}))))"
    pairs = permutations(["boat", "dog", "town", "crew"], 2)
    (treebank / "a.mrg").write_text("".join(clause.format(*pair) for pair in pairs))
    assert "chance in a category" in cli("evaluate", "trees/a.mrg", "--codes")


def test_a_format_2_index_opens():
    index = open_index(ROOT / "tests/fixtures/v2/index")
    [hit] = index.similar("It sank.", limit=1)
    assert (hit["document"], hit["start"], hit["text"]) == ("a.txt", 31, "It sank.")
    assert hit["distance"] == 0 and hit["content_distance"] <= 1  # Rounding may flip a bit.
    assert [hit["tree"] for hit in index.match("NP-SBJ")] == ["(NP-SBJ (DT The) (NN dog))"]
