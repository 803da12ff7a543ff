import time
from contextlib import ExitStack, contextmanager

import pytest
from fastapi.testclient import TestClient

from spacy_parserker.documents.reading import Reading
from spacy_parserker.workbench.app import make_app
from spacy_parserker.workbench.bench import open_workbench

from ..tiny import ROOT

MODEL = str(ROOT / "tests/fixtures/v5/labelled")  # A tiny one with categories, functions and arcs.
SAW = (
    "(S (NP-SBJ (PRP She)) (VP (VBD saw) (NP (DT the) (NN man)) "
    "(PP-MNR (IN with) (NP (DT a) (NN lens)))) (. .))"
)
SANK = "(S (NP-SBJ (DT The) (NN boat)) (VP (VBD sank)) (. .))"


def wait_for(condition):
    end = time.monotonic() + 240
    while not (found := condition()):
        assert time.monotonic() < end
        time.sleep(0.02)
    return found


class Client(TestClient):
    def __init__(self, bench, host=None):
        super().__init__(make_app(bench, host), "http://127.0.0.1:8765")
        self.bench = bench

    def read(self, path, **query):
        response = self.get(f"/api/{path}", params=query)
        assert response.status_code == 200, response.text
        return response.json()

    def settle(self):
        """The status, once nothing is going on in the background."""

        def look():
            status = self.read("status")
            is_busy = (
                status["is_reading"] or status["waiting"] or status["adaptation"]["is_running"]
            )
            return not is_busy and status

        return wait_for(look)

    def paste(self, text, **more):
        response = self.post("/api/sentences", json={"text": text, **more})
        assert response.status_code == 200, response.text
        self.settle()
        return response.json()["ids"]

    def try_edit(self, id, action, **fields):
        body = {"action": action, "revision": self.read(f"sentences/{id}")["revision"], **fields}
        return self.post(f"/api/sentences/{id}/edits", json=body)

    def edit(self, id, action, **fields):
        response = self.try_edit(id, action, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def list_rows(self, **query):
        return self.read("sentences", **{"order": "text", "size": 500} | query)["rows"]

    def list_texts(self, **query):
        return ["".join(text for text, _ in row["parts"]) for row in self.list_rows(**query)]

    def export(self, show="all"):
        return self.get("/api/export", params={"show": show}).text.splitlines()


@pytest.fixture(autouse=True)
def own_folder(monkeypatch, tmp_path):
    """It stands for the folder in a user's home."""
    monkeypatch.setattr("typer.get_app_dir", lambda _: tmp_path / "home")
    return tmp_path / "home"


@contextmanager
def serving(path=None, model=MODEL, lang=None, **reading):
    with open_workbench(path, Reading(**reading), model, lang, gpu=False) as bench:
        client = Client(bench)
        client.settle()
        bench.parsers.wait(bench.parsers.lang)
        yield client


@pytest.fixture
def start():
    """Starts workbenches, which last as long as the test."""
    with ExitStack() as stack:
        yield lambda *path, **settings: stack.enter_context(serving(*path, **settings))


@pytest.fixture
def client(start):
    return start()
