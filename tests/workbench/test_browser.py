"""Whole jobs, done in Chromium as a person does them."""

import os
import re
import shutil
import threading
from contextlib import ExitStack

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from spacy_parserker.workbench import parsers
from spacy_parserker.workbench.listening import listen, name_address

from .conftest import MODEL, SANK, SAW
from .test_adapting import pretend

OFFLINE = [
    "--disable-gpu", "--disable-quic", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.getenv("PARSERKER_NEEDS_BROWSER") else pytest.skip)("No Chromium.")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


class Person:
    def __init__(self, page):
        self.page, self.find = page, page.locator

    def wait(self):
        expect(self.find("body")).to_have_attribute("aria-busy", "false")

    def press(self, keys):
        """All at once, with no wait for the server between them."""
        for key in keys.split():
            self.page.keyboard.press(key)
        self.wait()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.wait()

    def paste(self, text):
        self.find("#text").fill(text)
        self.press("Enter")
        expect(self.find("#canvas svg")).to_be_visible()

    def node(self, label, nth=0):
        own = self.page.get_by_text(label, exact=True)
        return self.find("#canvas [data-node]").filter(has=own).nth(nth)

    def download(self, act):
        with self.page.expect_download() as coming:
            act()
        return coming.value.path().read_bytes()


@pytest.fixture
def visit(browser, start):
    """Opens a tab on a workbench. No script may fail, and nothing may come from elsewhere."""
    context, faults = browser.new_context(viewport={"width": 1366, "height": 660}), []
    addresses = {}

    def serve(client):
        listener = stack.enter_context(listen(None, 0))
        config = uvicorn.Config(client.app, ws="none", log_config=None, timeout_graceful_shutdown=2)
        thread = threading.Thread(target=(server := uvicorn.Server(config)).run, args=[[listener]])
        address = name_address(listener, None)
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        return address

    def visit(client):
        address = addresses[client] = addresses.get(client) or serve(client)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda x: "Security Policy" in x.text and faults.append(x.text))
        page.on("request", lambda x: address in x.url or faults.append(x.url))
        page.goto(address)
        (person := Person(page)).wait()
        if client.list_rows():
            expect(page.locator("#canvas svg")).to_be_visible()
        return person

    with ExitStack() as stack:
        yield visit
        context.close()
    assert not faults


def test_paste_see_correct_and_download_with_the_shipped_model(visit, start):
    client = start(model="auto")
    person = visit(client)
    expect(person.find("#welcome")).to_be_visible()
    person.paste("She saw the man with the telescope. Nobody came.")
    expect(person.find("#rows li")).to_have_count(2)
    person.node("NP-SBJ").click()
    expect(person.find("#facts")).to_contain_text(re.compile(r"head She.*nsubj.*probability \d+%"))
    heads = set()
    for _ in range(2):  # The parser's reading, and then the one in which "with" goes elsewhere.
        person.press("3")
        heads.add(person.find("#canvas text", has_text=re.compile("^(obl|nmod)")).text_content())
        person.press("2 ArrowDown")
        expect(person.find(".readings button:focus")).to_have_text("Use this one")
        person.press("Enter")
    assert heads == {"obl", "nmod"}
    person.press("4")
    expect(person.find(".predicates li")).to_contain_text(re.compile("saw.*subject nsubjShe"))
    person.press("1")
    for name, mark in ("PNG", b"\x89PNG"), ("LaTeX", b"\\begin{forest}"), ("Brackets", b"(S "):
        person.click("Download")
        assert person.download(lambda name=name: person.click(name)).startswith(mark)


def test_every_correction_from_the_keyboard(visit, client):
    person = visit(client)
    person.paste(SAW)

    def check(keys, part):
        person.press(keys)
        assert part in " / ".join(client.export())

    check("End ArrowLeft ArrowUp ArrowUp f l o c Enter", "(PP-loc")
    check("Enter p p - M N R Enter", "(PP-MNR")
    check("m Enter", "(NN man) (PP-MNR")
    check("ArrowLeft Shift+ArrowLeft p n p Enter", "(NP (NP (DT the) (NN man)) (PP")
    check("Delete", "(NP (DT the) (NN man) (PP")
    check("Home Enter N N P Enter", "(NNP She)")
    check("Shift+ArrowRight j", "(NNP Shesaw)")
    person.press("s Home ArrowRight ArrowRight ArrowRight Space Enter")
    expect(person.find("#words bdi")).to_have_count(8)
    check("ArrowRight ArrowRight Shift+S", "(NNP saw)) / (S (NP (DT the)")
    expect(person.find("#rows li")).to_have_count(2)
    check("Shift+J", "(NNP saw)) (S (NP (DT the)")
    last = client.export()
    person.page.reload()
    person.wait()
    check("Control+z " * 10, SAW)
    check("Control+Shift+z " * 10, last[0])
    person.press("?")
    expect(person.find("#keys")).to_contain_text("Join the next sentence on")


def test_correcting_with_the_mouse(visit, client):
    person = visit(client)
    person.paste(SAW)
    person.node("PP-MNR").drag_to(person.node("NP"), steps=4)
    person.wait()
    assert "(NN man) (PP-MNR" in client.export()[0]
    person.node("the").drag_to(person.node("man"), steps=4)
    person.click("Make phrase")
    person.press("N X Enter")
    assert "(NX (DT the) (NN man))" in client.export()[0]
    expect(person.find("#message")).to_contain_text("NX is a new label")
    person.click("Remove")
    person.node("PP-MNR").click()
    person.click("Move")
    person.node("VP").click()
    person.wait()
    assert client.export() == [SAW]
    person.node("NP-SBJ").drag_to(person.node("PP-MNR"), steps=4)
    expect(person.find("#message")).to_contain_text("order of the words")


def test_building_a_treebank(visit, start, tmp_path, monkeypatch):
    pretend(monkeypatch, 0.8, 0.9)
    (file := tmp_path / "a.mrg").write_text(f"{SANK}\n" * 60 + SAW)
    client = start(file)
    person = visit(client)
    expect(person.find("#range")).to_have_text("1–50 of 61")
    person.press("Shift+N")
    expect(person.find("#range")).to_have_text("51–61 of 61")
    person.press("/ P P Enter")
    expect(person.find("#rows mark")).to_have_text(["with a lens"])
    expect(person.find("#canvas")).to_be_focused()
    person.press("c")
    expect(person.find("#counts")).to_have_text("1 of 61 checked")
    assert person.download(lambda: person.press("e")).decode() == SAW + "\n"
    person.click("Adapt")
    expect(person.find("#adapt-news")).to_contain_text("80.0 before, and 90.0 after")
    expect(person.find("#model")).to_have_text("adapted-1")
    person.click("Go back to the original")
    expect(person.find("#model")).to_have_text("labelled")


def test_two_tabs_on_one_sentence(visit, client):
    client.paste(SANK)
    first, second = visit(client), visit(client)
    second.page.route("**/api/status*", lambda route: route.abort())  # It hears of no change.
    expect(second.find("#saved")).to_contain_text("does not answer")
    first.press("ArrowUp Enter A A Enter")
    second.press("ArrowUp Enter B B Enter")
    expect(second.find("#message")).to_contain_text("changed meanwhile")
    expect(second.node("AA")).to_be_visible()
    second.press("Enter B B Enter")
    expect(first.node("BB")).to_be_visible()


def test_no_tree_is_checked_unseen(visit, client):
    first, *_ = client.paste(f"{SANK}\n" * 3)
    person = visit(client)
    person.find("#canvas").evaluate(
        """(canvas, keys) => keys.forEach(
            (key) => canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })))""",
        ["ArrowUp", "Delete", "c"],  # All come before the answer, which is a refusal.
    )
    person.wait()
    expect(person.find("#message")).to_contain_text("top phrase")
    assert client.export("checked") == []
    for _ in range(3):
        person.page.keyboard.down("c")
    person.wait()
    assert [x["id"] for x in client.list_rows(show="checked")] == [first]


def test_a_tab_follows_checks_and_starts_afresh_on_another_input(visit, client, start):
    [id] = client.paste(SANK)
    person = visit(client)
    *_, last = client.paste(SAW)
    expect(person.find("#rows li")).to_have_count(2)
    client.edit(last, "check")
    expect(person.find("#rows .checked")).to_have_count(1)
    other = start()
    assert other.paste("(S (NN Rain) (VBD fell))") == [id]
    client.app._app.state.bench = other.bench
    expect(person.find("#words")).to_contain_text("Rain fell")


def test_markup_stays_text(visit, client):
    person, word = visit(client), "<img/src=x>"
    person.paste(f"(S (<i> (<b> {word}) (NN &amp;)) (VP (VBD </svg>)))")
    person.node("<i>").click()
    for keys in "2", "3", "4", "1":
        person.press(keys)
        assert person.find("body img[src=x], body i, #canvas b:has-text('<')").count() == 0
    for place in "#words", "#rows", "#canvas", "#facts":
        expect(person.find(place)).to_contain_text(word)


def test_right_to_left_and_long_sentences_on_a_small_screen(visit, client, monkeypatch):
    monkeypatch.setattr(parsers, "choose_default", lambda lang: MODEL)
    person = visit(client)
    person.find("#lang").select_option("ar")
    person.paste("ذهب الولد إلى المدرسة")
    assert person.node("ذهب").bounding_box()["x"] > person.node("المدرسة").bounding_box()["x"]
    person.press("Home ArrowLeft")
    expect(person.find("#words .chosen")).to_have_text("الولد")
    person.find("#lang").select_option("en")
    person.paste("the boat on the sea and " * 20 + "home")
    person.press("End")
    for shown in person.node("home"), person.find("#check"), person.find("#label"):
        expect(shown).to_be_in_viewport(ratio=0.9)
    person.press("0")
    expect(person.find("#canvas svg")).to_be_in_viewport(ratio=0.99)
