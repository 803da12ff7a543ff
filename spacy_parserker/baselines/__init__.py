"""The classic unsupervised parsers, over lists of words."""
