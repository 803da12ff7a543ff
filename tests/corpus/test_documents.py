"""Every kind of file gives the same text, to every command and to training."""

import csv
import gzip
import io
import json
import sys
import warnings

import duckdb
import pytest
import spacy

from spacy_parserker.documents.reading import Reading, read_documents
from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.training.readers import make_text_reader, make_tree_reader
from spacy_parserker.treebanks.brackets import read_trees

ROWS = [("a1", '"Is it late?" Zoë asked; we ate, too.'), ("b2", "A title\n\nThe café\topens.")]
OBJECTS = [{"id": own, "text": text} for own, text in ROWS]
TREES = "( TOP ( S ( NP ( PRP We ) ) ( VP ( VBD sold ) ( NP ( NN flour ) ) ) ( . . ) ) )\n"
WORDS = ("We", "sold", "flour", ".")
CONLLU = "".join(f"{i}\t{word}\t_\t_\t_\t_\t0\troot\t_\t_\n" for i, word in enumerate(WORDS, 1))


def table(delimiter, header=("id", "text"), **style):
    csv.writer(out := io.StringIO(), delimiter=delimiter, **style).writerows([header, *ROWS])
    return out.getvalue()


def read(path, data, **options):
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return [(each.id, each.read_text()) for each in read_documents(path, Reading(**options))]


RECORDS = [
    ("a.jsonl", "\n" + "\r\n\r\n".join(map(json.dumps, OBJECTS))),
    ("a.json", "\n".join(map(json.dumps, OBJECTS))),
    ("a.json", json.dumps(OBJECTS)),
    ("a.JSON", "\ufeff" + json.dumps(OBJECTS, indent=2)),
    ("a.json", "\n".join(json.dumps(each, indent=2) for each in OBJECTS)),
    ("a.csv", table(",")),
    ("a.csv", table(";", ("ID", "Text"), quoting=csv.QUOTE_ALL)),
    ("a.tsv", table("\t")),
]


@pytest.mark.parametrize("name, text", RECORDS)
def test_records_by_ending_or_by_first_characters(tmp_path, name, text):
    assert read(tmp_path / name, text) == read(tmp_path / "data", text) == ROWS
    assert read(tmp_path / f"{name}.gz", gzip.compress(text.encode())) == ROWS
    assert read(tmp_path / name, text.encode("utf-16"), encoding="utf-16") == ROWS


@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("a.csv", f"My export\n\n{table(',')},\n\n{table(',')}", ROWS * 2),
        ("a.tsv", "text\nOne, two; three\n", [(None, "One, two; three")]),
        ("a.csv", 'id, text\n1, "One, two"\n2,\n', [("1", "One, two"), ("2", "")]),
        ("a.csv", f"n,text\n1,{'x' * 200_000}", [(None, "x" * 200_000)]),
        ("a.tsv", 'id\ttext\n1\t"Go," I said.\n', [("1", '"Go," I said.')]),
        ("a.tsv", 'id\ttext\n1\t"Go on\n2\tand on"\n', [("1", "Go on\n2\tand on")]),
        ("a.json", '["One.", "Two."]', [(None, "One."), (None, "Two.")]),
        ("a.jsonl", '{"id": 0, "text": null}', [("0", "")]),
    ],
    ids=range(8),
)
def test_records_as_people_save_them(tmp_path, name, text, expected):
    assert read(tmp_path / name, text) == expected


@pytest.mark.parametrize(
    "text",
    ["[1] See above.", '["sic"] he wrote', "{a} or {b}", "Words, text, and more\n", "text\n"],
)
def test_prose_that_looks_like_data_is_prose(tmp_path, text):
    assert read(tmp_path / "a", text) == [(None, text)]


def test_options_override(tmp_path):
    assert read(tmp_path / "a.csv", table(",", ("id", "body")), field="body") == ROWS
    assert read(tmp_path / "a.mrg", TREES, input_format="text") == [(None, TREES)]
    assert read(tmp_path / "a", "text\nGo.\n", input_format="csv") == [(None, "Go.")]
    assert read(tmp_path / "a.psd", "(IP (VB hét-heita))", word_lemma=True) == [(None, "hét")]


@pytest.mark.parametrize(
    "name, data, message",
    [
        ("a.csv", "kind,body\ntext,Go.\n", "no column 'text'.*field=.*'kind', 'body'"),
        ("a.csv", "id,text\n1,Go.\n2,One, two\n", "as many cells"),
        ("a.csv", 'id,text\n1,"Go.\n2,Stop.\n', "double quote"),
        ("a.csv", table(",").encode("cp1252"), "line 2: .*encoding="),
        ("a.jsonl", '{"text": "a"}\n{"text": "café"}'.encode("cp1252"), "line 2: .*encoding="),
        ("a.jsonl", '{"text": "a"}'.encode("utf-16"), "line 1: .*encoding="),
        ("a.jsonl", '{"body": "a"}', "line 1: .*field=.*'body'"),
        ("a.json", '\n[{"text": "a"},\n\n{"text"]', "not valid JSON.*line 4"),
        ("a.json", '[{"text": "a"}, {"text": ["a"]}]', "item 2: 'text' is no string"),
        ("a.mrg", f"{TREES}(S (NN a)", "line 2: .*skip_bad_trees=True"),
    ],
)
def test_errors(tmp_path, name, data, message):
    with pytest.raises(ParserkerError, match=message):
        read(tmp_path / name, data)


@pytest.mark.parametrize(
    "name, text",
    [
        ("15-trees-as-text.parse", TREES),
        ("a.conllu", CONLLU),
        ("a.csv", "n,text\n1,We sold flour.\n"),
        ("a.tsv", "n\ttext\n1\tWe sold flour.\n"),
        ("a.json", '[{"text": "We sold flour."}]'),
    ],
)
def test_every_command_and_training_read_the_words(cli, tmp_path, name, text):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / name).write_text(text)
    trees = cli("parse", "in")
    assert [tree.tokens for tree in read_trees(trees)] == [WORDS]
    assert cli("parse", stdin=text) == trees
    assert cli("draw", "in") == cli("draw", "-t", "We sold flour.")
    cli("index", "in", "out")
    assert duckdb.sql("SELECT tree FROM 'out/shards/*.parquet' WHERE node = 0").fetchall() == [
        (trees[:-1],)
    ]
    [example] = make_text_reader("in")(spacy.blank("en"))
    assert tuple(token.text for token in example.predicted) == WORDS


def test_an_id_names_the_document(cli, tmp_path):
    (tmp_path / "a.csv").write_text(table(",", ("id", "body")))
    for form in "jsonl", "nested", "binary":
        lines = cli("parse", "a.csv", "--field=body", "-f", form).splitlines()
        assert [json.loads(line)["document"] for line in lines] == ["a1", "b2", "b2"]
    assert "a1" not in cli("parse", "a.csv", "--field=body")
    cli("index", "a.csv", "out", "--field=body")
    found = duckdb.sql("SELECT document, start, text FROM 'out/shards/*.parquet'").fetchall()
    assert found and all(dict(ROWS)[own].startswith(text, at) for own, at, text in found)


def test_indexing_one_sentence_a_line(cli, tmp_path):
    (tmp_path / "a.txt").write_text("we ate. we left\n\n  it rained\n")
    cli("index", "a.txt", "out", "--lines")
    roots = duckdb.sql("SELECT start, text FROM 'out/shards/*.parquet' WHERE node = 0").fetchall()
    assert roots == [(0, "we ate. we left"), (19, "it rained")]


def test_a_bad_tree_is_skipped_when_asked(cli, tmp_path):
    (tmp_path / "a.mrg").write_text(f"{TREES}(S (NN a)")
    with pytest.warns(ParserkerWarning, match="line 2") as caught:
        assert len(cli("parse", "a.mrg", "--skip-bad-trees").splitlines()) == 1
    assert len(caught) == 1
    for make_reader in make_text_reader, make_tree_reader:
        with pytest.raises(ParserkerError, match="skip_bad_trees=True"):
            list(make_reader("a.mrg")(spacy.blank("en")))
        with pytest.warns(ParserkerWarning, match="line 2"):
            assert len(list(make_reader("a.mrg", skip_bad_trees=True)(spacy.blank("en")))) == 1


def test_a_command_never_reads_its_own_output(cli, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text("We ate.")
    for _ in range(2):
        cli("parse", "in", "-o", "in/out.txt", "--overwrite")
    assert (tmp_path / "in/out.txt").read_text() == cli("parse", "in/a.txt")
    with warnings.catch_warnings(action="error", category=ParserkerWarning):
        assert cli("index", "in", "in/index") == cli("index", "in", "in/index")


def test_a_terminal_is_sent_no_control_characters(cli, monkeypatch, tmp_path):
    text = "We \x1b[2Jate \u202eit\u200f."
    assert "\x1b" in cli("parse", "-t", text)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True, raising=False)
    for command in "parse", "draw":
        shown = cli(command, "-t", text)
        assert shown.replace("\n", "").isprintable() and "\\x1b" in shown and "\\u202e" in shown
    (tmp_path / "\x1b[2J.txt").write_bytes(b"\xff")
    with pytest.raises(SystemExit, match=r"^Error: \\x1b\[2J.txt"):
        cli("parse", "\x1b[2J.txt")


def test_a_quote_inside_a_tsv_cell_is_text(tmp_path):
    found = read(tmp_path / "a.tsv", 'id\ttext\n1\t"Stop it."\n2\tHe said "no".\n')
    assert found == [("1", "Stop it."), ("2", 'He said "no".')]
