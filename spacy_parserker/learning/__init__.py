"""Training a ``ParserModel`` in plain PyTorch. Nothing here needs spaCy."""
