import json
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..documents.reading import Reading
from ..errors import ParserkerError, check_setting
from ..patterns import Pattern
from ..render.text import visible
from . import options, streams

CONTEXT = 40  # Characters on either side of a hit.


@options.for_input(only_trees=True)
def search(
    folder: Annotated[
        Path, Argument(metavar="INDEX", help="An index, or a treebank's file or folder.")
    ],
    query: Annotated[
        str | None, Argument(help="A phrase, or a sentence with one in [[double brackets]].")
    ] = None,
    code: Annotated[str | None, Option(help="Search near this code, in hexadecimal.")] = None,
    pattern: Annotated[str | None, Option(help="Search by this Tregex pattern.")] = None,
    codes: Annotated[bool, Option("--codes", help="List the commonest codes.")] = False,
    limit: Annotated[int, Option("--limit", "-n", min=1, max=10**9, help="The most lines.")] = 10,
    unlimited: Annotated[bool, Option("--all", help="Print every line, with no limit.")] = False,
    count: Annotated[
        bool, Option("--count", help="Print only how many brackets match the pattern.")
    ] = False,
    min_words: Annotated[
        int | None, Option(min=1, max=10**9, help="By default 1, or 2 with --codes.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines.")] = False,
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            help="By default, the one that made the index. For a pattern that tests attributes, "
            "a pipeline that gives them.",
        ),
    ] = None,
    reading: Reading = options.USUAL,
    gpu: options.Gpu = None,
) -> None:
    """List the phrases that match a tree pattern, or that are most like a given one."""
    if sum(each is not None for each in (query, code, pattern)) + codes != 1:
        raise ParserkerError("Give just one of a phrase, --code, --pattern and --codes.")
    if count and pattern is None:
        raise ParserkerError("--count counts a pattern's matches. Give one with --pattern.")

    from ..indexes.search import Index

    index = Index(folder, reading, model)
    if pattern is None:
        index.require_codes()
    annotates = model and pattern is not None and Pattern(pattern).attributes
    if annotates or (index.bits and (query is not None or model)):
        from ..components.pipelines import choose_device

        choose_device(gpu)
        if not annotates:
            index.load_model()
    most, least = None if unlimited else limit, min_words or (2 if codes else 1)
    hits: Iterable[dict[str, Any]]
    if pattern is not None and count:
        print(index.count(pattern, min_words=least))
        return
    if pattern is not None:
        hits = islice(index.stream_matches(pattern, least), most)
    elif codes:
        hits = index.common_codes(limit=most, min_words=least)
    else:
        wanted = (
            streams.check_text(query or "", "QUERY")
            if code is None
            else _read_code(code, index.bits)
        )
        hits = index.similar(wanted, limit=most, min_words=least)
    write = _write_code if codes else _write_hit
    lines = (json.dumps(hit) if as_json else write(hit, index.bits) for hit in hits)
    streams.write(None, (f"{line}\n".encode() for line in lines))


def _read_code(code: str, bits: int) -> int:
    valid = re.fullmatch("(0x)?[0-9a-f]+", code.lower()) and not int(code, 16) >> bits
    check_setting("--code", code, bool(valid), f"at most {bits} bits in hexadecimal")
    return int(code, 16)


def _hex(code: int | None, bits: int) -> str:
    return "-" if code is None else f"{code:0{(bits + 3) // 4}X}"


def _write_code(found: dict[str, Any], bits: int) -> str:
    examples = visible(" | ".join(found["examples"]))
    return f"{_hex(found['code'], bits)}\t{found['phrases']}\t{examples}"


def _write_hit(hit: dict[str, Any], bits: int) -> str:
    start, end = hit["start"] - hit["sentence_start"], hit["end"] - hit["sentence_start"]
    before, after = hit["sentence"][:start][-CONTEXT:], hit["sentence"][end : end + CONTEXT]
    names = [_hex(hit["code"], bits), hit["category"]] if bits else [hit["label"]]
    distance = [] if hit["distance"] is None else [str(hit["distance"])]
    place, context = f"{hit['document']}:{hit['start']}", f"{before}[[{hit['text']}]]{after}"
    cells = [*distance, " ".join(filter(None, names)), place, context.strip()]
    return "\t".join(map(visible, cells))
