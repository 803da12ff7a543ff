import json
import threading
from xml.etree import ElementTree

import pytest

from spacy_parserker.workbench import listing, parsers, parsing
from spacy_parserker.workbench.guard import MOST_BYTES
from spacy_parserker.workbench.texts import MOST_CHARACTERS

from .conftest import MODEL, SANK, SAW, Client, wait_for

SVG = "{http://www.w3.org/2000/svg}"
TEXT = "The boat sank.  Nobody\nknows (or cares) why.\r\n\r\n  A well-known 😀 heading\n\n...\n"


@pytest.mark.parametrize("text", [TEXT, SAW, " \n"])
def test_parse_gives_the_lines_of_the_command(client, cli, text):
    lines = cli("parse", "--model", MODEL, "--format", "jsonl", "--text", text).splitlines()
    found = client.post("/api/parse", json={"text": text}).json()
    assert found == {"sentences": [*map(json.loads, lines)]}
    assert client.read("status")["sentences"] == 0


def test_a_short_text_is_parsed_between_the_slices_of_a_long_one(client, monkeypatch):
    order, short = [], threading.Thread(target=client.bench.parsing.parse_text, args=("Hi.", "en"))
    make_doc = parsing.sentence_doc

    def note(vocab, words, spaces):
        if not order:
            short.start()
            wait_for(lambda: len(client.bench.turns._queue) == 2)
        order.append(words[0])
        return make_doc(vocab, words, spaces)

    monkeypatch.setattr(parsing, "sentence_doc", note)
    found = client.post("/api/parse", json={"text": "The boat sank. " * 400}).json()
    short.join()
    assert len(found["sentences"]) == 400 and order.index("Hi") < 300


@pytest.mark.parametrize(
    "body, status, message",
    [
        ({"text": "a " * MOST_CHARACTERS}, 413, "limit is 250,000"),
        ({"text": "a " * MOST_BYTES}, 413, "limit of 2,000,000 bytes"),
        ({"text": "word " * 1001}, 413, "limit is 1,000"),
        ({"text": "!" * 2001}, 413, "no space"),
        ({"text": "我们今天在北京大学学习"}, 400, "language chooser"),
        ({"text": "a", "lang": "en.examples"}, 400, "no language"),
        ({"text": "(S (NP a) (VP b)"}, 400, "The pasted text, line 1"),
        ({"text": 3}, 422, "body.text"),
        ({}, 422, "body.text"),
    ],
)
def test_a_bad_request_gets_one_plain_line(client, body, status, message):
    response = client.post("/api/parse", json=body)
    assert response.status_code == status
    assert message in response.json()["detail"] and "--skip" not in response.text


def test_bodies_that_are_not_what_they_should_be(client):
    def post(content):
        headers = {"content-type": "application/json"}
        return client.post("/api/parse", content=content, headers=headers)

    chunked = post(b" " * 100_000 for _ in range(30))
    assert chunked.status_code == 413 and "2,000,000" in chunked.text
    assert [post(x).status_code for x in (b"{", rb'{"text": "a \ud800"}')] == [422, 400]


def test_a_tokenizer_that_is_not_installed(client, monkeypatch):
    def fail(lang):
        raise ImportError("It needs SudachiPy.")

    monkeypatch.setattr("spacy.blank", fail)
    detail = client.post("/api/sentences", json={"text": "猫", "lang": "ja"}).json()["detail"]
    assert "tokenizer for the language ja is not installed" in detail and "SudachiPy" in detail


def test_each_language_has_its_default_model(client):
    auto = parsers.Parsers("auto", "en", None, False)
    assert [*map(auto.name_model, ["en", "de"])] == ["en_labelled", "xx_labelled"]
    assert [*map(client.bench.parsers.name_model, ["en", "de"])] == [MODEL, "xx_labelled"]
    assert parsers.Parsers("xx", "de", None, False).name_model("en") == "xx"
    assert {"en", "ar", "xx"} <= {*client.read("languages")}


def test_a_model_that_is_downloading_holds_up_only_what_needs_it(client, monkeypatch):
    arrived, warm = threading.Event(), parsers.ParserModel.warm
    monkeypatch.setattr(parsers, "choose_default", lambda lang: MODEL + "/.")
    monkeypatch.setattr(parsers, "_must_download", lambda model: True)
    monkeypatch.setattr(parsers.ParserModel, "warm", lambda *x: arrived.wait() and warm(*x))
    response = client.post("/api/parse", json={"text": "Es regnet.", "lang": "de"})
    assert response.status_code == 503 and "still downloading" in response.json()["detail"]
    [text], [tree] = (
        client.post("/api/sentences", json={"text": x, "lang": "de"}).json()["ids"]
        for x in ("Es regnet.", SANK)
    )
    assert client.read("status", sentence=text)["model"]["state"] == "downloading"
    assert not client.read(f"sentences/{text}")["svg"]
    assert "no tree to check" in client.try_edit(text, "check").text
    assert "(X (VBD" in client.edit(tree, "relabel", node=4, label="X")["brackets"]
    arrived.set()
    client.settle()
    assert client.read(f"sentences/{text}")["svg"]


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example:8765"},
        {"host": "localhost.other.example"},
        {"host": "192.0.2.1:8765"},
        {"host": "["},
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:9000"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_another_site_is_refused(client, headers):
    assert client.post("/api/sentences", json={"text": "a"}, headers=headers).status_code == 403
    assert client.get("/api/export", headers=headers).status_code == 403
    assert client.get("/api/export", headers={"origin": "http://127.0.0.1:8765"}).status_code == 200


def test_with_a_host_every_request_needs_the_token(client):
    remote = Client(client.bench, "0.0.0.0")
    token, paths = remote.app.token, ["/", "/main.js", "/openapi.json", "/api/status"]
    assert {remote.get(path).status_code for path in [*paths, "/?token=é"]} == {401}
    bearer = {"authorization": f"Bearer {token}"}
    for host, status in ("192.0.2.1:8765", 200), ("other.example:8765", 403):
        assert remote.get("/api/status", headers=bearer | {"host": host}).status_code == status
    assert token not in str(remote.get(f"/?token={token}").url)
    assert {remote.get(path).status_code for path in paths} == {200}


def test_the_description_names_no_path_and_the_page_loads_nothing_else(client):
    description = client.get("/openapi.json").json()
    assert "/api/parse" in description["paths"]
    operations = [x for path in description["paths"].values() for x in path.values()]
    names = {parameter["name"] for x in operations for parameter in x.get("parameters", [])}
    assert names == {
        *[
            "id",
            "kind",
            "order",
            "show",
            "pattern",
            "start",
            "size",
            "functions",
            "heads",
            "sentence",
        ]
    }
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    for path in "/docs", "/%2e%2e/app.py", "/api/sentences/9":
        assert client.get(path).status_code == 404


def test_what_a_phrase_shows(client):
    [given], [parsed] = client.paste(SAW), client.paste("She saw the man.")
    sentence = client.read(f"sentences/{given}")
    phrase = next(x for x in sentence["nodes"] if x["label"] == "PP")
    assert (phrase["functions"], sentence["tokens"][phrase["head"]]) == (["MNR"], "lens")
    groups = [x.get("data-node") for x in ElementTree.fromstring(sentence["svg"]).iter(SVG + "g")]
    assert [*filter(None, groups)] == [*map(str, range(len(sentence["nodes"])))]
    assert client.read(f"sentences/{parsed}")["nodes"][0]["relation"] == "root"
    for id in given, parsed:
        drawing = ElementTree.fromstring(client.read(f"sentences/{id}/dependencies")["svg"])
        assert {"root", "She", "man"} <= {text.text for text in drawing.iter(SVG + "text")}


def test_a_treebank_of_dependencies_shows_its_own(client):
    rows = [
        "1 <b> _ PRON _ _ 2 nsubj _ _",
        "2 ate _ VERB _ _ 0 root _ _",
        "3 fish _ NOUN _ _ 2 obj _ _",
    ]
    [id] = client.paste("\n".join(rows).replace(" ", "\t"))
    [predicate] = client.read(f"sentences/{id}/predicates")
    assert [(x["role"], x["text"]) for x in predicate["arguments"]] == [
        ("nsubj", "<b>"),
        ("obj", "fish"),
    ]
    assert "&lt;b&gt;" in client.read(f"sentences/{id}/dependencies")["svg"]


def test_downloads(client):
    [id] = client.paste(SAW)

    def download(kind, **query):
        return client.get(f"/api/sentences/{id}/tree.{kind}", params=query).content

    assert download("mrg").decode() == SAW + "\n" and b"SBJ" not in download("mrg", functions=False)
    assert download("png").startswith(b"\x89PNG") and download("pdf").startswith(b"%PDF")
    assert download("tex").startswith(rb"\begin{forest} [{S}[{NP-SBJ}")
    assert b"dasharray" not in download("svg") != download("svg", heads=True)


def test_the_list_puts_doubtful_trees_first_and_checked_ones_last(client):
    client.paste("The boat sank. She saw the man with a lens on the hill. We ate fish. It rained.")
    first, *others = client.list_rows(order="doubt")
    doubts = [row["doubt"] for row in (first, *others)]
    assert doubts == sorted(doubts, reverse=True) and doubts[0] > doubts[-1]
    client.edit(first["id"], "check")
    assert client.list_rows(order="doubt")[-1]["id"] == first["id"]
    assert [len(client.list_rows(show=x)) for x in ("checked", "unchecked")] == [1, 3]
    page = client.read("sentences", start=1, size=2)
    assert (len(page["rows"]), page["next"], page["total"]) == (2, 3, 4)


def test_a_search_for_a_relation_passes_over_trees_that_have_none(client):
    client.paste(SAW)
    query = {"pattern": "__[relation=root]"}
    assert "The pattern needs" in client.get("/api/sentences", params=query).text
    ids = client.paste("It rained.")
    assert [row["id"] for row in client.list_rows(**query)] == ids


def test_a_search_marks_its_matches_and_goes_on_where_it_stopped(client, monkeypatch):
    ids = client.paste(f"{SANK}\n{SAW}\n" * 3)
    monkeypatch.setattr(listing, "SEARCH_SECONDS", 0)
    rows, pages = [], [{"next": 0}]
    while pages[-1]["next"] is not None:
        pages.append(client.read("sentences", pattern="PP-MNR", start=pages[-1]["next"]))
        rows += pages[-1]["rows"]
    assert [row["id"] for row in rows] == ids[1::2] and len(pages) == 7
    assert rows[0]["parts"] == [["She saw the man ", False], ["with a lens", True], [" .", False]]
    plain, marked = (client.read(f"sentences/{ids[1]}", pattern=x)["svg"] for x in ("", "PP"))
    assert "#0072b2" in marked and "#0072b2" not in plain
    assert client.get("/api/sentences", params={"pattern": "NP <"}).status_code == 400
