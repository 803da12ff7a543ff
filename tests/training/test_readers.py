import json

import pytest
import spacy

from project.scripts.variables import Variables
from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.training.batches import make_batcher, make_schedule
from spacy_parserker.training.readers import make_text_reader

TEXT = "A title\n\nThe café opens\nlate. We ate there."
SENTENCES = [["The", "café", "opens", "late", "."], ["We", "ate", "there", "."]]
TREES = "(S (DT The) (NN café) (VP (VBZ opens) (RB late)) (. .)) (S (X We) (X ate) (X there) (. .))"


def read(path, **settings):
    return list(make_text_reader(str(path), **settings)(spacy.blank("en")))


@pytest.mark.parametrize(
    "name, text, encoding",
    [
        ("a.txt", TEXT, "utf-8"),
        ("a.txt", "\ufeff" + TEXT.replace("\n", "\r\n"), "utf-8"),
        ("a.TXT", TEXT.replace("\n", "\r"), "utf-16"),
        ("a.jsonl", f"\n{json.dumps({'text': TEXT})}\r\n", "utf-8"),
        ("a.mrg", TREES, "cp1252"),
    ],
)
def test_every_kind_of_file_gives_only_tokens(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8")
    with pytest.warns(ParserkerWarning, match="Skipping 1 .* photo.jpg"):
        examples = read(tmp_path, encoding=encoding)
    assert [[token.text for token in each.predicted] for each in examples] == SENTENCES
    assert not any(
        each.reference.has_annotation("TAG") or each.reference.spans for each in examples
    )


@pytest.mark.parametrize(
    "name, data, message",
    [
        ("a.jsonl", b'{"text": "cut \\ud83d"}', "line 1: .*valid Unicode"),
        ("a.txt", b"", "no sentence of 3 to 40 words"),
        ("a.txt", TEXT.encode("cp1252"), "line 3: .*encoding="),
        ("a.jsonl", b'{"text": "a"}\n{"txt": "b"}', "line 2: each line must be"),
    ],
)
def test_errors(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ParserkerError, match=message):
        read(tmp_path / name)


@pytest.mark.filterwarnings("ignore:Skipping")
def test_a_pipeline_in_the_folder_is_no_text(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    spacy.blank("en").to_disk(tmp_path / "model")
    assert len(read(tmp_path)) == len(SENTENCES)


def test_one_sentence_a_line(tmp_path):
    (tmp_path / "a.txt").write_text(
        "we ate there and then we all went on to see the old harbour\n" * 20 + "\nIt was good."
    )
    with pytest.warns(ParserkerWarning, match="Most of .* is left out.*lines=True"):
        assert len(read(tmp_path)) == 1
    assert len(read(tmp_path, lines=True)) == 21


def test_the_workflow_passes_on_only_the_variables_that_were_set():
    unset = "input_format= field='text' lines=false skip_bad_trees=False word_lemma=false"

    def reader_settings(reading):
        return Variables("train", reading=reading).reader_options

    assert reader_settings(unset) == {}
    assert reader_settings("field='my text' lines=True") == {"field": "my text", "lines": True}
    with pytest.raises(ParserkerError, match="true or false"):
        reader_settings("lines=yes")


def test_batches_gather_nodes(tmp_path):
    (tmp_path / "a.txt").write_text("We ate there. " * 7)
    examples = read(tmp_path / "a.txt")
    assert [len(batch) for batch in make_batcher(nodes=11)(examples)] == [3, 3]
    assert [len(batch) for batch in make_batcher(nodes=1000)(examples)] == [7]


def test_the_learning_rate_rises_and_falls():
    rates = [rate for rate, _ in zip(make_schedule(1.0, 4, 0.5), range(5), strict=False)]
    assert rates == [0.25, 0.75, 0.75, 0.25, 0]
