"""Pretrained transformers: pieces, windows, the engines that run them, and their files."""
