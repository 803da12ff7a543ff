"""The tree, its edits, and which tokens are words."""
