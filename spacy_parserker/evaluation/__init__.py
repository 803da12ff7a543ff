"""Scores of predicted trees against gold ones."""
