import json
import shutil

import pytest

from spacy_parserker.indexes import shards

from ..tiny import ROOT, make_model
from .samples import NASTY, TEXTS, rows, search


def test_the_rows_are_the_constituents(cli, nlp, corpus):
    cli("index", "in", "out")
    found = rows("out", 'document, start, "end", text, code, sentence_start, node, parent')
    assert all(TEXTS[name][start:end] == text for name, start, end, text, *_ in found)
    spans = [(name, span) for name, text in TEXTS.items() for span in nlp(text)._.constituents]
    expected = [(name, span.text.strip(), span._.code) for name, span in spans]
    assert sorted((row[0], *row[3:5]) for row in found) == sorted(expected)
    texts = {(row[0], *row[5:7]): row[3] for row in found}
    parents = [texts[row[0], row[5], row[7]] for row in found if row[7] is not None]
    assert sorted(parents) == sorted(s._.parent.text.strip() for _, s in spans if s._.parent)


def test_a_rerun_does_only_what_is_missing(cli, corpus, monkeypatch, tmp_path):
    cli("index", "in", "whole")
    written, write = [], shards.ShardWriter.__call__

    def crash_once(self, task):
        written.append(task["name"])
        if len(written) == 2:
            raise KeyboardInterrupt
        return write(self, task)

    monkeypatch.setattr(shards.ShardWriter, "__call__", crash_once)
    with pytest.raises(SystemExit):
        cli("index", "in", "out")
    with pytest.raises(SystemExit, match="unfinished"):
        search(cli, "--code=0")
    cli("index", "in", "out")
    assert rows("out") == rows("whole")
    assert written.count(written[0]) == 1 and written[1] == written[2]

    next((tmp_path / "out/shards").iterdir()).write_bytes(b"cut short")
    with pytest.raises(SystemExit, match="damaged.*index. again"):
        search(cli, "--code=0")
    (corpus / "deep/b [1].txt").write_text("Changed")
    cli("index", "in", "out")
    assert [row for row in rows("out", "document, text") if "deep" in row[0]] == [
        ("deep/b [1].txt", "Changed")
    ]
    assert search(cli, "--code=0")


def test_damage_inside_a_shard_is_mended(cli, corpus, tmp_path):
    cli("index", "in", "out")
    before, shard = rows("out"), min((tmp_path / "out/shards").iterdir())
    data = shard.read_bytes()
    shard.write_bytes(data[:20] + bytes(1000) + data[1020:])
    with pytest.raises(SystemExit, match="damaged"):
        search(cli, "--codes")
    cli("index", "in", "out")
    assert rows("out") == before


def test_bad_documents_are_reported_and_the_rest_kept(cli, corpus, monkeypatch, tmp_path):
    cli("index", "in", "clean")
    (corpus / "old.txt").write_bytes(b"Fine.\n\n" * 3000 + b"caf\xe9")
    (corpus / "z.jsonl").write_bytes(b'{"text": 3}\n{\n{"text": "caf\xe9"}\n{"text": "Fails"}\n')
    table = shards.ShardWriter._read_doc
    monkeypatch.setattr(
        shards.ShardWriter, "_read_doc", lambda *a: int("x") if a[1].text == "Fails" else table(*a)
    )
    for _ in range(2):
        with pytest.warns(UserWarning, match="Skipped"):
            assert "Skipped: 5" in cli("index", "in", "out")
    assert rows("out") == rows("clean")
    skipped = json.loads((tmp_path / "out/manifest.json").read_text())["skipped"]
    assert "old.txt, line 6001" in skipped[0] and "z.jsonl:4" in skipped[4]


def test_searching(cli, nlp, corpus, tmp_path):
    cli("index", "in", "out")
    codes = [code for (code,) in rows("out", "code")]
    hits = search(cli, "--code", "0x7ebb", "-n", 7)
    assert [hit["distance"] for hit in hits] == sorted((c ^ 0x7EBB).bit_count() for c in codes)[:7]
    assert all((hit["code"] ^ 0x7EBB).bit_count() == hit["distance"] for hit in hits)

    def exact(query):
        return [hit["text"] for hit in search(cli, query, "-n", 99) if hit["distance"] == 0]

    sentence = TEXTS["c.jsonl:1"]
    node = [span for span in nlp(sentence)._.constituents if len(span) > 1][-1]
    assert node.text in exact(sentence.replace(node.text, f"[[{node.text}]]"))
    assert sentence in exact(sentence) and NASTY in exact(NASTY)
    assert len(search(cli, "The [[dog ate]] it.")) == len(search(cli, "[[The dog]] ate it.")) == 10
    assert all(" " in hit["text"].replace("\n", " ") for hit in search(cli, "it", "--min-words=4"))

    [hit] = search(cli, "--pattern", "* << bread !> *")
    assert (hit["text"], hit["document"]) == (sentence, "c.jsonl:1")
    line = cli("search", "out", "--pattern", "came")
    assert line.endswith("\ta.txt:50\tNobody [[came]], so we left.\n")
    [top] = search(cli, "--codes", "--min-words=1", "-n", 1)
    assert top["phrases"] == max(map(codes.count, codes)) == codes.count(top["code"])

    odd = "it's [a] x=1 *"
    shutil.move(tmp_path / "out", tmp_path / odd)
    assert search(cli, "--code", "0x7ebb", "-n", 7, folder=odd) == hits


def test_errors(cli, corpus, tiny_encoder, tmp_path):
    cli("index", "in", "out")
    before, other = rows("out"), make_model(tmp_path / "other", tiny_encoder, bits=8)
    for arguments, message in [
        (["search", "out", "a dog", "--model", other], "not the model that made"),
        (["search", "out", "--code=1", "--model", other], "not the model that made"),
        (["search", "out", "--code=12345"], "16 bits"),
        (["search", "out", "--code=1 OR 1"], "hexadecimal"),
        (["search", "out", "a [[,]] b"], "no word"),
        (["search", "out", "[[a]] [[b]]"], "two phrases"),
        (["search", "out"], "just one"),
        (["search", "out", "--pattern=NP < PP"], "en_labelled"),
        (["search", "in", "a"], "no index"),
        (["index", "in", "out", "--model", other], "--overwrite"),
        (["index", "in/a.txt", "out"], "--overwrite"),
        (["index", "in/a.txt", "in"], "is no index"),
        (["index", "in", "new", "--workers=9999"], "Lower --workers"),
        (["index", "in", "new", "--encoding=nope"], "--encoding"),
    ]:
        with pytest.raises(SystemExit, match=f"^Error: .*{message}"):
            cli(*arguments)
    assert rows("out") == before
    cli("index", "in", "out", "--model", other, "--overwrite")
    assert max(rows("out", "code")) < (256,) and search(cli, "a dog", "--model", other)


def test_a_format_1_index_opens(cli):
    folder = ROOT / "tests/fixtures/v1/index"
    hits = search(cli, "It sank.", "-n", 99, "--model", folder / "model", folder=folder)
    assert len(hits) == 11 + 3
    assert ("a.txt", 29, "It sank.", 0) in [
        (hit["document"], hit["start"], hit["text"], hit["distance"]) for hit in hits
    ]
    [hit] = search(cli, "--pattern=* < sank", "--model=", folder=folder)
    assert hit["start"] == 32 and hit["tree"] == f"({hit['code']:02X} sank)"


def test_an_index_keeps_its_own_model(cli, corpus, tiny_model, tmp_path):
    shutil.copytree(tiny_model, tmp_path / "gone")
    cli("index", "in", "out", "--model", "gone")
    shutil.rmtree(tmp_path / "gone")
    assert search(cli, NASTY, "--model=")[0]["distance"] == 0
