"""The notations of trees, in and out."""
