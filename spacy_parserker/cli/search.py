import json
import re
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import ParserkerError, check_setting
from ..render.text import visible
from . import options, streams

if TYPE_CHECKING:
    from ..corpus.search import Hit

CONTEXT = 40  # Characters on either side of a hit.


def search(
    folder: Annotated[Path, Argument(metavar="INDEX", help="From `parserker index`.")],
    query: Annotated[
        str | None, Argument(help="A phrase, or a sentence with one in [[double brackets]].")
    ] = None,
    code: Annotated[str | None, Option(help="Search near this code, in hexadecimal.")] = None,
    pattern: Annotated[str | None, Option(help="Search by this tgrep pattern.")] = None,
    codes: Annotated[bool, Option("--codes", help="List the commonest codes.")] = False,
    limit: Annotated[int, Option("--limit", "-n", min=1, max=10**9, help="The most lines.")] = 10,
    min_words: Annotated[
        int | None, Option(min=1, max=10**9, help="By default 1, or 2 with --codes.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines.")] = False,
    model: Annotated[
        str | None, Option("--model", "-m", help="By default, the one that made the index.")
    ] = None,
    gpu: options.Gpu = None,
) -> None:
    """List an index's phrases by nearness of code, or by tree pattern."""
    if sum(each is not None for each in (query, code, pattern)) + codes != 1:
        raise ParserkerError("Give just one of a phrase, --code, --pattern and --codes.")

    from ..corpus.search import Index

    index = Index(folder)
    bits = index.manifest.bits
    number = 0 if code is None else _read_code(code, bits)
    if query is not None or model:
        from ..corpus.queries import load_model, query_code

        nlp = load_model(folder, index.manifest, model, gpu)
        number = number if query is None else query_code(nlp, streams.check_text(query, "QUERY"))
    if codes:
        lines = (
            json.dumps(each._asdict())
            if as_json
            else f"{_hex(each.code, bits)}\t{each.phrases}\t{visible(' | '.join(each.examples))}"
            for each in index.commonest(limit, min_words or 2)
        )
    else:
        hits = (
            index.nearest(number, limit, min_words or 1)
            if pattern is None
            else islice(index.matching(pattern, min_words or 1), limit)
        )
        lines = (_line(hit, bits, as_json) for hit in hits)
    streams.write(None, (f"{line}\n".encode() for line in lines))


def _read_code(code: str, bits: int) -> int:
    valid = re.fullmatch("(0x)?[0-9a-f]+", code.lower()) and not int(code, 16) >> bits
    check_setting("--code", code, bool(valid), f"at most {bits} bits in hexadecimal")
    return int(code, 16)


def _hex(code: int | None, bits: int) -> str:
    return "-" if code is None else f"{code:0{(bits + 3) // 4}X}"


def _line(hit: "Hit", bits: int, as_json: bool) -> str:
    before, text, after = hit.parts
    if as_json:
        return json.dumps({"text": text, **hit._asdict()})
    label = " ".join(filter(None, [_hex(hit.code, bits), hit.category]))
    context = f"{before[-CONTEXT:]}[[{text}]]{after[:CONTEXT]}".strip()
    distance = [] if hit.distance is None else [str(hit.distance)]
    return "\t".join(map(visible, [*distance, label, f"{hit.document}:{hit.start}", context]))
