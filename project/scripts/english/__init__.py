"""The trees that the labelled English models learn from."""
