import shutil
from pathlib import Path

import pytest

from spacy_parserker.workbench.adapting import Adapter

from .conftest import MODEL, SANK, serving

NOUNS = [
    "boat",
    "man",
    "lens",
    "hill",
    "fish",
    "dog",
    "cat",
    "road",
    "tree",
    "house",
    "bird",
    "ship",
]


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "a.txt").write_text("The whale sank. She saw the man with a lens.")
    return path


def pretend(monkeypatch, before, after):
    """Have each run give a copy of its model, with these scores."""

    def train(self, trees, output, original, lang):
        shutil.copytree(original, output)
        return {"held_out": 0 if after is None else 5, "before": before, "after": after}

    monkeypatch.setattr(Adapter, "_train", train)


def adapt(client):
    assert client.post("/api/adaptation").status_code == 202
    return client.settle()["adaptation"]


def test_the_model_learns_the_checked_trees(file, cli):
    trees = [
        f"(TOPIC (THING (DT The) (NN {noun})) (DEED (VBD {verb})) (. .))"
        for noun in NOUNS
        for verb in ("sank", "left")
    ]
    with serving(file) as client:
        for id in client.paste("\n".join(trees)):
            client.edit(id, "check")
        client.edit(2, "add", start=1, end=3, label="MINE")
        assert "THING" not in client.export()[0]
        found = adapt(client)
        assert found["latest"]["after"] > found["latest"]["before"] and found["in_use"] == "latest"
        assert "on 5 of the 24 checked trees" in found["summary"] and found["step"] > 0
        whale, saw, *checked = client.export()
        assert "(THING" in whale and "(MINE" in saw and checked == trees
    with serving(file) as client:
        assert client.read("status")["model"]["name"] == "adapted-1"
        assert "THING" in client.post("/api/parse", json={"text": "The dog left."}).text
        client.put("/api/adaptation", json={"use": "original"})
        client.settle()
        assert "THING" not in client.export()[0] and client.export("checked") == trees
    assert "THING" in cli("parse", "--model", found["folder"], "--text", "The dog left.")


def test_a_model_that_got_worse_is_used_only_if_asked_for(client, monkeypatch):
    pretend(monkeypatch, 0.9, 0.8)
    client.edit(*client.paste(SANK), "check")
    found = adapt(client)
    assert found["summary"].endswith("90.0 before, and 80.0 after. It got worse.")
    assert found["in_use"] == "original" and client.bench.parsers.name_model("en") == MODEL
    assert client.put("/api/adaptation", json={"use": "latest"}).json()["in_use"] == "latest"
    assert adapt(client)["in_use"] == "earlier"


def test_too_few_trees(client, monkeypatch):
    pretend(monkeypatch, None, None)
    assert "nothing to learn from" in client.post("/api/adaptation").json()["detail"]
    client.edit(*client.paste(SANK), "check")
    assert "no score" in adapt(client)["summary"]


def test_another_model_or_a_lost_one_at_the_next_start(file, monkeypatch, tmp_path):
    pretend(monkeypatch, 0.5, 0.6)
    with serving(file) as client:
        client.edit(1, "check")
        folder = Path(adapt(client)["folder"])
    with serving(file, model=str(shutil.copytree(MODEL, tmp_path / "other"))) as client:
        assert client.read("status")["model"]["name"] == "other"
    shutil.rmtree(folder)
    with serving(file) as client:
        status = client.read("status")
        assert status["model"]["name"] == "labelled"
        assert "no longer" in status["adaptation"]["problem"]


def test_adapting_can_be_stopped(client):
    client.edit(*client.paste(SANK), "check")
    assert client.post("/api/adaptation").json()["is_running"]
    assert client.post("/api/adaptation").status_code == 409
    found = client.delete("/api/adaptation").json()
    assert not found["is_running"] and not found["latest"] and "stopped" in found["problem"]
