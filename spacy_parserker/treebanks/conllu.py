"""The text of CoNLL-U files."""

from collections.abc import Iterator

from ..errors import ParserkerError


def read_tokens(text: str, source: str) -> Iterator[tuple[list[str], list[bool]]]:
    """Each sentence's tokens as they were written, and whether a space follows each."""
    tokens: list[str] = []
    spaces: list[bool] = []
    covered = 0  # The last word of a token such as German "zum", which has a line of its own.
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if not line.strip():
            if tokens:
                yield tokens, spaces
            tokens, spaces, covered = [], [], 0
        elif not line.lstrip("\ufeff").startswith("#"):
            fields = line.split("\t")
            last = fields[0].rpartition("-")[2]
            if len(fields) < 10 or not fields[1] or not last.replace(".", "").isdecimal():
                raise ParserkerError(
                    f"{source}, line {number}: not CoNLL-U. Give ten columns, parted by tabs."
                )
            if "." not in last and int(last) > covered:
                tokens.append(fields[1])
                spaces.append("SpaceAfter=No" not in fields[9])
                covered = int(last)
