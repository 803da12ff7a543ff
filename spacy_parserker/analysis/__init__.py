"""What is computed from a tree: heads, tags, complexity, distances and cuts."""
