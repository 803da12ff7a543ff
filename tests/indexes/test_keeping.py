"""An index stays whole, and holds all that a search needs."""

import errno
import json
import shutil
from pathlib import Path

import pytest

from spacy_parserker import open_index
from spacy_parserker.errors import ParserkerError

from ..tiny import ROOT, make_model

TEXT = "The old boat left the harbour."


@pytest.fixture(autouse=True)
def table(tmp_path):
    (tmp_path / "a.csv").write_text(f"text,title\n{TEXT},It sank.\n")


@pytest.mark.parametrize("last", ["parserker.json", "manifest.json"])
def test_a_failed_overwrite_leaves_the_old_index_whole(cli, monkeypatch, tiny_encoder, last):
    cli("index", "a.csv", "out")
    before, write = open_index("out").similar(TEXT), Path.write_bytes
    other = make_model(Path("other").resolve(), tiny_encoder, bits=8)

    def fill_the_disk(path, data):
        if path.name == last:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="No space"):
        patch.setattr(Path, "write_bytes", fill_the_disk)
        cli("index", "a.csv", "out", "--model", other, "--overwrite")
    assert open_index("out").similar(TEXT) == before
    cli("index", "a.csv", "out", "--model", other, "--overwrite")
    index = open_index("out")
    assert index.bits == 8 and index.similar(TEXT)[0]["text"] == TEXT
    assert len([*Path("out").glob("model*")]) == 1


@pytest.mark.parametrize("option", ["--field=title", "--lines", "--input-format=text", "--lang=de"])
def test_other_options_need_overwrite(cli, option):
    cli("index", "a.csv", "out")
    with pytest.raises(SystemExit, match="other options.*--overwrite"):
        cli("index", "a.csv", "out", option)
    assert open_index("out").count("boat") == 1
    cli("index", "a.csv", "out", option, "--overwrite")


def test_an_index_outlives_its_pipeline(cli, make_nlp):
    nlp = make_nlp()
    nlp.tokenizer.add_special_case("harbour", [{"ORTH": "har"}, {"ORTH": "bour"}])
    nlp.to_disk("pipeline")
    cli("index", "a.csv", "out", "--model", "pipeline")
    shutil.rmtree("pipeline")
    index = open_index("out")
    assert [index.similar(TEXT)[0][key] for key in ("text", "distance")] == [TEXT, 0]
    assert len(index.load_model().make_doc("harbour")) == 2


@pytest.mark.parametrize(
    "version, edit",
    [
        *[(version, x) for version in ("v2", "v4") for x in ({"shards": []}, {"bits": "16"})],
        ("v4", {"bits": 4}),
        ("v4", {"format": 2}),
    ],
)
def test_an_edited_manifest_is_an_error(tmp_path, version, edit):
    folder = shutil.copytree(ROOT / "tests/fixtures" / version / "index", tmp_path / "out")
    file = folder / "manifest.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | edit))
    with pytest.raises(ParserkerError, match="manifest.json is damaged"):
        open_index(folder)


def test_a_format_3_index_opens():
    index = open_index(ROOT / "tests/fixtures/v4/index")
    hit = index.similar("It sank.")[0]
    assert (hit["document"], hit["start"], hit["text"], hit["distance"]) == (
        "a.txt",
        31,
        "It sank.",
        0,
    )
    assert index.count("boat") == 1


def test_a_format_2_index_of_a_model_with_function_tags_is_searched_by_phrase():
    folder = ROOT / "tests/fixtures/v3/labelled-index"
    manifest, index = json.loads((folder / "manifest.json").read_text()), open_index(folder)
    model = index.load_model().get_pipe("parserker").load_model()
    assert manifest["format"] == 2 and manifest["fingerprint"] != model.fingerprint
    assert [index.similar("It sank.")[0][key] for key in ("text", "distance")] == ["It sank.", 0]
