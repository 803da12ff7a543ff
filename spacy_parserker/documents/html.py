"""Finding the prose of HTML."""

import re
from html import unescape
from html.parser import HTMLParser
from itertools import pairwise

from .markup import Markup, MarkupBuilder

# The elements that end a sentence, and those whose text is not prose.
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|button|caption|center|d[dlt]|details|dialog|div|fieldset"
    "|figcaption|figure|footer|form|h[1-6r]|head|header|hgroup|html|legend|li|main|menu|nav|[ou]l"
    "|option|p|pre|section|summary|table|tbody|t[dhr]|tfoot|thead"
)
_HIDDEN = re.compile(
    "script|style|template|title|pre|svg|math|noscript|iframe|textarea|select|audio|video|rt"
)
_ENTITY_OR_TEXT = re.compile(r"(&#?\w{1,32};?)|&|[^&]+", re.ASCII)


class _Scanner(HTMLParser):
    """Lists the parts of some HTML. Each has its offset, its kind and, if it is a tag, its name."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.parts: list[tuple[int, str, str]] = []
        self._lines = [0, *(found.end() for found in re.finditer("\n", text))]
        self.feed(text)
        self.close()

    def note(self, kind: str, tag: str = "") -> None:
        line, column = self.getpos()
        self.parts.append((self._lines[line - 1] + column, kind, tag))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.note("start", tag)

    def handle_endtag(self, tag: str) -> None:
        self.note("end", tag)

    def handle_data(self, data: str) -> None:
        self.note("text")

    def handle_comment(self, data: str) -> None:
        self.note("comment")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Browsers take any ``<![...>`` for a comment. Older Pythons fail on some."""
        return self.parse_bogus_comment(i)


class HtmlReader:
    """Tells a builder of a page, or of each piece of HTML in some Markdown."""

    def __init__(self, builder: MarkupBuilder) -> None:
        self.builder = builder
        self.hidden: list[str] = []  # The open elements whose text is not prose.
        self._link: int | None = None

    def read(self, text: str, at: int) -> None:
        markup = self.builder.markup
        for (start, kind, tag), (end, *_) in pairwise([*_Scanner(text).parts, (len(text), "", "")]):
            if kind != "text":
                markup.unbroken.append((at + start, at + end))
                self._read_tag(kind, tag, at + start, at + end)
            elif self.hidden:
                markup.code.append((at + start, at + end))
            else:
                for found in _ENTITY_OR_TEXT.finditer(text, start, end):
                    self.builder.add_text(unescape(found[0]), at + found.start())
                    if found[1]:
                        markup.unbroken.append((at + found.start(), at + found.end()))

    def _read_tag(self, kind: str, tag: str, start: int, end: int) -> None:
        builder, is_shown = self.builder, not self.hidden
        if kind == "start" and _HIDDEN.fullmatch(tag):
            self.hidden.append(tag)
        elif kind == "end":  # The end tag of a ruby's reading may be left out.
            closed = "rt" if tag == "ruby" else tag
            del self.hidden[
                self.hidden.index(closed) if closed in self.hidden else len(self.hidden) :
            ]
        if self.hidden and not is_shown:
            return
        if tag == "br":
            builder.add_line_end()
        elif kind == "end":
            builder.close_block(tag) if _BLOCK.fullmatch(tag) else builder.close()
        elif _BLOCK.fullmatch(tag):
            builder.open_block(tag, start)
        elif kind == "comment" or self.hidden:
            builder.add_seam(start)
        else:
            builder.open(start)
        if tag in ("pre", "img"):
            builder.add_content(start)
        if tag == "a":
            if kind == "end" and self._link is not None:
                builder.markup.unbroken.append((self._link, end))
            self._link = start if kind == "start" else None


def read_html(source: str, by_line: bool = False) -> Markup:
    HtmlReader(builder := MarkupBuilder(source, by_line)).read(source, 0)
    return builder.finish()
