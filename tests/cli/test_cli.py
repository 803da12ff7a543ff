import io
import json
import sys

import pytest
import spacy

import spacy_parserker
from spacy_parserker.corpus import output
from spacy_parserker.treebanks.brackets import read_trees

from ..invariants import nodes

TEXT = "The café opens\nlate. We ate (twice).\n\nYes\n"


def test_text_files_and_standard_input_agree(cli, nlp, tmp_path):
    expected = "".join(f"{sentence._.parse_string}\n" for sentence in nlp(TEXT).sents)
    (tmp_path / "a.txt").write_bytes(TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "b.txt").write_bytes(TEXT.encode("utf-16"))
    nlp.to_disk(tmp_path / "saved")
    assert cli("parse", "--text", TEXT) == cli("parse", stdin=TEXT) == expected
    assert cli("parse", "--text", TEXT.replace("\n", "\r"), "-o", "-") == expected
    assert cli("parse", "a.txt") == cli("parse", "b.txt", "--encoding", "utf-16") == expected
    assert cli("parse", "a.txt", "--model", "saved", "--precision", "fp32") == expected


def test_json_lines(cli, nlp):
    rows = list(map(json.loads, cli("parse", "-t", TEXT, "-f", "jsonl").splitlines()))
    found = [(r["text"][n["start"] : n["end"]], n["code"]) for r in rows for n in r["constituents"]]
    assert found == [(span.text.strip(), span._.code) for span in nlp(TEXT)._.constituents]


@pytest.mark.parametrize(
    "switch, last", [("--lines", ("Do", "n't", "go", ".")), ("--tokenized", ("Don't", "go."))]
)
def test_line_n_out_is_line_n_in(cli, switch, last):
    lines = cli("parse", switch, stdin="One . Two .\n\n...\nDon't go.\n").splitlines()
    tokens = [tree.tokens for line in lines for tree in read_trees(line)]
    assert len(lines) == 4 and lines[1] == ""
    assert tokens == [("One", ".", "Two", "."), ("...",), last]


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_earlier_output_is_never_lost(cli, monkeypatch, tmp_path, failure):
    cli("parse", "-t", "We ate.", "-o", "out")
    earlier = (tmp_path / "out").read_text()
    with pytest.raises(SystemExit, match="--overwrite"):
        cli("parse", "-t", TEXT, "-o", "out")

    def fail(*_):
        yield "(X half)"
        raise failure

    monkeypatch.setattr(output.LineWriter, "__call__", fail)
    with pytest.raises(SystemExit):
        cli("parse", "-t", TEXT, "-o", "out", "--overwrite")
    assert [file.read_text() for file in tmp_path.iterdir()] == [earlier]
    assert "We" in earlier


@pytest.mark.parametrize("format", ["brackets", "jsonl", "nested", "forest", "binary"])
def test_function_tags_are_written_when_asked_for(cli, format):
    arguments = "parse", "-t", "The boat sank.", "-m", "en_labelled_small", "-f", format
    assert "SBJ" in cli(*arguments, "--functions") and "SBJ" not in cli(*arguments)
    if format in ("brackets", "jsonl"):
        assert cli(*arguments, "--functions", "--best", 1).count("NP-SBJ") == (
            1 if format == "brackets" else 2  # An object has its tree, and then the best ones.
        )


def test_output_goes_through_a_link_and_keeps_its_mode(cli, tmp_path):
    (tmp_path / "private").touch(mode=0o600)
    (tmp_path / "link").symlink_to("private")
    cli("parse", "-t", "We ate.", "-o", "link", "--overwrite")
    assert "We" in (tmp_path / "private").read_text()
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600


def test_evaluate(cli, tmp_path):
    (tmp_path / "a.mrg").write_text("(S (PRP We) (VP (VBD ate) (NP (DT the) (NN bread))) (. .))")
    scores = json.loads(cli("evaluate", "a.mrg", "--json"))
    assert scores["right branching"]["sentence_f1"] == 1
    assert f"{100 * scores['model']['sentence_f1']:.1f}" in cli("evaluate", "a.mrg").splitlines()[1]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["parse", "missing.txt"], "no file 'missing.txt'"),
        (["parse", "old.txt"], "old.txt, line 1: .*--encoding"),
        (["parse", "old.txt", "--encoding", "ansi-ish"], "unknown encoding"),
        (["parse", "-t", "a", "-f", "xml"], "--format"),
        (["parse", "-t", "a", "--lang", "klingon"], "no language 'klingon'"),
        (["parse", "-t", "a", "--gpu"], "such as cupy-cuda12x"),
        (["evaluate", "open.mrg"], "open.mrg, line 2: .*never closed"),
        (["evaluate", "open.mrg", "--max-depth", "1"], "Raise --max-depth"),
        (["parse", "-t", "a", "-o", ".", "--overwrite"], "not a plain file"),
        (["parse", "-t", "\udcff"], "not valid Unicode"),
        (["benchmark"], "no text to parse"),
    ],
)
def test_errors_take_one_line(cli, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.setattr(spacy, "prefer_gpu", lambda *_: False)
    (tmp_path / "old.txt").write_bytes(TEXT.encode("cp1252"))
    (tmp_path / "open.mrg").write_text("(S (NP (NN a)) (NN b))\n(S (NN a)")
    with pytest.raises(SystemExit, match=f"^Error: .*{message}") as caught:
        cli(*arguments)
    assert "\n" not in caught.value.code and not capsys.readouterr().out


def test_benchmark_reports_every_stage(cli, tiny_encoder, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    report = cli("benchmark", "a.txt", "--baseline", tiny_encoder, "--part=speed", "--rounds=1")
    speed, stages = (
        [line.split(" | ") for line in part.splitlines()] for part in report.strip().split("\n\n")
    )
    assert speed[0][0] == "| 3 sentences in 2 Docs" and speed[2][2] == "1.00"
    assert all(0 <= float(cell.strip("% |")) < 100 for cell in stages[2][1:])


@pytest.mark.parametrize("form", ["nested", "forest", "binary"])
def test_exports(cli, nlp, form):
    lines = cli("parse", "-f", form, "--lines", stdin="We ate (twice).\n\n").splitlines()
    span = nlp("We ate (twice).")[:]
    assert len(lines) == 2
    if form == "forest":
        assert lines[0] == spacy_parserker.to_forest(span)
    else:
        nested = {"text": span.text, "tree": spacy_parserker.to_json(span)}
        expected = nested if form == "nested" else spacy_parserker.to_binary(span)
        assert [*map(json.loads, lines)][0] == expected


def test_a_docbin_with_progress(cli, nlp, monkeypatch):
    monkeypatch.setattr(sys, "stderr", shown := io.StringIO())
    cli("parse", "-t", TEXT, "-f", "docbin", "-o", "out.spacy", "--progress")
    docs = spacy.tokens.DocBin().from_disk("out.spacy").get_docs(spacy.vocab.Vocab())
    assert [*map(nodes, docs)] == [nodes(nlp(part.strip())) for part in TEXT.split("\n\n")]
    assert "2 Docs" in shown.getvalue()


def test_draw(cli, nlp, tmp_path):
    drawing = spacy_parserker.draw(nlp("We ate. They left."))
    assert cli("draw", stdin="We ate. They left.") == f"{drawing}\n"
    for kind in "svg", "html":
        cli("draw", "-t", "We ate. They left.", "-o", f"a.{kind}")
        assert (tmp_path / f"a.{kind}").read_text("utf-8").strip() == getattr(drawing, kind)


def test_comparing_pipelines_and_files(cli, tiny_model, tmp_path):
    (tmp_path / "a.mrg").write_text("(S (PRP We) (, ,) (VP (VBD ate) (NP (DT a) (NN bun))) (. .))")
    (tmp_path / "$_^$").write_text(cli("parse", "--tokenized", stdin="We , ate a bun ."))
    right = spacy.blank("en")
    right.add_pipe("parserker_branching")
    right.to_disk(tmp_path / "right")
    others = "-m", "right", "-p", "$_^$", "-p", "a.mrg"
    assert "a.mrg, labelled" in cli("evaluate", "a.mrg", *others, "-o", "s.json", "--plot", "s.png")
    scores = {k: x["sentence_f1"] for k, x in json.loads((tmp_path / "s.json").read_text()).items()}
    assert scores[tiny_model] == scores["$_^$"] and scores["right"] == scores["a.mrg"] == 1
    assert (tmp_path / "s.png").read_bytes()[1:4] == b"PNG"
    bare = json.loads(cli("evaluate", "a.mrg", "-m", "right", "--no-punctuation", "--json"))
    assert bare["right"]["sentence_f1"] == 1
