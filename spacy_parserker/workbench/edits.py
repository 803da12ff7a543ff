"""The changes that a request can ask for.

Positions count tokens from 0, and ranges are half-open. A node is a place in a sentence's nodes.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Place = Annotated[int, Field(ge=0, lt=2**31)]
Label = Annotated[str, Field(max_length=60, pattern=r"^[^\s\x00-\x1f]*$")]


class Change(BaseModel):
    model_config = ConfigDict(extra="forbid")
    revision: Place = Field(description="The sentence's revision, as you last saw it.")


class Add(Change):
    """Make a phrase of some tokens, above any that they have. With no label the parser chooses."""

    action: Literal["add"]
    start: Place
    end: Place
    label: Label = ""


class Remove(Change):
    """Remove a phrase. Its children take its place."""

    action: Literal["remove"]
    node: Place


class Move(Change):
    """Make a phrase or a token a child of another phrase."""

    action: Literal["move"]
    node: Place
    under: Place


class Relabel(Change):
    """Change a token's tag, or a phrase's category. A label such as NP-SBJ sets functions too."""

    action: Literal["relabel"]
    node: Place
    label: Label = Field(min_length=1)


class SetFunctions(Change):
    """Give a phrase just these function tags."""

    action: Literal["set_functions"]
    node: Place
    functions: list[Label] = Field(max_length=8)


class SplitToken(Change):
    """Split a token. `text` is the token with a space at each place to split."""

    action: Literal["split_token"]
    token: Place
    text: str


class JoinTokens(Change):
    """Make one token of several."""

    action: Literal["join_tokens"]
    start: Place
    end: Place


class SplitSentence(Change):
    """Start a new sentence at a token."""

    action: Literal["split_sentence"]
    token: Place


class Adopt(Change):
    """Take one of the other readings, counted from 0."""

    action: Literal["adopt"]
    reading: Place


class Plain(Change):
    """`join_sentences` joins the next one on. `reset` forgets what was said, and parses anew."""

    action: Literal["join_sentences", "reset", "check", "uncheck", "delete", "undo", "redo"]


PhraseEdit = Add | Remove | Move | Relabel | SetFunctions
Edit = PhraseEdit | SplitToken | JoinTokens | SplitSentence | Adopt | Plain
