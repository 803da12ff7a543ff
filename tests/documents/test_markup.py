"""Markdown and HTML: what is parsed, where it lies in the source, and how it is cut."""

import json
from itertools import pairwise

import duckdb
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_parserker.analysis.boundaries import PARAGRAPH, Atom
from spacy_parserker.corpus.sections import cut_sections
from spacy_parserker.documents.html import read_html
from spacy_parserker.documents.markdown import read_markdown
from spacy_parserker.documents.markup import locate
from spacy_parserker.training.readers import make_text_reader

CODE = "```sh\nbook --seats 2\n```"
NOTES = f"""# Ferry

The **old** ferry leaves at [nine sharp](times.html). It returns at noon.

## Tickets

Pay on board. Children travel for nothing.

{CODE}
"""
PAGE = """<!doctype html>
<html><head><title>Times</title><style>p { margin: 0 }</style><script>let a = 1;</script></head>
<body><h1>Winter timetable</h1><p>The <a href="/b">old ferry</a> leaves &amp; returns.</p>
<ul><li>Bring a coat</li><li>Pay on board</li></ul></body></html>
"""
SENTENCES = {
    "notes.md": (
        NOTES,
        "Ferry|The old ferry leaves at nine sharp.|It returns at noon.|Tickets|Pay on board."
        "|Children travel for nothing.",
    ),
    "page.html": (
        PAGE,
        "Winter timetable|The old ferry leaves & returns.|Bring a coat|Pay on board",
    ),
}
MARKDOWN = {
    "---\ntitle: x\n---\nGo\n===\nfer*ry* ~~a~~\nb  \nc": "Go|ferry a b c",
    '+++ \ntitle = "x"\n+++ \n# Go #': "Go",
    'a &amp; `b c` \\* <http://x.y> ![alt](a.png) [d][r]\n\n[r]: /x "t"': "a & b c * d",
    "> [!NOTE]\n> a\n> b\n\n- [ ] c\n- * *d* 1\n1. 1 e": "a b|c|d 1|1 e",
    "| a | b \\| c |\n|---|---|\n| a | a |\n| x |": "a|b | c|a|a|x",
    "a[^1] <b>bo</b>ld<!-- c -->\n\n[^1]: The note.": "a bold|The note.",
    "<div>\n<p>a &lt; b</p><script>\n\nx\n</script>\n</div>\n\n\tcode\n\nc": "a < b|c",
    "The <title> tag\n\nis short": "The|is short",
    "2 * 3 < 7 & snake_case_name [sic]": "2 * 3 < 7 & snake_case_name [sic]",
}
HTML = {
    "<p>un<b>do</b>ne\nit<p>caf&eacute;&nbsp;&#8364;5 AT&T &#x; 1 < 2": "undone it|café €5 AT&T &#x; 1 < 2",  # noqa: E501
    "<table><tr><th>a<td>b</table><dl><dt>c<dd>d</dl>e<br>f<br><br>g": "a|b|c|d|e\nf|g",
    "a<pre><code>x <b>y</b></code></pre>b<!-- <p>c --><svg><title>t</title>u</svg>": "a|b",
    "<script>if (a<b) '<p>x'</script><![if x]>a<![what]><img alt='b > c'>": "a",
    "<ruby>漢<rt>kan</ruby>字<svg/> <code>a</code>": "漢字 a",
}


@pytest.mark.parametrize(
    "read, source, blocks",
    [(read_markdown, *x) for x in MARKDOWN.items()] + [(read_html, *x) for x in HTML.items()],
)
def test_the_prose_and_its_places(read, source, blocks):
    markup = read(source)
    assert markup.prose.replace("\n\n", "|") == blocks
    for i, character in enumerate(markup.prose):
        assert character.isspace() or source[locate(markup.places, i)] in (character, "&", "\\")


PARTS = [
    *"ab \n\t#*`|>-[]()<&\\!",
    "\n\n",
    "|-|\n",
    "<p>",
    "</p>",
    "<h1>",
    "<pre>",
    "&amp;",
    "](x)",
]


@settings(max_examples=300, deadline=None)
@given(st.sampled_from([read_markdown, read_html]), st.lists(st.sampled_from(PARTS)).map("".join))
def test_any_source_is_covered_in_order(read, source):
    markup = read(source)
    tokens = [Atom(i, i + 1, True, PARAGRAPH) for i, x in enumerate(markup.prose) if x.strip()]
    assert all(a < b for a, b in pairwise(locate(markup.places, x.start) for x in tokens))
    atoms = [atom for section in cut_sections(markup, tokens) for atom in section]
    assert "".join("".join(source[x.start : x.end] for x in atoms).split()) == "".join(
        source.split()
    )


@pytest.mark.parametrize("name", SENTENCES)
def test_every_command_reads_the_sentences(cli, tmp_path, name):
    source, sentences = SENTENCES[name][0], SENTENCES[name][1].split("|")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / name).write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    kind = "--input-format=" + ("html" if name == "page.html" else "markdown")
    rows = cli("parse", "in", "-f", "jsonl")
    assert [json.loads(row)["text"].strip() for row in rows.splitlines()] == sentences
    assert cli("parse", kind, "-f", "jsonl", stdin=source) == rows
    assert cli("parse", kind, "-f", "jsonl", "-t", source) == rows
    assert cli("draw", "in") == cli("draw", "-t", "\n\n".join(sentences))
    examples = make_text_reader("in", min_words=1)(spacy.blank("en"))
    assert [example.predicted.text.strip() for example in examples] == sentences
    cli("index", "in", "out")
    query = "SELECT sentence_start, sentence FROM 'out/shards/*.parquet' WHERE node = 0"
    found = duckdb.sql(query).fetchall()
    assert len(found) > 3 and all(source.startswith(text[:4], at) for at, text in found)


def test_markup_adds_nothing_to_the_measures(cli):
    def measure(*arguments):
        return cli("measure", "-m", "en_labelled_small", *arguments)

    prose = SENTENCES["notes.md"][1].replace("|", "\n\n")
    assert measure("-t", NOTES, "--input-format=markdown") == measure("-t", prose)
    assert measure("-t", CODE, "--input-format=markdown") == measure("-t", "")


def test_one_sentence_a_line(cli, tmp_path):
    (tmp_path / "a.md").write_text("we *ate*. we left\nit rained\n\n- go\n")
    rows = cli("parse", "a.md", "--lines", "-f", "jsonl").splitlines()
    assert [json.loads(row)["text"] for row in rows] == ["we ate. we left", "it rained", "go"]


def chunk(cli, source, kind, *limit):
    rows = cli("chunk", "--input-format", kind, *limit, "-f", "jsonl", stdin=source).splitlines()
    pieces = [*map(json.loads, rows)]
    assert "".join(x["text"] + x["space"] for x in pieces) == source
    assert all(source[x["start"] : x["end"]] == x["text"] for x in pieces)
    return [(x["headings"], x["text"]) for x in pieces]


def test_pieces_have_their_headings_and_code(cli):
    assert chunk(cli, NOTES, "markdown", "--max-chars=64") == [
        (["Ferry"], "# Ferry\n\nThe **old** ferry leaves at [nine sharp](times.html)."),
        (["Ferry"], "It returns at noon."),
        (["Ferry", "Tickets"], "## Tickets\n\nPay on board. Children travel for nothing."),
        (["Ferry", "Tickets"], CODE),
    ]
    assert chunk(cli, CODE, "markdown", "--max-words=9") == [([], CODE)]
    assert chunk(cli, "```\na b\nc d\n```", "markdown", "--max-words=3") == [
        ([], "```\na b"),
        ([], "c d\n```"),
    ]
    pieces = chunk(cli, "<h1>A</h1><h2>B</h2>x<div><h2>C</h2>y</div>", "html", "--max-words=9")
    assert pieces == [(["A", "B"], "<h1>A</h1><h2>B</h2>x"), (["A", "C"], "<div><h2>C</h2>y</div>")]


@pytest.mark.parametrize("limit", [1, 12, 25, 40, 90])
def test_no_cut_is_inside_a_tag_or_a_link(cli, limit):
    texts = [text for _, text in chunk(cli, PAGE, "html", f"--max-chars={limit}")]
    assert all(text.count("<") == text.count(">") for text in texts)
    assert any('<a href="/b">old ferry</a>' in text for text in texts)
    assert limit < 40 or not any(text.endswith("</h1>") or len(text) > limit for text in texts)
    texts = [text for _, text in chunk(cli, NOTES, "markdown", f"--max-chars={limit}")]
    assert any("[nine sharp](times.html)" in text for text in texts)
    assert limit < 25 or any(CODE in text for text in texts)
    assert limit < 25 or not any(text.endswith(("Ferry", "Tickets")) for text in texts)
