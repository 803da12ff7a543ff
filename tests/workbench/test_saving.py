import os
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx2
import pytest

from spacy_parserker.errors import ParserkerError

from ..tiny import ROOT
from .conftest import MODEL, SANK, SAW, serving, wait_for

FIXTURE = ROOT / "tests/fixtures/v5/workbench.db"


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "in" / "a.txt").parent.mkdir()
    path.write_text("We ate fish. They left. We ate fish.\n")
    return path


def test_a_treebank_keeps_its_trees_and_is_never_written_to(tmp_path):
    (path := tmp_path / "a.mrg").write_text(text := f"( {SAW} )\n\n{SANK}\n")
    with serving(path) as client:
        assert client.export() == [SAW, SANK]
        client.edit(2, "relabel", node=0, label="SQ")
    with serving(path) as client:
        assert client.export() == [SAW, SANK.replace("(S ", "(SQ ")]
        assert client.edit(2, "undo")["brackets"] == SANK
    assert path.read_text() == text
    assert sorted(x.name for x in tmp_path.iterdir()) == ["a.mrg", "a.mrg.parserker.db"]


def test_work_follows_its_sentence_when_the_input_changes(file):
    with serving(file) as client:
        client.edit(2, "check")
        client.edit(3, "split_sentence", token=2)
    file.write_text("It rained. We ate fish. We ate fish.\n")
    with serving(file) as client:
        rows = dict(zip(client.list_texts(), client.list_rows(), strict=True))
        assert [*rows] == ["It rained.", "We ate fish.", "They left.", "We ate", "fish."]
        assert [text for text in rows if rows[text]["is_orphan"]] == ["They left."]
        assert "has changed" in client.read("status")["problems"][0]
    file.write_text("They left.")
    with serving(file) as client:
        assert client.list_texts() == ["They left.", "We ate", "fish."]
        assert [(x["is_checked"], x["is_orphan"]) for x in client.list_rows()][0] == (True, False)


@pytest.mark.filterwarnings("ignore:Skipping")
def test_a_folder_is_read_past_a_bad_file_and_without_any_store(file):
    with serving(file):
        file.with_name("b.mrg").write_text(f"{SANK}\n(S (NP a)")
        file.with_name("c.jsonl").write_text('{"text": "It rained."}\n')
    for _ in range(2):
        with serving(file.parent) as client:
            assert client.list_texts()[2:] == ["We ate fish.", "The boat sank .", "It rained."]
            [problem] = client.read("status")["problems"]
            assert "b.mrg, line 2" in problem and "--skip-bad-trees" in problem


def test_the_language_is_remembered(file):
    for lang in "de", None:
        with serving(file, lang=lang) as client:
            assert client.read("sentences/1")["lang"] == client.read("status")["lang"] == "de"


def test_a_remembered_language_counts_as_named(file):
    file.write_text(text := "ພາສາລາວບໍ່ມີຍະຫວ່າງລະຫວ່າງຄຳສັບ", encoding="utf-8")
    for lang in "xx", None:
        with serving(file, lang=lang, check_spacing=not lang) as client:
            assert client.list_texts() == [text] and not client.read("status")["problems"]


def test_a_model_for_another_language_leaves_the_work_in_its_place(file, monkeypatch):
    with serving(file) as client:
        client.edit(1, "check")
    monkeypatch.setattr("spacy_parserker.workbench.bench.find_language", lambda model: "xx")
    with serving(file) as client:
        assert [x["is_checked"] for x in client.list_rows()] == [True, False, False]


def test_work_on_a_read_only_input_goes_on_in_the_users_folder(file, own_folder, monkeypatch):
    with serving(file) as client:
        client.edit(1, "check")
    beside = file.with_name("a.txt.parserker.db").read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda path, mode: path != file.parent)
        with serving(file) as client:
            client.edit(2, "check")
    with serving(file) as client:
        assert len(client.export("checked")) == 2 and client.bench.store.path.parent == own_folder
    assert file.with_name("a.txt.parserker.db").read_bytes() == beside


def test_two_servers_never_share_a_store(file, start):
    start(file)
    with pytest.raises(ParserkerError, match="Another `parserker serve`"):
        start(file)
    with serving() as first, serving() as second:
        first.paste("One.")
        assert second.list_texts() == []
    assert start().list_texts() == ["One."]


def test_the_first_format_opens(own_folder, start):
    own_folder.mkdir()
    shutil.copy(FIXTURE, own_folder / "pasted.parserker.db")
    client = start()
    assert client.list_texts() == ["The boat sank .", "She saw the man.", "It rained."]
    assert client.export("checked") == [SANK]
    assert "(AA-BB" in client.read("sentences/2")["brackets"]
    assert "AA" not in client.edit(2, "undo")["brackets"]


@pytest.mark.parametrize(
    "change, message",
    [
        ("PRAGMA user_version = 2", "later release"),
        ("PRAGMA application_id = 7", "not a workbench's"),
        (None, "cannot be opened"),
    ],
)
def test_a_store_that_cannot_be_read_is_left_alone(file, start, change, message):
    shutil.copyfile(FIXTURE if change else file, store := file.with_name("a.txt.parserker.db"))
    if change:
        with closing(sqlite3.connect(store)) as database:
            database.execute(change)
    before = store.read_bytes()
    with pytest.raises(ParserkerError, match=message):
        start(file)
    assert store.read_bytes() == before


def test_a_change_that_cannot_be_saved_says_so(client):
    [id] = client.paste(SANK)
    client.bench.store.run("PRAGMA query_only = ON")
    assert "Nothing was saved" in client.try_edit(id, "check").json()["detail"]
    assert client.export("checked") == []


def test_the_command_says_plainly_why_it_cannot_start(cli, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"%PDF-1.4")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, message in [
            (["--port", taken.getsockname()[1]], "is in use.* --port"),
            (["none.txt"], "no file or folder 'none.txt'"),
            (["a.txt"], "a PDF file"),
            (["-"], "name the file"),
            (["--model", "none"], "no Parserker model 'none'"),
            (["--lang", "qq"], "no language 'qq'"),
        ]:
            with pytest.raises(SystemExit, match=message):
                cli("serve", "--no-browser", "--port", 0, *arguments)


def test_a_killed_server_loses_nothing(file):
    command = [sys.executable, "-m", "spacy_parserker", "serve", file, "--model", MODEL, "--cpu"]
    command += "--no-browser", "--port", "0", "--host", "127.0.0.1"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address, token = server.stdout.readline().split()[-1].split("?token=")
            with httpx2.Client(base_url=address, timeout=120, trust_env=False) as client:
                assert client.get("api/status").status_code == 401
                client.headers["authorization"] = f"Bearer {token}"
                wait_for(lambda: client.get("api/sentences/2").json().get("svg"))
                edit = {"action": "relabel", "node": 0, "label": "KEPT", "revision": 1}
                assert client.post("api/sentences/2/edits", json=edit).status_code == 200
        finally:
            server.kill()
    with serving(file) as client:
        assert client.export()[1].startswith("(KEPT")
