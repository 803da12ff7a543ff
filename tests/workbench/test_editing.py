import random

import pytest

from .conftest import SANK, SAW

NODES = ["S", "NP", "She", "VP", "saw", "NP", "the", "man", "PP", "with", "NP", "a", "lens", "."]
VP, MAN, PP = NODES.index("VP"), NODES.index("the") - 1, NODES.index("PP")


def list_phrases(sentence):
    return [(x["start"], x["end"], x["label"]) for x in sentence["nodes"] if not x["is_token"]]


@pytest.mark.parametrize(
    "edit, old, new",
    [
        ({"action": "add", "start": 3, "end": 4, "label": "N-X"}, "(NN man)", "(N-X (NN man))"),
        (
            {"action": "add", "start": 2, "end": 4, "label": "S-NOM"},
            "(NP (DT the) (NN man))",
            "(S-NOM (NP (DT the) (NN man)))",
        ),
        ({"action": "remove", "node": MAN}, "(NP (DT the) (NN man))", "(DT the) (NN man)"),
        ({"action": "relabel", "node": PP, "label": "ADVP"}, "PP-MNR", "ADVP-MNR"),
        ({"action": "relabel", "node": PP, "label": "ADVP-LOC"}, "PP-MNR", "ADVP-LOC"),
        ({"action": "relabel", "node": PP + 1, "label": "-P-"}, "(IN with)", "(-P- with)"),
        ({"action": "set_functions", "node": PP, "functions": []}, "PP-MNR", "PP"),
        (
            {"action": "move", "node": PP, "under": MAN},
            "man)) (PP-MNR (IN with) (NP (DT a) (NN lens))))",
            "man) (PP-MNR (IN with) (NP (DT a) (NN lens)))))",
        ),
        ({"action": "split_token", "token": 6, "text": "len s"}, "(NN lens)", "(NN len) (NN s)"),
        ({"action": "join_tokens", "start": 5, "end": 7}, "(DT a) (NN lens)", "(DT alens)"),
    ],
)
def test_an_edit_changes_nothing_else_in_a_given_tree(client, edit, old, new):
    [id] = client.paste(SAW)
    assert client.edit(id, **edit)["brackets"] == SAW.replace(old, new) != SAW
    assert client.edit(id, "undo")["brackets"] == SAW
    assert client.edit(id, "redo")["brackets"] == SAW.replace(old, new)


@pytest.mark.parametrize(
    "edit, message",
    [
        ({"action": "remove", "node": 0}, "top phrase"),
        ({"action": "remove", "node": 99}, "no node 99"),
        ({"action": "add", "start": 2, "end": 99}, "no part of this sentence"),
        ({"action": "add", "start": 2, "end": 4}, "a phrase already"),
        ({"action": "move", "node": 1, "under": PP}, "order of the words"),
        ({"action": "relabel", "node": 1, "label": "N P"}, "label"),
        ({"action": "split_token", "token": 0, "text": "H e"}, "Only spaces"),
        ({"action": "split_sentence", "token": 0}, "second sentence"),
        ({"action": "join_sentences"}, "last sentence"),
        ({"action": "adopt", "reading": 99}, "Choose one"),
        ({"action": "undo"}, "nothing to undo"),
    ],
)
def test_an_edit_that_cannot_be_made_is_explained(client, edit, message):
    [id] = client.paste(SAW)
    assert message in client.try_edit(id, **edit).json()["detail"]
    assert client.export() == [SAW]


def test_a_move_under_a_clause_keeps_its_only_child(client):
    text = "(S (VP (VB Try) (S-PRP (VP (TO to) (VB go))) (ADVP (RB now))))"
    [id] = client.paste(text)
    moved = client.edit(id, "move", node=7, under=3)["brackets"]
    assert moved == text.replace("go))) (ADVP (RB now))", "go)) (ADVP (RB now)))")


def test_an_edit_leaves_what_other_sentences_can_redo(client):
    first, second, third = client.paste(f"{SANK}\n" * 3)
    client.edit(first, "join_sentences")
    client.edit(first, "undo")
    client.edit(third, "relabel", node=0, label="SQ")
    client.edit(third, "undo")
    client.edit(first, "relabel", node=0, label="SINV")
    assert client.read(f"sentences/{second}")["redo"] is None
    assert client.edit(third, "redo")["brackets"].startswith("(SQ ")


def test_the_parser_keeps_all_that_was_said_and_runs_no_encoder(client, monkeypatch):
    [id] = client.paste("She saw the man with a lens.")
    client.read(f"sentences/{id}")
    with monkeypatch.context() as patch:
        patch.setattr(client.bench.parsers.wait("en").model, "encode", None)
        client.edit(id, "add", start=1, end=3, label="AA-BB")
        client.edit(id, "add", start=3, end=6, label="CC")
    sentence = client.edit(id, "split_token", token=0, text="S he")
    assert {(2, 4, "AA"), (4, 7, "CC")} <= {*list_phrases(sentence)}
    assert "(AA-BB" in sentence["brackets"] and client.list_texts() == [
        "She saw the man with a lens."
    ]
    assert "AA" not in client.edit(id, "reset")["brackets"]


def test_each_reading_can_be_adopted(client):
    [id] = client.paste("She saw the man with a lens.")
    readings = client.read(f"sentences/{id}/readings")
    assert len(readings) > 2
    for number, reading in enumerate(readings):
        client.edit(id, "adopt", reading=number)
        now = [x for x in client.read(f"sentences/{id}/readings") if x["is_current"]]
        wanted = [x for x in reading["brackets"].split() if x[0] != "("]
        assert [[x for x in y["brackets"].split() if x[0] != "("] for y in now] == [wanted]
        client.edit(id, "undo")


def test_a_model_with_no_categories(start, tiny_model):
    client = start(model=tiny_model)
    [id] = client.paste("She saw the man with a lens.")
    spans = [x[:2] for x in list_phrases(client.read(f"sentences/{id}"))]
    new = next((i, i + 2) for i in range(6) if (i, i + 2) not in spans)
    assert new in [x[:2] for x in list_phrases(client.edit(id, "add", start=new[0], end=new[1]))]
    assert "no categories" in client.try_edit(id, "relabel", node=0, label="S").text
    assert "no dependencies" in client.get(f"/api/sentences/{id}/dependencies").text


def test_a_stale_tab_overwrites_nothing(client):
    [id] = client.paste(SANK)
    revision = client.read(f"sentences/{id}")["revision"]
    client.edit(id, "relabel", node=0, label="SQ")
    for action in "check", "undo":
        assert client.try_edit(id, action, revision=revision).status_code == 409
    assert client.export() == [SANK.replace("(S ", "(SQ ")]


def test_a_checked_tree_is_locked_and_exported(client):
    first, second = client.paste(f"{SAW}\n{SANK}")
    client.edit(second, "check")
    assert client.export("checked") == [SANK]
    for id, action in (second, "reset"), (second, "delete"), (first, "join_sentences"):
        assert "locked" in client.try_edit(id, action).text
    client.edit(second, "uncheck")
    assert client.export("checked") == []


def test_splitting_and_joining_sentences(client):
    first, second = client.paste("We ate fish and they left. It rained.")
    client.edit(first, "split_sentence", token=3)
    assert client.list_texts() == ["We ate fish", "and they left.", "It rained."]
    half = client.list_rows()[1]["id"]
    client.edit(half, "join_sentences")
    assert client.list_texts() == ["We ate fish", "and they left. It rained."]
    assert "undo those first" in client.try_edit(first, "undo").text
    client.edit(second, "undo")
    client.edit(first, "undo")
    assert client.list_texts() == ["We ate fish and they left.", "It rained."]


def draw_edit(rng, sentence):
    size, nodes = len(sentence["tokens"]), len(sentence["nodes"])
    start, end = sorted(rng.sample(range(size + 1), 2))
    token, node = sentence["tokens"][start], rng.randrange(nodes)
    return rng.choice([
        {"action": "add", "start": start, "end": end, "label": rng.choice(["", "NP"])},
        {"action": "remove", "node": node},
        {"action": "move", "node": node, "under": rng.randrange(nodes)},
        {"action": "relabel", "node": node, "label": "PP"},
        {"action": "split_token", "token": start, "text": f"{token[:1]} {token[1:]}"},
        {"action": "join_tokens", "start": start, "end": min(start + 2, size)},
        {"action": "split_sentence", "token": start},
        {"action": "adopt", "reading": 1},
        *({"action": x} for x in ("join_sentences", "undo", "redo")),
    ])  # fmt: skip


@pytest.mark.parametrize("seed", range(2))
def test_any_edits_keep_the_text_and_can_all_be_undone(client, seed):
    rng = random.Random(seed)
    client.paste(f"{SAW}\n{SANK}")
    client.paste('We ate "well-known" fish, (and left). It rained on Ann\'s boat!')
    trees, letters = client.export(), "".join(client.list_texts()).replace(" ", "")
    ids = set()
    for _ in range(60):
        ids.add(id := rng.choice(client.list_rows())["id"])
        response = client.try_edit(id, **draw_edit(rng, client.read(f"sentences/{id}")))
        assert response.status_code in (200, 400)
        assert "".join(client.list_texts()).replace(" ", "") == letters
        nodes = client.read(f"sentences/{id}")["nodes"]
        assert [x["parent"] for x in nodes].count(-1) == 1
        assert all(x["end"] <= nodes[x["parent"]]["end"] for x in nodes[1:])
    assert client.export() != trees
    while any(client.try_edit(id, "undo").status_code == 200 for id in ids):
        pass
    assert client.export() == trees
