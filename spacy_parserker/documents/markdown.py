"""Finding the prose of Markdown: CommonMark, with GitHub's additions and front matter."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from .html import HtmlReader
from .markup import Markup, MarkupBuilder


def _note_place(state: StateInline, silent: bool) -> bool:
    """markdown-it knows only the lines of a block, so this adds a token with each step's offset."""
    if not silent:
        state.push("place", "", 0).meta["at"] = state.pos
    return False


_OPTIONS = {"linkify": False, "inline_definitions": True, "maxNesting": 100}
_PARSER = MarkdownIt("gfm-like2", _OPTIONS).use(front_matter_plugin)
_PARSER.use(footnote_plugin, inline=False, move_to_end=False).core.ruler.enableOnly("block")
_PARSER.inline.ruler.before("text", "place", _note_place)


def read_markdown(source: str, by_line: bool = False) -> Markup:
    builder, env = MarkupBuilder(source, by_line), dict[str, object]()
    html, at = HtmlReader(builder), 0
    lines = [0, *(found.end() for found in re.finditer(r"\n|\Z", source))]
    # TOML's front matter differs from YAML's only in its fences.
    fenced = re.sub(r"\A\+\+\+( *\n.*?\n)\+\+\+(?= *$)", r"---\1---", source, flags=re.S | re.M)
    tokens = _PARSER.parse(fenced, env)
    for before, token in pairwise([Token("", "", 0), *tokens]):
        first, last = token.map or (0, 0)
        if token.nesting < 0:
            builder.close_block(token.tag)
        elif before.tag in ("td", "th") and token.type == "inline":
            cell = token.content.replace("|", "\\|")
            start = max(at, source.find(cell, max(at, lines[first]), lines[last]))
            _read_inline(html, cell, start, env)
            at = start + len(cell)
        elif token.type in ("inline", "html_block"):
            text = _align(token.content, source, lines[first : last + 1])
            if token.type == "html_block":
                builder.open_block("", lines[first])
                html.read(text, lines[first])
            elif not before.type.startswith("alert"):
                _read_inline(html, text, lines[first], env)
        elif token.map:
            builder.open_block(token.tag, lines[first])
            if token.type == "definition":
                builder.markup.unbroken.append((lines[first], lines[last] - 1))
            elif token.tag == "code":
                builder.markup.code.append((lines[first], lines[last]))
                builder.add_content(lines[first])
            if not token.nesting:
                builder.close_block(token.tag)
    return builder.finish()


def _align(content: str, source: str, lines: list[int]) -> str:
    """A block's content, with spaces in place of the bullets and other marks before it."""
    aligned = []
    for text, (start, end) in zip(content.split("\n"), pairwise(lines), strict=False):
        indent = max(source.rfind(text.strip(), start, end) - start, 0) if text.strip() else 0
        aligned.append((" " * indent + text.strip()).ljust(end - start - 1))
    return "\n".join(aligned)


def _read_inline(html: HtmlReader, text: str, at: int, env: dict[str, object]) -> None:
    builder, link = html.builder, 0
    steps: list[tuple[int, list[Token]]] = []
    for token in _PARSER.inline.parse(text, _PARSER, env, []):
        if token.type == "place":
            steps.append((token.meta["at"], []))
        else:
            steps[-1][1].append(token)
    for (start, tokens), (end, _) in pairwise([*steps, (len(text), [])]):
        for token in tokens:
            if token.type == "link_open":
                link = start
            elif token.type == "link_close":
                builder.markup.unbroken.append((at + link, at + end))
            elif token.type not in ("text", "softbreak", "hardbreak"):
                builder.markup.unbroken.append((at + start, at + end))
            if token.type == "html_inline":
                html.read(token.content, at + start)
            elif not html.hidden and tokens[0].markup != "autolink":
                _read_token(builder, token, at + max(start, text.find(token.content, start, end)))
    html.hidden.clear()  # A tag that the prose only mentions hides no more than its paragraph.


def _read_token(builder: MarkupBuilder, token: Token, at: int) -> None:
    if token.type == "code_inline":
        builder.open(builder.markup.unbroken[-1][0])
    if token.type in ("text", "text_special", "code_inline"):
        builder.add_text(token.content, at)
    elif token.type.endswith("break"):
        builder.add_text("\n", at)
    elif token.type == "image":
        builder.add_content(builder.markup.unbroken[-1][0])
    elif token.nesting:
        builder.open(at) if token.nesting > 0 else builder.close()
