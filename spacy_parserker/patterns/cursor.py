"""A place in a pattern's text, from which it is read and its mistakes are pointed out."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import ParserkerError

MAX_NESTING = 50
_BLANK = re.compile(r"(?:\s+|(?<!\S)#.*)*")  # White space and comments.


class Cursor:
    """``at`` is the next character to read, and ``began`` the first of what was last read."""

    def __init__(self, source: str) -> None:
        self.source, self.at, self.began, self.nesting = source, 0, 0, 0

    def peek(self, expression: str, *, attached: bool = False) -> re.Match[str] | None:
        """What comes next, if it is this. Unless it must be ``attached``, blanks are skipped."""
        return re.compile(expression).match(self.source, self.at if attached else self._next())

    def take(self, expression: str, *, attached: bool = False) -> re.Match[str] | None:
        if found := self.peek(expression, attached=attached):
            self.began, self.at = found.span()
        return found

    def expect(self, expression: str, problem: str) -> re.Match[str]:
        if found := self.take(expression):
            return found
        raise self.mistake(problem, self._next())

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.mistake(f"brackets nest over {MAX_NESTING} deep. Use fewer")
        yield
        self.nesting -= 1

    def mistake(self, problem: str, at: int | None = None) -> ParserkerError:
        """An error for a position, or else for what was last read."""
        at = self.began if at is None else at
        before, after = self.source[max(at - 30, 0) : at], self.source[at : at + 20]
        shown = " ".join(f"{before} [HERE] {after}".split())
        return ParserkerError(
            f"The pattern is not valid at character {at + 1}, {shown} : {problem}."
        )

    def _next(self) -> int:
        return _BLANK.match(self.source, self.at).end()  # type: ignore[union-attr]
