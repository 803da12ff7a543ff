"""The parser itself, which needs no spaCy: lists of tokens in, parses out."""
