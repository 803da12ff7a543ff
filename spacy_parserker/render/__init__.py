"""Trees for people and for other programs."""
