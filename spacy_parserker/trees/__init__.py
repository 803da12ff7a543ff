"""Trees, their bracket notation, and which tokens are words."""
