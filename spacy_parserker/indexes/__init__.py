"""Indexes of a corpus: making them, and searching them."""
