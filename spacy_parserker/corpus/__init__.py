"""Parsing many texts."""
