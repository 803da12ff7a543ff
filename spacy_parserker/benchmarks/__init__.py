"""Measurements of speed and memory. Each figure is compared only within its run."""
