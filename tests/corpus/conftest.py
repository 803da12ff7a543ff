import json

import pytest

from spacy_parserker.indexes import indexing

from .samples import TEXTS


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "SHARD_CHARACTERS", 50)
    (tmp_path / "in/deep").mkdir(parents=True)
    (tmp_path / "in/a.txt").write_bytes(TEXTS["a.txt"].replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "in/deep/b [1].txt").write_text(TEXTS["deep/b [1].txt"])
    lines = {"text": TEXTS["c.jsonl:1"]}, {"id": "mine", "text": TEXTS["mine"]}
    (tmp_path / "in/c.jsonl").write_text("\n\n".join(map(json.dumps, lines)))
    return tmp_path / "in"
